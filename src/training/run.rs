//! A run of `tune` or `train`: what it was asked for, what plays now, and how far it has come.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, anyhow, ensure};
use rabona_kinematics::RobotType;
use rabona_simulator::Rules;
use serde::Serialize;

use super::checkpoint::{self, Header, Stored};
use super::migration;
use super::origin::{AGAINST, FROM, MOTIONS, Origin, ROBOT, RULES, TASK, TEAM_FILE};
use super::output::Output;
use super::results::{Artifact, Results};
use crate::document::{Entry, is_same_file};
use crate::team::Team;
use crate::team::file::TeamFile;
use crate::team::settings::checksums;
use crate::util::files::write_atomically;
use crate::util::interrupt;
use crate::util::statistics::derive_seed;

/// The subcommand, with its words.
#[derive(Clone, Copy, Debug)]
pub struct Verb {
    pub name: &'static str,
    pub activity: &'static str,
    pub steps: &'static str,
}

pub const TUNE: Verb = Verb { name: "tune", activity: "tuning", steps: "generations" };
pub const TRAIN: Verb = Verb { name: "train", activity: "training", steps: "updates" };

/// What the command line asks for.
#[derive(Clone, Debug)]
pub struct Request {
    pub verb: Verb,
    pub task: String,
    /// None for a run that makes a team file.
    pub robot_type: Option<RobotType>,
    pub out: PathBuf,
    pub seed: Option<u64>,
    pub resume: bool,
    /// The further flags that decide the result.
    pub flags: Origin,
    /// The team of the running program, which a team file changes.
    pub program: Team,
}

impl Request {
    fn output(&self) -> Output {
        let suffix = self.robot_type.map(|it| format!("-{}", it.folder())).unwrap_or_default();
        Output {
            folder: self.out.clone(),
            name: format!("{}-{}{suffix}", self.verb.name, self.task),
        }
    }
}

#[derive(Debug)]
pub struct Run {
    pub request: Request,
    pub header: Header,
    pub output: Output,
    /// What plays now.
    pub team: TeamFile,
    pub rules: Rules,
    task_file: Option<Entry>,
    /// A new run takes it only as it begins, so that a mistake in its input leaves no folder behind.
    lock: Option<File>,
}

impl Run {
    /// Reads the files that the header's flags name, and writes nothing.
    pub fn new(mut request: Request, header: Header) -> Result<Self> {
        let (origin, program) = (&header.origin, request.program.clone());
        let robot = origin.value(ROBOT).map(str::parse).transpose()?;
        let program = robot.into_iter().fold(program, Team::with_robot);
        let team = TeamFile::open(
            program,
            origin.path(TEAM_FILE).as_deref(),
            origin.path(MOTIONS).as_deref(),
        )?;
        request.program = request.program.with_robot(team.playable_team()?.robot());
        let rules = origin.value(RULES).map(str::parse).transpose()?.unwrap_or_default();
        let read = |path: PathBuf| migration::task_file(Entry::read(&path)?);
        let task_file = request.flags.path(TASK).map(read).transpose()?;
        Ok(Self { output: request.output(), request, header, team, rules, task_file, lock: None })
    }

    /// A new run, or with `--resume` the stored one and its optimiser's state. `implied` gives the
    /// values that a stored run has for flags that it was started without.
    pub fn open<S: Stored>(
        request: Request,
        implied: impl FnOnce(&S, &Origin) -> Origin,
    ) -> Result<(Self, Option<S>)> {
        interrupt::catch();
        let (output, path) = (request.output(), request.output().checkpoint());
        if !(request.resume && path.exists()) {
            let (seed, origin) = (request.seed.unwrap_or(0), request.flags.clone());
            let run = Self::new(request, Header { seed, origin, ..Header::default() })?;
            ensure!(
                run.request.robot_type.is_some() || !run.team.has_motions_in(&output.folder),
                "the team reads every TOML file in {} as a motion; choose another --out",
                output.folder.display()
            );
            return Ok((run, None));
        }
        let lock = Some(output.lock()?);
        let (mut header, state) = checkpoint::read::<S>(&path, &request.flags)
            .with_context(|| format!("cannot resume from {}", path.display()))?;
        if request.seed.is_some_and(|wanted| wanted != header.seed) {
            return Err(refusal(&output, anyhow!("it was made with --seed {}", header.seed)));
        }
        let implied = implied(&state, &header.origin).with(RULES, [Rules::default()]);
        let origin = header.origin.resumed_with(&request.flags, &implied);
        header.origin = origin.map_err(|cause| refusal(&output, cause))?;
        let mut run = Self { lock, ..Self::new(request, header)? };
        run.record_inputs().map_err(|cause| refusal(&output, cause))?;
        Results::of(&output)?.ensure_untouched()?;
        Ok((run, Some(state)))
    }

