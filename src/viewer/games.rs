//! Recorded games, opened for the page: a single one, or the games of a series.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result};
use rabona_protocol::Snapshot;
use serde_json::{Value, json};

use super::convert::convert;
use super::description::Description;
use super::recording::{Recording, RecordingWriter};
use super::report::Report;
use crate::team::Team;

/// Opens a match's recording, or converts a server's log or agents' recordings into one.
pub fn open_game(path: &Path, team: &Team) -> Result<Recording> {
    if Recording::is_in(path) {
        return Recording::open(path);
    }
    // The files stay open, so the folder can go at once, and nothing outlives a kill.
    let scratch = tempfile::tempdir()?;
    let mut writer = RecordingWriter::create(scratch.path())?;
    let flaws = convert(path, team, |frame, snapshot| writer.add(&frame, snapshot))?;
    writer.finish_with(flaws)?;
    Recording::open(scratch.path())
}

/// Hands over every snapshot of a game of any kind with its time in seconds, to a recording's
/// precision. Returns all that is missing, in words.
pub fn for_each_snapshot(
    path: &Path,
    team: &Team,
    mut take: impl FnMut(f64, Snapshot) -> Result<()>,
) -> Result<Vec<String>> {
    if Recording::is_in(path) {
        return Recording::open(path)?.for_each_snapshot(take);
    }
    let mut description = Description::default();
    convert(path, team, |frame, snapshot| {
        description.follow(snapshot);
        take(frame.time, frame.snapshot(&description)?)
    })
}

/// A recording with its events and statistics.
#[derive(Debug)]
pub struct Game {
    pub recording: Recording,
    report: Report,
    /// The numbers of the chunks that cannot be read.
    damaged: Vec<usize>,
    /// Whether a player's beliefs, if known, have the truth beside them. In agents' recordings its
    /// place is itself only a belief.
    has_ground_truth: bool,
}

impl Game {
    pub fn open(path: &Path, team: &Team) -> Result<Self> {
        Ok(Self { has_ground_truth: Recording::is_in(path), ..Self::new(open_game(path, team)?) })
    }

    pub fn new(recording: Recording) -> Self {
        let (mut report, mut damaged) = (Report::default(), Vec::new());
        for (number, entry) in recording.index().iter().enumerate() {
            match recording.read(entry) {
                Ok(snapshots) => {
                    snapshots.iter().for_each(|(time, snapshot)| report.watch(*time, snapshot));
                }
                Err(error) => {
                    tracing::warn!("{error:#}");
                    damaged.push(number);
                }
            }
        }
        report.finish();
        let game = Self { recording, report, damaged, has_ground_truth: true };
        for flaw in game.recording.flaws() {
            tracing::warn!("{flaw}; what there is ends after {} s", game.end());
        }
        game
    }

    fn end(&self) -> f64 {
        self.recording.index().last().map_or(0.0, |entry| entry.end)
    }

    /// Its chunks and its report.
    pub fn outline(&self) -> Value {
        let mut outline = self.report.to_json();
        outline["first"] = 0.into();
        outline["starts"] = self.recording.index().iter().map(|entry| entry.start).collect();
        outline["end"] = self.end().into();
        outline["cutShort"] = self.recording.is_cut_short().into();
        outline["flaws"] = json!(self.recording.flaws());
        outline["damaged"] = json!(self.damaged);
        outline["hasGroundTruth"] = self.has_ground_truth.into();
        outline
    }
}

/// The recordings below one folder. A game is opened when a page asks for it.
#[derive(Debug)]
pub struct Series {
    root: PathBuf,
    folders: Vec<PathBuf>,
    /// The games that were opened last, with their numbers.
    opened: Mutex<Vec<(usize, Arc<Game>)>>,
}

impl Series {
    const MAX_OPEN_GAMES: usize = 8;

    pub fn new(root: &Path, folders: Vec<PathBuf>) -> Self {
        Self { root: root.to_owned(), folders, opened: Mutex::default() }
    }

    pub fn game(&self, number: usize) -> Result<Arc<Game>> {
        let mut opened = self.opened.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, game)) = opened.iter().find(|(known, _)| *known == number) {
            return Ok(game.clone());
        }
        let folder = self.folders.get(number).context("the series has no such game")?;
        let game = Arc::new(Game::new(Recording::open(folder)?));
        opened.insert(0, (number, game.clone()));
        opened.truncate(Self::MAX_OPEN_GAMES);
        Ok(game)
    }

    /// Each game's name with its result, or with the reason why it cannot be read.
    pub fn list(&self) -> Value {
        let games = self.folders.iter().map(|folder| {
            let mut game =
                result_of(folder).unwrap_or_else(|error| json!({ "error": format!("{error:#}") }));
            game["name"] =
                folder.strip_prefix(&self.root).unwrap_or(folder).to_string_lossy().into();
            game
        });
        json!({ "folder": self.root.to_string_lossy(), "games": games.collect::<Value>() })
    }
}

fn result_of(folder: &Path) -> Result<Value> {
    let recording = Recording::open(folder)?;
    let last = recording.index().iter().rev().find_map(|entry| recording.read(entry).ok()?.pop());
    let (_, last) = last.context("all of the recording is damaged")?;
    Ok(json!({ "teams": last.teams, "score": last.score, "cutShort": recording.is_cut_short() }))
}
