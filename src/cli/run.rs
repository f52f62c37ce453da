//! What `tune` and `train` share.

mod conclusion;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use rabona_kinematics::RobotType;
use rabona_simulator::Rules;

use self::conclusion::{Conclusion, Player};
use super::options::{Jobs, MotionFolder, RulesChoice, TeamFileOption};
use super::progress::progress_bar;
use crate::document::{Entry, FileError, is_same_file};
use crate::env::simulation::Setup;
use crate::team::Team;
use crate::team::file::TeamFile;
use crate::team::settings::checksums;
use crate::training::destination::Destination;
use crate::training::origin::{AGAINST, FROM, GAIT, MOTIONS, Origin, RULES, TASK, TEAM_FILE};
use crate::training::output::{Lock, Output, Stored};
use crate::training::results::Results;
use crate::training::run::{Length, Optimiser, optimise};
use crate::util::interrupt;

#[derive(Debug, clap::Args)]
pub struct Run {
    /// The robot type, 0 to 4, of a skill or a motion [default: 0]
    #[arg(long = "type", value_name = "T")]
    robot_type: Option<RobotType>,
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
    /// Put the result where it plays whatever the verdict, as a stage of a longer recipe needs
    #[arg(long)]
    keep_worse: bool,
    /// Print one JSON object, with the `verdict`
    #[arg(long)]
    json: bool,
}

/// A run that has the lock on its output.
pub struct OpenRun<C> {
    pub state: C,
    /// What plays now.
    pub team: TeamFile,
    pub lock: Lock,
}

impl Run {
    pub fn robot_type(&self) -> RobotType {
        self.robot_type.unwrap_or_default()
    }

    /// The output of a run for one robot type.
    pub fn output(&self, verb: &str, task: &str) -> Output {
        let robot_type = self.robot_type();
        let name = format!("{verb}-{task}-type{robot_type}");
        Output { folder: self.out.clone(), name, robot_type: Some(robot_type) }
    }

    /// The output of a run that makes a team file.
    pub fn team_output(&self, verb: &str, task: &str) -> Result<Output> {
        ensure!(
            self.robot_type.is_none(),
            "--type is for a skill or a motion; `{verb} {task}` plays the `types` of --team-file"
        );
        Ok(Output { folder: self.out.clone(), name: format!("{verb}-{task}"), robot_type: None })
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
        let file = origin.path(MOTIONS).iter().try_fold(file, |file, it| file.with_motions(it))?;
        file.playable_team()?;
        Ok(file)
    }

    pub fn rules(origin: &Origin) -> Result<Rules> {
        Ok(origin.value(RULES).map(str::parse).transpose()?.unwrap_or_default())
    }

    /// What the run's robot type plays now.
    pub fn setup(&self, team: &TeamFile, origin: &Origin) -> Result<Setup> {
        Ok(Setup::of(&team.team(), self.robot_type(), Self::rules(origin)?))
    }

    pub fn destination(&self, team: &TeamFile) -> Destination {
        Destination { team: team.clone(), folder: self.out.clone(), robot_type: self.robot_type() }
    }