    /// Has a new run take its folder, in which it will write these results.
    pub(super) fn begin(&mut self, results: Vec<PathBuf>) -> Result<()> {
        if self.lock.is_none() {
            self.record_inputs()?;
            self.lock = Some(self.output.lock()?);
            Results::claim(&self.output, results)?;
        }
        Ok(())
    }

    /// Fails if a file sets something else than when the run began.
    fn record_inputs(&mut self) -> Result<()> {
        let Request { out, robot_type, flags, program, .. } = &self.request;
        let origin = &mut self.header.origin;
        // The output folder changes as this run and others finish.
        origin.record("team", self.team.settings(out, *robot_type)?)?;
        if let Some(task) = &self.task_file {
            origin.record(TASK, task.settings())?;
        }
        if let Some(from) = flags.path(FROM).filter(|from| !is_same_file(from, out)) {
            origin.record(FROM, checksums(&from, *robot_type)?)?;
        }
        let opponents = origin.values(AGAINST).to_vec();
        for source in opponents.iter().filter(|source| Path::new(source).exists()) {
            let opponent = TeamFile::read(Path::new(source), program.clone())
                .with_context(|| format!("cannot read {AGAINST} {source}"))?;
            origin.record(&format!("{AGAINST} {source}"), opponent.settings(out, None)?)?;
        }
        Ok(())
    }

    /// Lays the task file, if there is one, over the defaults of a new run or over the stored
    /// settings of a resumed one. Those it must leave as they are.
    pub fn configure<C: Clone + Serialize, E: Into<Error>>(
        &self,
        config: &C,
        overlay: impl FnOnce(C, &Entry) -> Result<C, E>,
    ) -> Result<C> {
        let Some(file) = &self.task_file else { return Ok(config.clone()) };
        let changed = overlay(config.clone(), file).map_err(E::into)?;
        if self.lock.is_some() && serde_json::to_value(&changed)? != serde_json::to_value(config)? {
            return Err(refusal(&self.output, anyhow!("it was made with another --task")));
        }
        Ok(changed)
    }

    pub fn origin(&self) -> &Origin {
        &self.header.origin
    }

    /// The seed of one of the run's independent random streams.
    pub fn seed(&self, stream: u64) -> u64 {
        derive_seed(self.header.seed, stream)
    }

    /// The command that repeats a robot type's run as far as it has come.
    pub fn command(&self) -> String {
        let Request { verb: Verb { name, steps: unit, .. }, task, robot_type, .. } = &self.request;
        let (Header { seed, origin, steps, .. }, robot_type) =
            (&self.header, robot_type.unwrap_or_default());
        format!("rabona {name} {task} --{unit} {steps} --type {robot_type} --seed {seed}{origin}")
    }

    /// Writes the checkpoint, and the log as CSV. That gets a header if its rows are structs.
    pub fn save(&self, state: &impl Stored, log: impl IntoIterator<Item: Serialize>) -> Result<()> {
        checkpoint::write(&self.output.checkpoint(), &self.header, state)?;
        let mut table = csv::Writer::from_writer(Vec::new());
        log.into_iter().try_for_each(|row| table.serialize(row))?;
        write_atomically(&self.output.log(), &table.into_inner()?)
    }

    /// Writes the result so far into the candidate folder.
    pub fn propose(&self, artifact: &Artifact) -> Result<()> {
        Results::of(&self.output)?.write(&self.output.candidate(), artifact)
    }
}

/// The error for a run that is resumed with something that differs.
pub fn refusal(output: &Output, cause: Error) -> Error {
    let path = output.checkpoint();
    anyhow!("cannot resume {}: {cause:#}; restore that, or choose another --out", path.display())
}
