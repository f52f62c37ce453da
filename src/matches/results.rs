//! The results of a series, and the file that stores them as they come.
//!
//! The file has JSON lines. The first holds the version and the series' plan, and each later one a
//! game. A game that was played again has several lines, and the last one holds.

use std::collections::BTreeMap;
use std::fs::{File, TryLockError};
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use rabona_kinematics::Robot;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::outcome::Outcome;
use crate::document::unknown_version;

const VERSION: u32 = 1;
const FILE_NAME: &str = "results.jsonl";
const MAX_LINE_BYTES: u64 = 1 << 20;

/// One game of a schedule.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pairing {
    /// Indices into the series' teams: left, then right.
    pub teams: [usize; 2],
    pub seed: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Game {
    /// Its index in the schedule.
    pub number: usize,
    #[serde(flatten)]
    pub pairing: Pairing,
    #[serde(flatten)]
    pub ending: Ending,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    Outcome(Box<Outcome>),
    /// The game could not be played.
    Error(String),
}

/// The games that have ended, by their numbers.
pub type Results = BTreeMap<usize, Game>;

/// All that must stay the same for a series to be resumed, under names that its user knows. A
/// switch that a stored plan lacks was off.
pub type Plan = Map<String, Value>;

impl Game {
    pub fn outcome(&self) -> Option<&Outcome> {
        match &self.ending {
            Ending::Outcome(outcome) => Some(outcome),
            Ending::Error(_) => None,
        }
    }

    /// The outcome, if it goes into the statistics.
    pub fn counted(&self) -> Option<&Outcome> {
        self.outcome().filter(|outcome| outcome.faults.is_empty())
    }

