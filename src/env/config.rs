//! The environment's half of a task file: reward weights, command ranges and the critic's terms.
//!
//! `training/NAME.toml` has a task's defaults, on top of `training/common.toml`. The same files in a
//! robot's folder there hold what differs for that robot.

use std::collections::{BTreeMap, btree_map};
use std::ops::{Range, RangeInclusive};
use std::sync::Mutex;

use anyhow::{Result, bail};
use include_dir::{Dir, include_dir};
use rabona_kinematics::Robot;
use serde::{Deserialize, Serialize};

use super::privileged::Privileged;
use super::weights::Weights;
use crate::document::{Entry, FileError, Place};

static SHIPPED: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/training");

pub const COMMON: &str = "common";
pub const EPISODE: &str = "episode";
pub const EVAL: &str = "eval";
const NUMBERS: RangeInclusive<f64> = -1000.0..=1000.0;

/// A task's shipped files. Later ones overrule earlier ones.
pub fn shipped_files(task: &str, robot: Robot) -> Result<Vec<Entry>, FileError> {
    shipped_layers(&[COMMON, &task.replace('-', "_")], robot)
}

/// The files of these names for all robots, and then those for this one.
pub fn shipped_layers(names: &[&str], robot: Robot) -> Result<Vec<Entry>, FileError> {
    let folders = [String::new(), format!("{robot}/")];
    let paths =
        folders.iter().flat_map(|it| names.iter().map(move |name| format!("{it}{name}.toml")));
    paths.filter_map(|path| shipped_file(&path)).collect()
}

/// The file at this path in `training/`, if there is one.
pub fn shipped_file(path: &str) -> Option<Result<Entry, FileError>> {
    let text = SHIPPED.get_file(path)?.contents_utf8()?;
    Some(Entry::parse(&Place::file(format!("training/{path}")), text))
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Value {
    Number(f64),
    Range([f64; 2]),
}

/// A table of numbers and ranges by name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Numbers(BTreeMap<String, Value>);

impl Numbers {
    /// The table of this name in a task's own files, which define its keys.
    pub fn defined_in(files: &[Entry], table: &str) -> Result<Self, FileError> {
        let mut numbers = Self::default();
        for file in files {
            for entries in file.table()?.iter().filter(|entry| entry.key == table) {
                entries.read_each(|entry| numbers.set(entry, entry.list().is_ok()))?;
            }
        }
        Ok(numbers)
    }

    /// The sizes in a task's episodes of `eval`: its `[eval]` on top of its `[episode]`. Every
    /// episode asks for them, so the files are parsed once.
    pub fn of_eval(task: &str, robot: Robot) -> Result<Self, FileError> {
        static PARSED: Mutex<BTreeMap<(String, usize), Numbers>> = Mutex::new(BTreeMap::new());
        let mut parsed = PARSED.lock().expect("no holder panics");
        let numbers = match parsed.entry((task.to_owned(), robot as usize)) {
            btree_map::Entry::Occupied(known) => known.into_mut(),
            btree_map::Entry::Vacant(place) => {
                let files = shipped_files(task, robot)?;
                let episode = Self::defined_in(&files, EPISODE)?;
                place.insert(episode.with(&Self::defined_in(&files, EVAL)?))
            }
        };
        Ok(numbers.clone())
    }

    /// Sets those that a table names, if `defaults` has them. Only what differs from these is kept.
    fn read(&mut self, table: &Entry, defaults: &Self) -> Result<(), FileError> {
        table.read_each(|entry| match defaults.0.get(&entry.key) {
            Some(default) => self.set(entry, matches!(default, Value::Range(_))),
            None => Err(entry.unknown("key", defaults.0.keys().map(String::as_str))),
        })?;
        self.0.retain(|key, value| defaults.0.get(key) != Some(value));
        Ok(())
    }

    fn set(&mut self, entry: &Entry, is_range: bool) -> Result<(), FileError> {
        let bounds = if entry.key.ends_with("_share") { 0.0..=1.0 } else { NUMBERS };
        let value = match is_range {
            true => Value::Range(entry.pair_in(&bounds)?),
            false => Value::Number(entry.number_in(&bounds)?),
        };
        if matches!(value, Value::Range([least, most]) if least > most) {
            return Err(entry.place.error(format!("`{}` must have its least first", entry.key)));
        }
        self.0.insert(entry.key.clone(), value);
        Ok(())
    }

    /// The same with the other's values in place of its own.
    pub fn with(mut self, changes: &Self) -> Self {
        self.0.extend(changes.0.clone());
        self
    }

    pub fn number(&self, key: &str) -> Result<f64> {
        let Some(&Value::Number(number)) = self.0.get(key) else {
            bail!("the task's config has no number `{key}`")
        };
        Ok(number)
    }

    pub fn range(&self, key: &str) -> Result<Range<f64>> {
        let Some(&Value::Range([least, most])) = self.0.get(key) else {
            bail!("the task's config has no range `{key}`")
        };
        Ok(least..most)
    }
}

/// What a task has for a task file to change.
#[derive(Clone, Debug)]
pub struct TaskDefaults {
    /// Its own files, with the learner's keys.
    pub files: Vec<Entry>,
    pub reward_terms: Vec<&'static str>,
    pub has_flat_out: bool,
    pub episode: Numbers,
    pub eval: Numbers,
    pub config: TaskConfig,
}

impl TaskDefaults {
    /// Moves what its files say of the environment into its config.
    pub fn with_own_files(mut self) -> Result<Self, FileError> {
        let mut config = self.config.clone();
        for file in &self.files {
            file.read_each(|entry| match entry.key.as_str() {
                EPISODE | EVAL => Ok(()),
                _ => config.read_key(entry, &self),
            })?;
        }
        self.files.iter_mut().for_each(|file| file.remove_keys(&TaskConfig::KEYS));
        Ok(Self { config, ..self })
    }
}

/// `training/common.toml` says what each field means.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TaskConfig {
    pub push: f64,
    pub retries: u32,
    pub mixed_vision: f64,
    pub flat_out: f64,
    pub weights: Weights,
    /// Where `[episode]` differs from the task's own.
    pub episode: Numbers,
    pub privileged: Privileged,
}

impl TaskConfig {
    pub const KEYS: [&str; 8] =
        ["push", "retries", "mixed_vision", "flat_out", "weights", "privileged", EPISODE, EVAL];

    /// Reads one of [`Self::KEYS`], and passes over any other.
    pub fn read_key(&mut self, entry: &Entry, task: &TaskDefaults) -> Result<(), FileError> {
        match entry.key.as_str() {
            "push" => self.push = entry.number_in(&(0.0..=5.0))?,
            "retries" => self.retries = entry.count_in(0..=1000)? as u32,
            "mixed_vision" => self.mixed_vision = entry.number_in(&(0.0..=1.0))?,
            "flat_out" => {
                self.flat_out = entry.number_in(&(0.0..=1.0))?;
                if self.flat_out > 0.0 && !task.has_flat_out {
                    let problem = "`flat_out` is only for our gaits, kicks and dribbles";
                    return Err(entry.place.error(problem));
                }
            }
            "weights" => self.weights.read(entry, &task.reward_terms)?,
            "privileged" => self.privileged = Privileged::read(entry)?,
            EPISODE => self.episode.read(entry, &task.episode)?,
            EVAL => {
                let mut changes = Numbers::default();
                changes.read(entry, &task.eval)?;
                if changes != Numbers::default() {
                    return Err(entry.place.error("`[eval]` is fixed, so that all runs compare"));
                }
            }
            _ => {}
        }
        Ok(())
    }
}
