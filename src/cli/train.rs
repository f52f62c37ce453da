//! `rabona train`

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::options::{MotionFolder, positive};
use super::progress::progress_bar;
use super::run::Run;
use crate::env::tasks::Task;
use crate::motion::{Flight, POLICY_EXTENSION, Policy, Repertoire};
use crate::team::Team;
use crate::training::curve::write_curve;
use crate::training::eval::Evaluation;
use crate::training::output::Output;
use crate::training::train::{Checkpoint, Record, Syllabus, Trainer};
use crate::util::files::write_atomically;
use crate::util::statistics::rounded;

const DEFAULT_MINUTES: f64 = 10.0;
/// After so many, the log gets a line and all files are written.
const UPDATES_PER_ROUND: u64 = 10;
/// The kicks that tactics choose among, in metres.
const PLANNED_KICKS: [f64; 6] = [4.0, 7.0, 10.0, 12.5, 15.0, 18.0];

/// Learn a skill with PPO, on the twin
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  rabona train sprint --type 4 --minutes 30 --resume --out my-motions
  rabona train kick --type 3 --from motions/type4/kick.safetensors --out my-motions
  rabona eval sprint --type 4 --motions my-motions")]
pub struct Arguments {
    /// What to learn
    #[arg(value_parser = super::task_parser(&[], Task::can_be_trained))]
    skill: Task,
    /// Stop after this many updates in all
    #[arg(long, value_name = "N", conflicts_with = "minutes", value_parser = clap::value_parser!(u64).range(1..))]
    updates: Option<u64>,
    /// Stop after this many minutes in all [default: 10]
    #[arg(long, value_name = "M", value_parser = positive)]
    minutes: Option<f64>,
    /// Start from this policy, of any skill and type [default: the task's `start`, or nothing]
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    #[command(flatten)]
    motions: MotionFolder,
    #[command(flatten)]
    run: Run,
}

impl Arguments {
    pub fn run(self, team: &Team) -> Result<()> {
        self.run.jobs.start()?;
        let output = self.run.output("train", self.skill);
        let company = self.motions.read(team)?.of(self.run.robot_type).clone();
        let mut trainer = Trainer::new(self.skill, &company, self.checkpoint(&output, &company)?)?;

        let done = |state: &Checkpoint| match self.updates {
            Some(updates) => state.updates as f64 / updates as f64,
            None => state.seconds / 60.0 / self.minutes.unwrap_or(DEFAULT_MINUTES),
        };
        let progress = progress_bar("training");
        while done(&trainer.state) < 1.0 {
            trainer.advance(done(&trainer.state))?;
            if trainer.state.updates.is_multiple_of(UPDATES_PER_ROUND)
                || done(&trainer.state) >= 1.0
            {
                trainer.take_stock();
                output.write_checkpoint(&trainer.state)?;
                self.write_result(&output, &trainer, Vec::new())?;
            }
            let Checkpoint { updates, log, .. } = &trainer.state;
            let score = log.last().map(|record| format!(", score {:.2}", record.score));
            progress.show(
                done(&trainer.state),
                format!("update {updates}{}", score.unwrap_or_default()),
            );
        }
        progress.finish();

        let (trained, trials, seed) =
            (trainer.repertoire(), self.skill.default_trials(), trainer.unseen_seed());
        // Tactics plan with a kick's flights, so its file keeps what was measured.
        let requests = PLANNED_KICKS.iter().filter(|_| matches!(self.skill, Task::Kick));
        let flights = requests
            .map(|&request| Evaluation::of_kicks(&trained, request, trials, seed).flight(request));
        self.write_result(&output, &trainer, flights.collect())?;
        let [before, after] = [&company, &trained]
            .map(|repertoire| Evaluation::on_twin(self.skill, repertoire, trials, seed));
        say!("{} updates in {:.0} s.", trainer.state.updates, trainer.state.seconds);
        self.run.report(&output, &before, &after)
    }

    /// The stored run if there is one to resume, or else a new one.
    fn checkpoint(&self, output: &Output, company: &Repertoire) -> Result<Checkpoint> {
        let syllabus = Syllabus::new(self.skill, self.run.task_file()?.as_ref())?;
        if let Some(stored) = self.run.stored::<Checkpoint>(output)? {
            self.run.ensure_unchanged(output, stored.seed, syllabus == stored.syllabus)?;
            return Ok(stored);
        }
        output.ensure_free([output.motion(self.skill.name(), POLICY_EXTENSION)])?;
        let start = match &self.from {
            Some(path) => Some(Arc::new(Policy::read(path)?)),
            None => company.policies.get(&syllabus.start).cloned(),
        };
        Ok(Checkpoint::new(
            self.skill,
            company,
            start.as_deref(),
            syllabus,
            self.run.seed.unwrap_or(0),
        ))
    }

    fn write_result(&self, output: &Output, trainer: &Trainer, flights: Vec<Flight>) -> Result<()> {
        let (Checkpoint { updates, seed, cpu_seconds, log, .. }, skill) =
            (&trainer.state, self.skill.name());
        let mut policy = Policy { flights, ..trainer.policy() };
        policy.made_by += &format!(
            "rabona train {skill} --updates {updates} {}  # {:.1} CPU minutes\n",
            self.run.flags(*seed, self.from.as_deref()),
            cpu_seconds / 60.0
        );
        write_atomically(&output.motion(skill, POLICY_EXTENSION), &policy.to_bytes())?;
        output.write_log(table(log))?;
        let points = log.iter().map(|record| (record.seconds / 60.0, record.score)).collect();
        let title = format!("Training {skill}, robot type {}", self.run.robot_type);
        write_curve(&output.curve(), &title, "minutes", &[(skill, points)])
    }
}

/// The log's rows, under a header, with a column for every measure that has been awarded.
fn table(log: &[Record]) -> Vec<Vec<String>> {
    let measures: BTreeSet<_> =
        log.iter().flat_map(|record| record.measures.keys().map(String::as_str)).collect();
    let header = ["updates", "seconds", "score", "trial_seconds", "noise"].iter().chain(&measures);
    let row = |record: &Record| {
        let fixed = [
            record.updates as f64,
            record.seconds,
            record.score,
            record.trial_seconds,
            record.noise,
        ];
        let awards = measures.iter().map(|&name| record.measures.get(name).copied().unwrap_or(0.0));
        fixed.into_iter().chain(awards).map(|value| rounded(value, 3).to_string()).collect()
    };
    [header.map(ToString::to_string).collect()].into_iter().chain(log.iter().map(row)).collect()
}