    /// Why it does not go into the statistics, if so.
    pub fn why_left_out(&self) -> Option<String> {
        match &self.ending {
            Ending::Outcome(outcome) if outcome.faults.is_empty() => None,
            Ending::Outcome(outcome) => Some(
                outcome
                    .faults
                    .iter()
                    .map(|fault| fault.cause.as_str())
                    .collect::<Vec<_>>()
                    .join("; "),
            ),
            Ending::Error(error) => Some(error.clone()),
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
struct Header {
    version: u32,
    #[serde(default)]
    plan: Plan,
}

/// The open file. It is locked, so that two series cannot share it.
#[derive(Debug)]
pub struct ResultsFile {
    file: File,
    path: PathBuf,
}

impl ResultsFile {
    /// Opens the file in a folder, and returns the games that need not be played again.
    pub fn open(folder: &Path, plan: Plan, resume: bool) -> Result<(Self, Results)> {
        let path = folder.join(FILE_NAME);
        let open = || {
            std::fs::create_dir_all(folder)?;
            let file = File::options().read(true).append(true).create(true).open(&path)?;
            match file.try_lock() {
                Err(TryLockError::WouldBlock) => bail!("another run is writing to it"),
                locked => locked?,
            }
            let mut opened = Self { file, path: path.clone() };
            let results = opened.start(plan, resume)?;
            Ok((opened, results))
        };
        open().with_context(|| format!("cannot use {}", path.display()))
    }

    fn start(&mut self, plan: Plan, resume: bool) -> Result<Results> {
        let Stored { plan: stored_plan, mut results, whole_bytes } = Stored::read(&self.file)?;
        // A run in which no game could be played leaves nothing worth keeping.
        if results.values().all(|game| game.outcome().is_none()) {
            self.file.set_len(0)?;
            self.append(&Header { version: VERSION, plan })?;
            return Ok(Results::new());
        }
        ensure!(resume, "it holds results already; add --resume, or choose another folder");
        for (key, value) in &plan {
            let stored = stored_plan.get(key).unwrap_or(&Value::Bool(false));
            ensure!(stored == value, "it was played with {key} = {stored}, not {value}");
        }
        self.file.set_len(whole_bytes)?;
        results.retain(|_, game| game.counted().is_some());
        Ok(results)
    }

    pub fn append(&mut self, line: &impl Serialize) -> Result<()> {
        let line = serde_json::to_string(line)? + "\n";
        let written = self.file.write_all(line.as_bytes()).and_then(|()| self.file.sync_data());
        written.with_context(|| format!("cannot write {}", self.path.display()))
    }
}

/// The plan and the games that a folder holds, if it has a file of results. A running series is
/// not disturbed.
pub fn read_results(folder: &Path) -> Result<Option<(Plan, Results)>> {
    let path = folder.join(FILE_NAME);
    let read = || Stored::read(&File::open(&path)?).map(|stored| (stored.plan, stored.results));
    path.exists().then(read).transpose().with_context(|| format!("cannot read {}", path.display()))
}

#[derive(Debug, Default)]
struct Stored {
    plan: Plan,
    results: Results,
    /// The length without a last line that a kill has cut short.
    whole_bytes: u64,
}

impl Stored {
    fn read(file: &File) -> Result<Self> {
        let (mut stored, mut reader, mut line) =
            (Self::default(), BufReader::new(file), Vec::new());
        for number in 1.. {
            line.clear();
            let bytes = reader.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line)? as u64;
            ensure!(bytes < MAX_LINE_BYTES, "line {number} is past the limit of 1 MiB");
            if bytes == 0 || number > 1 && !line.ends_with(b"\n") {
                break;
            }
            let text = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii();
            if number == 1 {
                let Header { version, mut plan } =
                    serde_json::from_slice(text).context("it is not a file of results")?;
                ensure!(version == VERSION, unknown_version(version, VERSION));
                // Earlier plans do not name the robot, as there was only one.
                plan.entry("--robot").or_insert(Robot::Nao.name().into());
                stored.plan = plan;
            } else if !text.is_empty() {
                let game: Game = serde_json::from_slice(text)
                    .with_context(|| format!("line {number} is damaged"))?;
                stored.results.insert(game.number, game);
            }
            stored.whole_bytes += bytes;
        }
        Ok(stored)
    }
}

#[cfg(test)]
pub mod tests {
    use rabona_protocol::Score;
    use serde_json::json;

    use super::*;
    use crate::analysis::totals::Totals;

    /// Games with these scores. One without a score has failed.
    pub fn results_of(schedule: &[Pairing], scores: &[Option<Score>]) -> Results {
        let games = schedule.iter().zip(scores).enumerate().map(|(number, (&pairing, score))| {
            let ending = score.map_or(Ending::Error("no such team".into()), |score| {
                let [left, right] = score.map(|goals| Totals { goals, ..Totals::default() });
                Ending::Outcome(Box::new(Outcome {
                    seed: pairing.seed,
                    cycles: 0,
                    ball_in_right_half: 0.5,
                    left,
                    right,
                    names: Default::default(),
                    faults: Vec::new(),
                    abandoned: false,
                    missed_replies: [0; 2],
                }))
            });
            (number, Game { number, pairing, ending })
        });
        games.collect()
    }

    fn plan(seconds: u32) -> Plan {
        Plan::from_iter([("--seconds".to_owned(), json!(seconds))])
    }

    fn store(folder: &Path, scores: &[Option<Score>]) -> Results {
        let results = results_of(&[Pairing { teams: [0, 1], seed: u64::MAX }; 3], scores);
        let (mut file, _) = ResultsFile::open(folder, plan(60), false).unwrap();
        results.values().for_each(|game| file.append(game).unwrap());
        results
    }

    fn refusal(folder: &Path, plan: Plan, resume: bool) -> String {
        format!("{:#}", ResultsFile::open(folder, plan, resume).unwrap_err())
    }

    #[test]
    fn a_resumed_file_keeps_the_games_that_count_and_loses_only_a_cut_line() {
        let folder = tempfile::tempdir().unwrap();
        let results = store(folder.path(), &[Some([1, 0]), None, Some([2, 0])]);
        let path = folder.path().join(FILE_NAME);
        let text = std::fs::read_to_string(&path).unwrap().replace('\n', "\r\n");
        std::fs::write(&path, format!("\u{feff}{}", &text[..text.len() - 20])).unwrap();

        let (mut file, resumed) = ResultsFile::open(folder.path(), plan(60), true).unwrap();
        assert_eq!(resumed.into_values().collect::<Vec<_>>(), [results[&0].clone()]);
        file.append(&results[&2]).unwrap();
        drop(file);
        assert_eq!(ResultsFile::open(folder.path(), plan(60), true).unwrap().1.len(), 2);
    }

    #[test]
    fn results_are_never_overwritten_or_mixed() {
        let folder = tempfile::tempdir().unwrap();
        store(folder.path(), &[None]);
        store(folder.path(), &[Some([1, 0])]);
        assert!(refusal(folder.path(), plan(60), false).contains("--resume"));
        assert!(refusal(folder.path(), plan(30), true).contains("--seconds = 60, not 30"));
        let _running = ResultsFile::open(folder.path(), plan(60), true).unwrap();
        assert!(refusal(folder.path(), plan(60), true).contains("another run"));
    }

    #[test]
    fn a_newer_or_foreign_file_is_refused_and_kept() {
        let folder = tempfile::tempdir().unwrap();
        for (text, cause) in
            [("{\"version\":2}\n", "version 2"), ("my notes", "not a file of results")]
        {
            std::fs::write(folder.path().join(FILE_NAME), text).unwrap();
            assert!(refusal(folder.path(), plan(60), true).contains(cause));
            assert_eq!(std::fs::read_to_string(folder.path().join(FILE_NAME)).unwrap(), text);
        }
    }
}
