//! What `tune` and `train` share.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use rabona_kinematics::RobotType;
use rabona_simulator::Rules;
use serde_json::json;

use super::options::{Jobs, MotionFolder, RulesChoice, TeamFileOption};
use super::progress::progress_bar;
use crate::document::{Entry, FileError};
use crate::env::arena::Setup;
use crate::team::Team;
use crate::team::file::TeamFile;
use crate::training::comparison::Comparison;
use crate::training::origin::{MOTIONS, Origin, RULES, TASK, TEAM_FILE};
use crate::training::output::{Lock, Output, Stored};
use crate::training::run::{Length, Optimiser, optimise};
use crate::util::interrupt;
use crate::util::verdict::Verdict;

#[derive(Debug, clap::Args)]
pub struct Run {
    /// The robot type, 0 to 4
    #[arg(long = "type", value_name = "T", default_value_t)]
    pub robot_type: RobotType,
    #[command(flatten)]
    team_file: TeamFileOption,
    #[command(flatten)]
    motions: MotionFolder,
    #[command(flatten)]
    rules: RulesChoice,
    /// Decides all that is random [default: 0, or the checkpoint's]
    #[arg(long, value_name = "S")]
    pub seed: Option<u64>,
    #[command(flatten)]
    pub jobs: Jobs,
    /// Change settings and weights in this TOML file; tuning/ and training/ have the defaults
    #[arg(long, value_name = "FILE")]
    task: Option<PathBuf>,
    /// Go on from the checkpoint in the output folder, or start afresh if there is none
    #[arg(long)]
    resume: bool,
    /// Where the result, the log, the curve and the checkpoint go
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// Print one JSON object, with the `verdict`
    #[arg(long)]
    json: bool,
}

/// Who would play a result, and the flag with which they do.
pub struct Usage {
    pub player: String,
    pub flag: String,
}

impl Run {
    pub fn motions_usage(&self) -> Usage {
        let flag = format!("--motions {}", self.out.display());
        Usage { player: format!("type {}", self.robot_type), flag }
    }

    /// The output of a run for one robot type.
    pub fn output(&self, verb: &str, task: &str) -> Output {
        Output { folder: self.out.clone(), name: format!("{verb}-{task}-type{}", self.robot_type) }
    }

    /// The shared flags that a checkpoint keeps.
    pub fn origin(&self) -> Origin {
        Origin::default()
            .with_path(TASK, self.task.as_deref())
            .with_path(MOTIONS, self.motions.motions.as_deref())
            .with_path(TEAM_FILE, self.team_file.team_file.as_deref())
            .with(RULES, self.rules.rules)
    }

    pub fn task_file(&self) -> Result<Option<Entry>, FileError> {
        self.task.as_deref().map(Entry::read).transpose()
    }

    /// What plays now, under the flags in force.
    pub fn team_file(team: &Team, origin: &Origin) -> Result<TeamFile> {
        let file = TeamFileOption { team_file: origin.path(TEAM_FILE) }.read(team.clone())?;
        Ok(origin.path(MOTIONS).iter().try_fold(file, |file, folder| file.with_motions(folder))?)
    }

    pub fn rules(origin: &Origin) -> Result<Rules> {
        Ok(origin.value(RULES).map(str::parse).transpose()?.unwrap_or_default())
    }

    /// What the run's robot type plays now.
    pub fn setup(&self, team: &Team, origin: &Origin) -> Result<Setup> {
        Ok(Setup::of(&Self::team_file(team, origin)?.team(), self.robot_type, Self::rules(origin)?))
    }

    /// Locks the output, and returns the checkpoint to go on from: the stored one with `--resume`,
    /// or else a new one. `fresh` also returns the result files, which must not exist yet.
    pub fn open<C: Stored>(
        &self,
        output: &Output,
        given: &Origin,
        fresh: impl FnOnce() -> Result<(C, Vec<PathBuf>)>,
    ) -> Result<(C, Lock)> {
        interrupt::catch();
        if !(self.resume && output.checkpoint().exists()) {
            // A mistake in the input must not leave a folder behind.
            let ((checkpoint, results), lock) = (fresh()?, output.lock()?);
            output.ensure_free(results)?;
            return Ok((checkpoint, lock));
        }
        let lock = output.lock()?;
        let mut stored: C = output.read_checkpoint()?;
        let (path, seed) = (output.checkpoint(), stored.seed());
        ensure!(
            self.seed.is_none_or(|wanted| wanted == seed),
            "{} was made with --seed {seed}",
            path.display()
        );
        *stored.origin() = stored.origin().resumed_with(given);
        Ok((stored, lock))
    }

    /// Refuses to resume with a task file that sets other values than the checkpoint has.
    pub fn ensure_same_task(&self, output: &Output, is_same: bool) -> Result<()> {
        let path = output.checkpoint();
        ensure!(self.task.is_none() || is_same, "{} was made with another --task", path.display());
        Ok(())
    }

    pub fn optimise(
        what: &'static str,
        optimiser: &mut impl Optimiser,
        output: &Output,
        length: Length,
    ) -> Result<()> {
        let progress = progress_bar(what);
        let outcome = optimise(optimiser, output, length, |done, text| progress.show(done, text));
        progress.finish();
        outcome
    }

    /// `steps` says what the optimiser's steps are called.
    pub fn report(
        &self,
        output: &Output,
        steps: &str,
        optimiser: &impl Optimiser,
        comparison: &Comparison,
        Usage { player, flag }: &Usage,
    ) -> Result<()> {
        if self.json {
            let mut report = comparison.to_json();
            report[steps] = json!(optimiser.steps());
            report["seconds"] = json!(optimiser.seconds().round());
            say!("{report}");
            return Ok(());
        }
        say!("{} {steps} in {:.0} s.\n{comparison}", optimiser.steps(), optimiser.seconds());
        say!("\nLog: {}\nCurve: {}\n", output.log().display(), output.curve().display());
        match comparison.verdict() {
            Verdict::Better => {
                say!("Verdict: better than what {player} plays now. Play it with {flag}")
            }
            Verdict::Worse => {
                say!("Verdict: worse than what {player} plays now. {flag} would play it anyway.")
            }
            Verdict::Unclear => say!(
                "Verdict: unclear against what {player} plays now. --resume with a longer run may settle it; {flag} plays it."
            ),
        }
        Ok(())
    }
}
