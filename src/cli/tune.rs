//! `rabona tune`

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use rabona_kinematics::RobotType;

use super::options::{Jobs, positive};
use super::progress_bar;
use crate::document::Entry;
use crate::lab::eval::Evaluation;
use crate::lab::tasks::Task;
use crate::lab::tune::{CONTEST_INTERVAL, Checkpoint, Output, Recipe, Tuner};
use crate::motion::KICK;
use crate::{Repertoire, Team};

const DEFAULT_MINUTES: f64 = 5.0;

/// Search for better motions with CMA-ES, on the twin
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  rabona tune walk --minutes 5 --from tuning/untuned --out my-motions
  rabona tune kick --type 4 --generations 300 --resume --out my-motions
  rabona eval kick --type 4 --motions my-motions")]
pub struct Arguments {
    skill: Task,
    /// Stop after this many generations in all
    #[arg(long, value_name = "N", conflicts_with = "minutes", value_parser = clap::value_parser!(u64).range(1..))]
    generations: Option<u64>,
    /// Stop after this many minutes in all [default: 5]
    #[arg(long, value_name = "M", value_parser = positive)]
    minutes: Option<f64>,
    /// The robot type, 0 to 4
    #[arg(long = "type", value_name = "T", default_value_t)]
    robot_type: RobotType,
    /// Decides every trial and candidate [default: 0, or the checkpoint's]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    #[command(flatten)]
    jobs: Jobs,
    /// Start from the motions in this folder, and not from the shipped ones
    #[arg(long, value_name = "DIR")]
    from: Option<PathBuf>,
    /// Choose parameters, bounds and weights in this file; those in tuning/ are the defaults
    #[arg(long, value_name = "FILE")]
    task: Option<PathBuf>,
    /// Go on from the checkpoint in the output folder, or start afresh if there is none
    #[arg(long)]
    resume: bool,
    /// Where motions, log, curve and checkpoint go
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

impl Arguments {
    pub fn run(self, team: &Team) -> Result<()> {
        self.jobs.start()?;
        let output =
            Output { folder: self.out.clone(), task: self.skill, robot_type: self.robot_type };
        let mut tuner = Tuner::new(
            self.skill,
            team.motions().of(self.robot_type),
            self.checkpoint(&output, team)?,
        )?;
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
            progress.show(
                done,
                format!(
                    "generation {}, score {:.2}",
                    state.generation,
                    latest.map(|record| record.score).sum::<f64>() + 0.0
                ),
            );
            if done >= 1.0 {
                break;
            }
            tuner.advance();
            output.write_checkpoint(&tuner.state)?;
            output.write_log(&tuner.state.log)?;
            if tuner.state.generation.is_multiple_of(CONTEST_INTERVAL) {
                self.write_result(&output, &tuner, &tuner.champion())?;
            }
        }
        progress.finish();
        self.finish(&output, tuner)
    }

    /// The stored run if there is one to resume, or else a new one.
    fn checkpoint(&self, output: &Output, team: &Team) -> Result<Checkpoint> {
        let recipe =
            || Recipe::new(self.skill, self.task.as_deref().map(Entry::read).transpose()?.as_ref());
        let stored = if self.resume { output.read_checkpoint()? } else { None };
        let Some(stored) = stored else {
            let start = team.motions().clone().with_folders(self.from.as_deref())?;
            let fresh = Checkpoint::new(
                self.skill,
                start.of(self.robot_type),
                recipe()?,
                self.seed.unwrap_or(0),
            )?;
            if let Some(path) = output.existing() {
                let remedy = if output.checkpoint().exists() {
                    "go on with --resume, or choose"
                } else {
                    "choose"
                };
                bail!("{} exists already; {remedy} another --out", path.display());
            }
            return Ok(fresh);
        };
        let checkpoint = output.checkpoint().display().to_string();
        ensure!(
            self.seed.is_none_or(|seed| seed == stored.seed),
            "{checkpoint} was made with --seed {}",
            stored.seed
        );
        let is_same_recipe = self.task.is_none()
            || serde_json::to_value(recipe()?)? == serde_json::to_value(&stored.recipe)?;
        ensure!(is_same_recipe, "{checkpoint} was made with another --task");
        if let Some(from) = self
            .from
            .as_deref()
            .filter(|from| from.canonicalize().ok() != self.out.canonicalize().ok())
        {
            let is_same_start =
                team.motions().clone().with_folders([from])?.of(self.robot_type).to_files()
                    == stored.start;
            ensure!(
                is_same_start,
                "{checkpoint} started from other motions; leave out --from to go on with those"
            );
        }
        Ok(stored)
    }

    fn write_result(&self, output: &Output, tuner: &Tuner, best: &Repertoire) -> Result<()> {
        let Checkpoint { generation, seed, log, .. } = &tuner.state;
        let mut command = format!(
            "rabona tune {} --type {} --generations {generation} --seed {seed}",
            self.skill.name(),
            self.robot_type
        );
        for (flag, path) in [("--from", &self.from), ("--task", &self.task)] {
            command.extend(path.as_ref().map(|path| format!(" {flag} {}", path.display())));
        }
        output.write_motions(best, tuner.files(), &command)?;
        output.write_curve(log)
    }

    fn finish(&self, output: &Output, mut tuner: Tuner) -> Result<()> {
        tuner.hold_contest();
        let evaluate = |repertoire| {
            Evaluation::on_twin(
                self.skill,
                repertoire,
                self.skill.default_trials(),
                tuner.unseen_seed(),
            )
        };
        let champion = tuner.champion();
        let (before, after) = (evaluate(tuner.start()), evaluate(&champion));

        // Tactics plan with a kick's flight, so its file keeps what was measured.
        let mut best = Repertoire::clone(&champion);
        if self.skill == Task::Kick
            && let Some(approach) =
                best.keyframed.get_mut(KICK).and_then(|kick| Arc::make_mut(kick).approach.as_mut())
        {
            let figure = |wanted| {
                after
                    .figures()
                    .find_map(|(name, figure)| figure.filter(|_| name == wanted))
                    .unwrap_or(0.0)
            };
            (approach.distance, approach.spread) =
                (figure("distance_m"), figure("error_deg").to_radians());
            (approach.high_from, approach.high_until) =
                (figure("high_from_m"), figure("high_until_m"));
        }
        self.write_result(output, &tuner, &best)?;
        output.write_log(&tuner.state.log)?;

        say!(
            "{} generations in {:.0} s. On the twin, with unseen seeds:\n",
            tuner.state.generation,
            tuner.state.seconds
        );
        say!("{:<18}{:>10}{:>10}", "", "before", "after");
        let cell = |figure: Option<f64>| figure.map_or("-".to_owned(), |figure| figure.to_string());
        for ((name, before), (_, after)) in before.figures().zip(after.figures()) {
            say!("{name:<18}{:>10}{:>10}", cell(before), cell(after));
        }
        say!("\nLog: {}\nCurve: {}", output.log().display(), output.curve().display());
        say!("Type {} plays the result with --motions {}", self.robot_type, self.out.display());
        Ok(())
    }
}
