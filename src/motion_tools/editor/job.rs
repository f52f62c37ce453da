//! Evaluates or tunes a draft, by running `eval` or `tune` on a copy in a scratch folder.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};

use anyhow::{Result, ensure};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::draft::Draft;
use super::file::MotionFile;
use crate::env::posture_start::Start;
use crate::env::simulation::Setup;
use crate::motion_tools::play::{start_of, usual_start};
use crate::skills::GET_UP_SIDE;
use crate::util::program;

/// The name of the copy, for a motion that replaces none of ours.
const OWN_NAME: &str = "edited";

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum JobKind {
    Eval,
    Tune,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Stage {
    Running,
    /// `tune` has been asked to stop after this generation.
    Stopping,
    /// It has been resumed with no generation left, and works out its verdict.
    Concluding,
}

/// Dropping it ends the process and removes its files.
#[derive(Debug)]
pub struct Job {
    pub kind: JobKind,
    /// Of episodes or generations.
    count: u32,
    draft: Draft,
    /// The motion as which the draft is played.
    name: String,
    /// All but the count.
    arguments: Vec<String>,
    process: Child,
    stage: Stage,
    scratch: TempDir,
    /// Where `tune` writes its result.
    result: PathBuf,
}

impl Job {
    pub fn start(
        kind: JobKind,
        count: u32,
        draft: Draft,
        file: &MotionFile,
        setup: &Setup,
    ) -> Result<Self> {
        let motion = file.motion(&draft.to_text()?)?;
        let start = start_of(&file.name, &motion, false);
        // Our own motions have tasks of their own, as kicks have. Others are played from a posture.
        let name = match setup.repertoire.motion(&file.name) {
            Some(_) if start == usual_start(&file.name) => &file.name,
            // From its side, a robot need only roll over to where another get-up takes over.
            _ if start == Start::Left => GET_UP_SIDE,
            _ => OWN_NAME,
        };
        let scratch = tempfile::tempdir()?;
        std::fs::create_dir(scratch.path().join("draft"))?;
        std::fs::write(scratch.path().join(format!("draft/{name}.toml")), motion.to_toml())?;

        let (robot_type, rules) =
            (setup.repertoire.robot_type().to_string(), setup.rules.to_string());
        let mut arguments = match kind {
            JobKind::Eval => vec!["eval", name, "--motions", "draft"],
            JobKind::Tune => vec!["tune", name, "--from", "draft", "--out", "out", "--keep-worse"],
        };
        if name == OWN_NAME && motion.approach.is_none() {
            arguments.extend(["--posture", start.name()]);
        }
        if setup.rules != Default::default() {
            arguments.extend(["--rules", &rules]);
        }
        arguments.extend(["--type", &robot_type, "--json"]);
        let arguments = Vec::from_iter(arguments.into_iter().map(str::to_owned));
        let flag = if kind == JobKind::Eval { "--episodes" } else { "--generations" };
        let process = spawn(scratch.path(), &arguments, &[flag, &count.to_string()])?;
        let result = scratch
            .path()
            .join(format!("out/{}/{name}.toml", setup.repertoire.robot_type().folder()));
        let (name, stage) = (name.to_owned(), Stage::Running);
        Ok(Self { kind, count, draft, name, arguments, process, stage, scratch, result })
    }

    pub fn is_running(&mut self) -> bool {
        self.stage == Stage::Stopping || matches!(self.process.try_wait(), Ok(None))
    }

    /// Makes `tune` end with the best that it has found so far.
    pub fn conclude(&mut self) -> Result<()> {
        if self.stage == Stage::Running && self.is_running() {
            kill(Pid::from_raw(self.process.id().try_into()?), Signal::SIGTERM)?;
            self.stage = Stage::Stopping;
        }
        Ok(())
    }

    /// Its progress, and at the end its `report` and `tuned` draft, or its `error`.
    pub fn status(&mut self, file: &MotionFile) -> Value {
        let mut status =
            self.outcome(file).unwrap_or_else(|error| json!({ "error": format!("{error:#}") }));
        // The folder's name is random, so pages can tell jobs apart across restarts.
        status["id"] = self.scratch.path().file_name().unwrap_or_default().to_string_lossy().into();
        status["kind"] = json!(self.kind);
        status["name"] = self.name.as_str().into();
        status["count"] = self.count.into();
        status["isStopped"] = (self.stage != Stage::Running).into();
        status["draft"] = json!(self.draft);
        status
    }

    fn outcome(&mut self, file: &MotionFile) -> Result<Value> {
        let Some(exit) = self.process.try_wait()? else {
            return Ok(json!({ "generation": self.generation() }));
        };
        if self.stage == Stage::Stopping {
            (self.stage, self.count) = (Stage::Concluding, self.generation());
            if !exit.success() && self.count > 0 {
                let resume = ["--resume", "--generations", &self.count.to_string()];
                self.process = spawn(self.scratch.path(), &self.arguments, &resume)?;
                return self.outcome(file);
            }
        }
        if self.stage == Stage::Concluding && self.count == 0 {
            return Ok(json!({}));
        }
        let read = |name: &str| std::fs::read_to_string(self.scratch.path().join(name));
        ensure!(exit.success(), "{exit}: {}", read("stderr")?.lines().last().unwrap_or_default());
        let report: Value = serde_json::from_str(&read("stdout")?)?;
        let tuned = match self.kind {
            JobKind::Eval => None,
            JobKind::Tune => Some(file.draft(&std::fs::read_to_string(&self.result)?)?),
        };
        Ok(json!({ "report": report, "tuned": tuned.map(|new| self.draft.with_numbers_of(new)) }))
    }

    /// The last generation in `tune`'s log, whose first column it is.
    fn generation(&self) -> u32 {
        let last = || {
            let mut paths = self.scratch.path().join("out").read_dir().ok()?.flatten();
            let log =
                paths.find(|entry| entry.path().extension().is_some_and(|end| end == "csv"))?;
            csv::Reader::from_path(log.path()).ok()?.records().last()?.ok()?.get(0)?.parse().ok()
        };
        last().unwrap_or(0)
    }
}

fn spawn(folder: &Path, arguments: &[String], length: &[&str]) -> Result<Child> {
    Ok(program::command()?
        .args(arguments)
        .args(length)
        .current_dir(folder)
        .stdin(Stdio::null())
        .stdout(File::create(folder.join("stdout"))?)
        .stderr(File::create(folder.join("stderr"))?)
        .spawn()?)
}

impl Drop for Job {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}