    /// Locks the output, and finds the checkpoint to go on from: the stored one with `--resume`,
    /// or else that of `fresh`, which also names the result files within the output folder.
    /// `implied` gives the values that a stored run has for flags that it was started without.
    pub fn open<C: Stored>(
        &self,
        program: &Team,
        output: &Output,
        given: &Origin,
        implied: impl FnOnce(&C) -> Origin,
        fresh: impl FnOnce(&TeamFile) -> Result<(C, Vec<PathBuf>)>,
    ) -> Result<OpenRun<C>> {
        interrupt::catch();
        if !(self.resume && output.checkpoint().exists()) {
            let team = Self::team_file(program, given)?;
            ensure!(
                output.robot_type.is_some() || !team.has_motions_in(&self.out),
                "the team reads every TOML file in {} as a motion; choose another --out",
                self.out.display()
            );
            let (mut state, results) = fresh(&team)?;
            self.record_inputs(program, &team, output, given, state.origin())?;
            // A mistake in the input must not leave a folder behind, so this comes last.
            let lock = output.lock()?;
            Results::claim(output, results)?;
            return Ok(OpenRun { state, team, lock });
        }
        let lock = output.lock()?;
        let (mut state, has_origin) = output.read_checkpoint::<C>()?;
        let (seed, implied) = (state.seed(), implied(&state).with(RULES, [Rules::default()]));
        let refusal = |cause| Self::refusal(output, cause);
        if self.seed.is_some_and(|wanted| wanted != seed) {
            return Err(refusal(anyhow!("it was made with --seed {seed}")));
        }
        let origin = state.origin();
        if !has_origin {
            *origin = given.clone().without(GAIT);
        }
        *origin = origin.resumed_with(given, &implied).map_err(refusal)?;
        let team = Self::team_file(program, origin)?;
        self.record_inputs(program, &team, output, given, origin).map_err(refusal)?;
        Results::of(output)?.ensure_untouched()?;
        Ok(OpenRun { state, team, lock })
    }

    /// Fails if a file sets something else than when the run began.
    fn record_inputs(
        &self,
        program: &Team,
        team: &TeamFile,
        output: &Output,
        given: &Origin,
        origin: &mut Origin,
    ) -> Result<()> {
        // The output folder changes as this run and others finish.
        origin.record("team", team.settings(&self.out, output.robot_type)?)?;
        if let Some(task) = self.task_file()? {
            origin.record(TASK, task.settings())?;
        }
        if let Some(from) = given.path(FROM).filter(|from| !is_same_file(from, &self.out)) {
            origin.record(FROM, checksums(&from, output.robot_type)?)?;
        }
        let opponents = origin.values(AGAINST).to_vec();
        for source in opponents.iter().filter(|source| Path::new(source).exists()) {
            let opponent = TeamFile::read(Path::new(source), program.clone())
                .with_context(|| format!("cannot read {AGAINST} {source}"))?;
            origin.record(&format!("{AGAINST} {source}"), opponent.settings(&self.out, None)?)?;
        }
        Ok(())
    }

    /// The error for a run that is resumed with something that differs.
    pub fn refusal(output: &Output, cause: anyhow::Error) -> anyhow::Error {
        let path = output.checkpoint();
        anyhow!(
            "cannot resume {}: {cause:#}; restore that, or choose another --out",
            path.display()
        )
    }

    /// Refuses to resume with a task file that sets other values than the checkpoint has.
    pub fn ensure_same_task(&self, output: &Output, is_same: bool) -> Result<()> {
        let refusal = || Self::refusal(output, anyhow!("it was made with another --task"));
        (self.task.is_none() || is_same).then_some(()).ok_or_else(refusal)
    }

    /// Runs the optimiser to its length, judges its result, and puts that where it belongs.
    /// `steps` says what its steps are called.
    pub fn complete(
        &self,
        [what, steps]: [&'static str; 2],
        optimiser: &mut impl Optimiser,
        output: &Output,
        length: Length,
    ) -> Result<()> {
        let progress = progress_bar(what);
        let outcome = optimise(optimiser, output, length, |done, text| progress.show(done, text));
        progress.finish();
        outcome?;
        let (artifact, judgement) = optimiser.finish(output)?;
        let is_installed = self.keep_worse || judgement.allows_play();
        if is_installed {
            Results::of(output)?.install(&artifact).with_context(|| {
                format!("the result stays in {}", output.folder.join(output.candidate()).display())
            })?;
        }
        let conclusion = Conclusion {
            output,
            player: Player { robot_type: output.robot_type, origin: optimiser.origin() },
            steps: (optimiser.steps(), steps),
            seconds: optimiser.seconds(),
            judgement,
            is_installed,
        };
        match self.json {
            true => say!("{}", conclusion.to_json()),
            false => say!("{conclusion}"),
        }
        Ok(())
    }
}
