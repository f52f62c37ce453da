//! `rabona tune`

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::options::positive;
use super::progress::progress_bar;
use super::run::Run;
use crate::env::tasks::Task;
use crate::motion::{KICK, Repertoire};
use crate::team::Team;
use crate::training::curve::write_curve;
use crate::training::eval::Evaluation;
use crate::training::output::Output;
use crate::training::tune::{CONTEST_INTERVAL, Checkpoint, Recipe, Record, Tuner};
use crate::util::files::{comment, write_atomically};

const DEFAULT_MINUTES: f64 = 5.0;

/// Search for a better IK gait or better keyframes with CMA-ES, on the twin
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  rabona tune walk --minutes 5 --from tuning/untuned --out my-motions
  rabona tune kick --type 4 --generations 300 --resume --out my-motions
  rabona eval kick --type 4 --motions my-motions")]
pub struct Arguments {
    /// What to tune
    #[arg(value_parser = super::task_parser(&[], Task::can_be_tuned))]
    skill: Task,
    /// Stop after this many generations in all
    #[arg(long, value_name = "N", conflicts_with = "minutes", value_parser = clap::value_parser!(u64).range(1..))]
    generations: Option<u64>,
    /// Stop after this many minutes in all [default: 5]
    #[arg(long, value_name = "M", value_parser = positive)]
    minutes: Option<f64>,
    /// Start from the motions in this folder, and not from the shipped ones
    #[arg(long, value_name = "DIR")]
    from: Option<PathBuf>,
    #[command(flatten)]
    run: Run,
}

impl Arguments {
    pub fn run(self, team: &Team) -> Result<()> {
        self.run.jobs.start()?;
        let output = self.run.output("tune", self.skill);
        let shipped = team.motions().of(self.run.robot_type);
        let mut tuner = Tuner::new(self.skill, shipped, self.checkpoint(&output, team)?)?;
        output.write_checkpoint(&tuner.state)?;

        let progress = progress_bar("tuning");
        loop {
            let state = &tuner.state;
            let done = match self.generations {
                Some(generations) => state.generation as f64 / generations as f64,
                None => state.seconds / 60.0 / self.minutes.unwrap_or(DEFAULT_MINUTES),
            };
            let latest =
                state.log.iter().rev().take_while(|record| record.generation == state.generation);
            let score = latest.map(|record| record.score).sum::<f64>() + 0.0;
            progress.show(done, format!("generation {}, score {score:.2}", state.generation));
            if done >= 1.0 {
                break;
            }
            tuner.advance();
            output.write_checkpoint(&tuner.state)?;
            output.write_log(tuner.state.log.iter().map(Record::rounded))?;
            if tuner.state.generation.is_multiple_of(CONTEST_INTERVAL) {
                self.write_result(&output, &tuner, &tuner.champion())?;
            }
        }
        progress.finish();
        self.finish(&output, tuner)
    }

    /// The stored run if there is one to resume, or else a new one.
    fn checkpoint(&self, output: &Output, team: &Team) -> Result<Checkpoint> {
        let recipe = Recipe::new(self.skill, self.run.task_file()?.as_ref())?;
        let start = || {
            let motions = team.motions().clone().with_folders(self.from.as_deref())?;
            anyhow::Ok(motions.of(self.run.robot_type).clone())
        };
        let Some(stored) = self.run.stored::<Checkpoint>(output)? else {
            let fresh =
                Checkpoint::new(self.skill, &*start()?, recipe, self.run.seed.unwrap_or(0))?;
            output
                .ensure_free(self.skill.files().iter().map(|name| output.motion(name, "toml")))?;
            return Ok(fresh);
        };
        let is_same_task = serde_json::to_value(recipe)? == serde_json::to_value(&stored.recipe)?;
        self.run.ensure_unchanged(output, stored.seed, is_same_task)?;
        let is_elsewhere =
            |from: &PathBuf| from.canonicalize().ok() != self.run.out.canonicalize().ok();
        ensure!(
            !self.from.as_ref().is_some_and(is_elsewhere) || start()?.to_files() == stored.start,
            "{} started from other motions; leave out --from to go on with those",
            output.checkpoint().display()
        );
        Ok(stored)
    }

    fn write_result(&self, output: &Output, tuner: &Tuner, best: &Repertoire) -> Result<()> {
        let (Checkpoint { generation, seed, log, .. }, skill) = (&tuner.state, self.skill.name());
        let flags = self.run.flags(*seed, self.from.as_deref());
        let heading = comment(&format!("rabona tune {skill} --generations {generation} {flags}"));
        let texts = best.to_files();
        for name in tuner.files() {
            write_atomically(
                &output.motion(name, "toml"),
                (heading.clone() + &texts[name]).as_bytes(),
            )?;
        }
        let series = tuner.files().map(|name| {
            let records = log.iter().filter(|record| record.motion == name);
            (name, records.map(|record| (record.generation as f64, record.score)).collect())
        });
        let title = format!("Tuning {skill}, robot type {}", self.run.robot_type);
        write_curve(&output.curve(), &title, "generation", &series.collect::<Vec<_>>())
    }

    fn finish(&self, output: &Output, mut tuner: Tuner) -> Result<()> {
        tuner.hold_contest();
        let (trials, seed) = (self.skill.default_trials(), tuner.unseen_seed());
        let champion = tuner.champion();
        let [before, after] = [tuner.start(), &champion]
            .map(|repertoire| Evaluation::on_twin(self.skill, repertoire, trials, seed));

        // Tactics plan with a kick's flight, so its file keeps what was measured.
        let mut best = Repertoire::clone(&champion);
        if matches!(self.skill, Task::Kick)
            && let Some(approach) =
                best.keyframed.get_mut(KICK).and_then(|kick| Arc::make_mut(kick).approach.as_mut())
        {
            let flight = after.flight(0.0);
            (approach.distance, approach.spread) = (flight.distance, flight.spread);
            (approach.high_from, approach.high_until) = (flight.high_from, flight.high_until);
        }
        self.write_result(output, &tuner, &best)?;
        output.write_log(tuner.state.log.iter().map(Record::rounded))?;
        say!("{} generations in {:.0} s.", tuner.state.generation, tuner.state.seconds);
        self.run.report(output, &before, &after)
    }
}
