//! The flags that a run was started with, and what their files held. Its checkpoint keeps them, so
//! that a resumed run goes on under the same ones, and its result names the command that made it.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Error, Result, bail, ensure};
use clap::ValueEnum;
use clap::builder::PossibleValue;
use serde::{Deserialize, Serialize};

use crate::document::{Settings, is_same_file};

pub const FROM: &str = "--from";
pub const TASK: &str = "--task";
pub const MOTIONS: &str = "--motions";
pub const TEAM_FILE: &str = "--team-file";
pub const ROBOT: &str = "--robot";
pub const RULES: &str = "--rules";
pub const GAIT: &str = "--gait";
pub const POSTURE: &str = "--posture";
pub const AGAINST: &str = "--against";
pub const SECONDS: &str = "--seconds";
pub const SITUATIONS: &str = "--situations";
pub const PARAMETER: &str = "--parameter";

/// These may name another path in a resumed run, as what their files hold is compared.
const MOVABLE: [&str; 3] = [TASK, MOTIONS, TEAM_FILE];
const MAX_DIFFERENCES_SHOWN: usize = 5;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    /// What each input sets, by a name such as "team".
    inputs: BTreeMap<String, Settings>,
    /// Each flag that was given, with its values.
    #[serde(flatten)]
    flags: BTreeMap<String, Vec<String>>,
}

impl Origin {
    /// With a flag, unless it has no value.
    pub fn with(mut self, flag: &str, values: impl IntoIterator<Item: fmt::Display>) -> Self {
        let values = Vec::from_iter(values.into_iter().map(|value| value.to_string()));
        self.flags.extend((!values.is_empty()).then(|| (flag.to_owned(), values)));
        self
    }

    pub fn with_path(self, flag: &str, path: Option<&Path>) -> Self {
        self.with(flag, path.map(Path::display))
    }

    pub fn with_choice(self, flag: &str, choice: Option<impl ValueEnum>) -> Self {
        let choice = choice.and_then(|choice| choice.to_possible_value());
        self.with(flag, choice.as_ref().map(PossibleValue::get_name))
    }

    pub fn without(mut self, flag: &str) -> Self {
        self.flags.remove(flag);
        self
    }

    pub fn values(&self, flag: &str) -> &[String] {
        self.flags.get(flag).map_or(&[], Vec::as_slice)
    }

    pub fn value(&self, flag: &str) -> Option<&str> {
        self.values(flag).first().map(String::as_str)
    }

    /// The choice that a flag names, if it was given.
    pub fn choice<T: ValueEnum>(&self, flag: &str) -> Result<Option<T>> {
        self.value(flag).map(|name| T::from_str(name, true).map_err(Error::msg)).transpose()
    }

    pub fn path(&self, flag: &str) -> Option<PathBuf> {
        self.value(flag).map(PathBuf::from)
    }

    /// The origin of this run as it is resumed with the flags of `given`. A flag that is left out
    /// stays, and one that differs is refused. `implied` has the values of flags that the run was
    /// started without.
    pub fn resumed_with(&self, given: &Self, implied: &Self) -> Result<Self> {
        let mut origin = self.clone();
        for (flag, new) in &given.flags {
            let stored = self.flags.get(flag);
            let Some(old) = stored.or(implied.flags.get(flag)) else {
                bail!("it was made without {flag}");
            };
            let is_same = |(old, new): (&String, &String)| old == new || is_same_file(old, new);
            let has_moved = MOVABLE.contains(&flag.as_str()) && !self.inputs.is_empty();
            ensure!(
                has_moved || old.len() == new.len() && old.iter().zip(new).all(is_same),
                "it was made with{}, not with{}",
                Self::default().with(flag, old),
                Self::default().with(flag, new)
            );
            if has_moved {
                origin.flags.insert(flag.clone(), new.clone());
            }
        }
        Ok(origin)
    }

    /// Records what an input sets. Fails, with the differences, if it has set something else before.
    pub fn record(&mut self, input: &str, new: Settings) -> Result<()> {
        let old = self.inputs.entry(input.to_owned()).or_insert_with(|| new.clone());
        let keys = BTreeSet::from_iter(old.keys().chain(new.keys()));
        let changed = keys.into_iter().filter(|key| old.get(*key) != new.get(*key));
        let changed = Vec::from_iter(changed.take(MAX_DIFFERENCES_SHOWN));
        let shown = |settings: &Settings| {
            let each = changed.iter().map(|&key| match settings.get(key) {
                Some(value) => format!("{key} = {value}"),
                None => format!("no {key}"),
            });
            Vec::from_iter(each).join(", ")
        };
        ensure!(
            changed.is_empty(),
            "it was made with another {input}, which had {} and now has {}",
            shown(old),
            shown(&new)
        );
        Ok(())
    }
}

/// Each flag after a space, quoted for a shell.
impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (flag, values) in &self.flags {
            for value in values {
                write!(f, " {flag} {}", shlex::try_quote(value).unwrap_or_default())?;
            }
        }
        Ok(())
    }
}
