//! What `tune` and `train` share.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use rabona_kinematics::RobotType;

use super::options::Jobs;
use crate::document::{Entry, FileError};
use crate::env::tasks::Task;
use crate::training::eval::Evaluation;
use crate::training::output::{Output, Stored};

#[derive(Debug, clap::Args)]
pub struct Run {
    /// The robot type, 0 to 4
    #[arg(long = "type", value_name = "T", default_value_t)]
    pub robot_type: RobotType,
    /// Decides all that is random [default: 0, or the checkpoint's]
    #[arg(long, value_name = "S")]
    pub seed: Option<u64>,
    #[command(flatten)]
    pub jobs: Jobs,
    /// Change settings and weights in this TOML file; tuning/ and training/ have the defaults
    #[arg(long, value_name = "FILE")]
    pub task: Option<PathBuf>,
    /// Go on from the checkpoint in the output folder, or start afresh if there is none
    #[arg(long)]
    resume: bool,
    /// Where the result, the log, the curve and the checkpoint go
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
}

impl Run {
    pub fn output(&self, verb: &str, task: Task) -> Output {
        let name = format!("{verb}-{}", task.name());
        Output { folder: self.out.clone(), name, robot_type: self.robot_type }
    }

    pub fn task_file(&self) -> Result<Option<Entry>, FileError> {
        self.task.as_deref().map(Entry::read).transpose()
    }

    /// The checkpoint to go on from, if one is wanted and there.
    pub fn stored<C: Stored>(&self, output: &Output) -> Result<Option<C>> {
        if self.resume { output.read_checkpoint() } else { Ok(None) }
    }

    /// Refuses to go on with another seed or task than a checkpoint was made with.
    pub fn ensure_unchanged(&self, output: &Output, seed: u64, is_same_task: bool) -> Result<()> {
        let checkpoint = output.checkpoint().display().to_string();
        ensure!(
            self.seed.is_none_or(|wanted| wanted == seed),
            "{checkpoint} was made with --seed {seed}"
        );
        ensure!(self.task.is_none() || is_same_task, "{checkpoint} was made with another --task");
        Ok(())
    }

    /// The flags that make the same result again.
    pub fn flags(&self, seed: u64, from: Option<&Path>) -> String {
        let paths = [("--from", from), ("--task", self.task.as_deref())].into_iter();
        let paths = paths.filter_map(|(flag, path)| Some(format!(" {flag} {}", path?.display())));
        format!("--type {} --seed {seed}{}", self.robot_type, paths.collect::<String>())
    }

    pub fn report(&self, output: &Output, before: &Evaluation, after: &Evaluation) -> Result<()> {
        say!("On the twin, with unseen seeds:\n\n{:<20}{:>10}{:>10}", "", "before", "after");
        let cell = |figure: Option<f64>| figure.map_or("-".to_owned(), |figure| figure.to_string());
        for (name, figure) in after.figures() {
            say!("{name:<20}{:>10}{:>10}", cell(before.figure(name)), cell(figure));
        }
        say!("\nLog: {}\nCurve: {}", output.log().display(), output.curve().display());
        say!("Type {} plays the result with --motions {}", self.robot_type, self.out.display());
        Ok(())
    }
}
