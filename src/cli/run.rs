//! What `tune` and `train` share.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use rabona_kinematics::Robot;

use super::options::{Jobs, MotionFolder, RulesChoice, TeamFileOption, TypeChoice};
use super::progress::progress_bar;
use crate::team::Team;
use crate::team::file::TeamFile;
use crate::training::optimiser::{Length, Optimiser, conclude, optimise};
use crate::training::origin::{MOTIONS, Origin, ROBOT, RULES, TASK, TEAM_FILE};
use crate::training::run::{Request, Run, Verb};

#[derive(Debug, clap::Args)]
pub struct RunOptions {
    #[command(flatten)]
    robot_type: TypeChoice,
    #[command(flatten)]
    team_file: TeamFileOption,
    #[command(flatten)]
    motions: MotionFolder,
    #[command(flatten)]
    rules: RulesChoice,
    /// Decides all that is random [default: 0, or the checkpoint's]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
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
    out: PathBuf,
    /// Put the result where it plays whatever the verdict, as a stage of a longer recipe needs
    #[arg(long)]
    keep_worse: bool,
    /// Print one JSON object, with the `verdict`
    #[arg(long)]
    json: bool,
}

impl RunOptions {
    /// The request for a robot type's skill or motion. `flags` are the subcommand's own.
    pub fn request(
        &self,
        verb: Verb,
        task: &str,
        flags: Origin,
        program: &Team,
    ) -> Result<Request> {
        let robot = TeamFile::open(program.clone(), self.team_file.team_file.as_deref(), None)?
            .team()
            .robot();
        self.rules.check(robot)?;
        let flags = (flags.with_path(TASK, self.task.as_deref()))
            .with_path(MOTIONS, self.motions.motions.as_deref())
            .with_path(TEAM_FILE, self.team_file.team_file.as_deref())
            .with(RULES, self.rules.rules);
        Ok(Request {
            verb,
            task: task.to_lowercase(),
            robot_type: Some(self.robot_type.of(robot)),
            out: self.out.clone(),
            seed: self.seed,
            resume: self.resume,
            flags,
            program: program.clone(),
        })
    }

    /// The same request for a run that makes a team file.
    pub fn for_team(&self, request: Request) -> Result<Request> {
        ensure!(
            self.robot_type.robot_type.is_none(),
            "--type is for a skill or a motion; `{} {}` plays the `types` of --team-file",
            request.verb.name,
            request.task
        );
        // No type tells the robot, so the flags keep it.
        let robot = Some(request.program.robot()).filter(|&robot| robot != Robot::default());
        Ok(Request { robot_type: None, flags: request.flags.with(ROBOT, robot), ..request })
    }

    /// Runs the optimiser to its length, and reports the verdict.
    pub fn complete(
        &self,
        (mut run, mut optimiser): (Run, impl Optimiser),
        length: Length,
    ) -> Result<()> {
        let progress = progress_bar(run.request.verb.activity);
        let outcome =
            optimise(&mut run, &mut optimiser, length, |done, text| progress.show(done, text));
        progress.finish();
        outcome?;
        let conclusion = conclude(run, optimiser, self.keep_worse)?;
        match self.json {
            true => say!("{}", conclusion.to_json()),
            false => say!("{conclusion}"),
        }
        Ok(())
    }
}
