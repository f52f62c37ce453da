//! The flags that a run was started with. Its checkpoint keeps them, so that a resumed run goes on
//! under the same ones, and its result names the command that really made it.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

pub const FROM: &str = "--from";
pub const TASK: &str = "--task";
pub const MOTIONS: &str = "--motions";
pub const TEAM_FILE: &str = "--team-file";
pub const RULES: &str = "--rules";
pub const GAIT: &str = "--gait";
pub const POSTURE: &str = "--posture";
pub const AGAINST: &str = "--against";
pub const SECONDS: &str = "--seconds";
pub const SITUATIONS: &str = "--situations";
pub const PARAMETER: &str = "--parameter";

/// Each flag that was given, with its values.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Origin(BTreeMap<String, Vec<String>>);

impl Origin {
    /// With a flag, unless it has no value.
    pub fn with(mut self, flag: &str, values: impl IntoIterator<Item: fmt::Display>) -> Self {
        let values = Vec::from_iter(values.into_iter().map(|value| value.to_string()));
        self.0.extend((!values.is_empty()).then(|| (flag.to_owned(), values)));
        self
    }

    pub fn with_path(self, flag: &str, path: Option<&Path>) -> Self {
        self.with(flag, path.map(Path::display))
    }

    pub fn values(&self, flag: &str) -> &[String] {
        self.0.get(flag).map_or(&[], Vec::as_slice)
    }

    pub fn value(&self, flag: &str) -> Option<&str> {
        self.values(flag).first().map(String::as_str)
    }

    pub fn path(&self, flag: &str) -> Option<PathBuf> {
        self.value(flag).map(PathBuf::from)
    }

    /// The flags in force when a run with these is resumed with those of `given`. A flag that is
    /// left out stays. One that only chooses a run's start is ignored, with a warning.
    pub fn resumed_with(&self, given: &Self) -> Self {
        let mut origin = self.clone();
        for (flag, values) in given.0.iter().filter(|(flag, new)| self.values(flag) != *new) {
            if [FROM, GAIT, POSTURE, PARAMETER, SITUATIONS].contains(&flag.as_str()) {
                tracing::warn!("{flag} is ignored, as the run goes on from its checkpoint");
            } else {
                origin.0.insert(flag.clone(), values.clone());
            }
        }
        origin
    }
}

/// Each flag after a space, quoted for a shell.
impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (flag, values) in &self.0 {
            for value in values {
                write!(f, " {flag} {}", shlex::try_quote(value).unwrap_or_default())?;
            }
        }
        Ok(())
    }
}
