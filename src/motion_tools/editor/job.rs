//! Evaluates or tunes a draft, by running `eval` or `tune` on a copy in a scratch folder.

use std::fs::File;
use std::path::PathBuf;
use std::process::{Child, Stdio};

use anyhow::{Result, ensure};
use clap::ValueEnum;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::draft::Draft;
use super::file::MotionFile;
use crate::env::arena::Setup;
use crate::env::posture_start::Start;
use crate::motion_tools::play::usual_start;
use crate::util::program;

/// The name of the copy, for a motion that replaces none of ours.
const OWN_NAME: &str = "edited";

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum JobKind {
    Eval,
    Tune,
}

/// The posture's name on the command line, which the page uses too.
pub fn posture_name(start: Start) -> String {
    start.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}

/// Dropping it ends the process and removes its files.
#[derive(Debug)]
pub struct Job {
    kind: JobKind,
    /// Of episodes or generations.
    count: u32,
    draft: Draft,
    process: Child,
    scratch: TempDir,
    /// Where `tune` writes its result.
    result: PathBuf,
}

impl Job {
    pub fn start(
        kind: JobKind,
        count: u32,
        draft: Draft,
        start: Start,
        file: &MotionFile,
        setup: &Setup,
    ) -> Result<Self> {
        let (text, motion) = draft.to_motion(&file.place)?;
        let robot_type = setup.repertoire.robot_type();
        // Our own motions have tasks of their own, as kicks have. Others are played from a posture.
        let has_own_task = setup.repertoire.motion(&file.name).is_some()
            && start == usual_start(&file.name, false);
        let name = if has_own_task { &file.name } else { OWN_NAME };
        let scratch = tempfile::tempdir()?;
        let path = |name: &str| scratch.path().join(name);
        std::fs::create_dir(path("draft"))?;
        std::fs::write(path(&format!("draft/{name}.toml")), text)?;

        let mut command = program::command()?;
        match kind {
            JobKind::Eval => command.args(["eval", name, "--motions", "draft", "--episodes"]),
            JobKind::Tune => {
                command.args(["tune", name, "--from", "draft", "--out", "out", "--generations"])
            }
        };
        command.arg(count.to_string());
        if !has_own_task && motion.approach.is_none() {
            command.args(["--posture", &posture_name(start)]);
        }
        let process = command
            .args(["--type", &robot_type.to_string(), "--rules", &setup.rules.to_string()])
            .arg("--json")
            .current_dir(scratch.path())
            .stdin(Stdio::null())
            .stdout(File::create(path("stdout"))?)
            .stderr(File::create(path("stderr"))?)
            .spawn()?;
        let result = path(&format!("out/type{robot_type}/{name}.toml"));
        Ok(Self { kind, count, draft, process, scratch, result })
    }

    /// Its progress, and at the end its `report` and `tuned` draft, or its `error`.
    pub fn status(&mut self, file: &MotionFile) -> Value {
        let mut status =
            self.outcome(file).unwrap_or_else(|error| json!({ "error": format!("{error:#}") }));
        status["kind"] = json!(self.kind);
        status["count"] = self.count.into();
        status["draft"] = json!(self.draft);
        status
    }

    fn outcome(&mut self, file: &MotionFile) -> Result<Value> {
        let Some(exit) = self.process.try_wait()? else {
            return Ok(json!({ "generation": self.generation().unwrap_or(0) }));
        };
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
    fn generation(&self) -> Option<u32> {
        let mut paths = self.scratch.path().join("out").read_dir().ok()?.flatten();
        let log = paths.find(|entry| entry.path().extension().is_some_and(|end| end == "csv"))?;
        csv::Reader::from_path(log.path()).ok()?.records().last()?.ok()?.get(0)?.parse().ok()
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}
