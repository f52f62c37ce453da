//! The versions of rcssserver3d that the twin can follow.

use std::fmt;
use std::str::FromStr;

/// The rcssserver3d version whose rules and vision rate the twin follows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rules {
    /// Version 0.7.3, the only one that is checked against a running server.
    #[default]
    V0_7_3,
    /// Version 0.7.8, as far as its changes are documented.
    V0_7_8,
}

impl Rules {
    pub(crate) fn cycles_per_camera_frame(self) -> u64 {
        match self {
            Self::V0_7_3 => 3,
            Self::V0_7_8 => 2,
        }
    }

    /// How long a restart may stay untaken before the referee drops the ball.
    pub(crate) fn drop_ball_seconds(self) -> f64 {
        match self {
            Self::V0_7_3 => 15.0,
            Self::V0_7_8 => 20.0,
        }
    }

    pub(crate) fn has_foul_perceptor(self) -> bool {
        self != Self::V0_7_3
    }

    pub(crate) fn has_alternating_shootout(self) -> bool {
        self != Self::V0_7_3
    }
}

/// A version that the twin has no rules for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the twin has the rules of 0.7.3 and 0.7.8")]
#[non_exhaustive]
pub struct UnknownRules;

impl FromStr for Rules {
    type Err = UnknownRules;

    fn from_str(version: &str) -> Result<Self, UnknownRules> {
        match version {
            "0.7.3" => Ok(Self::V0_7_3),
            "0.7.8" => Ok(Self::V0_7_8),
            _ => Err(UnknownRules),
        }
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::V0_7_3 => "0.7.3",
            Self::V0_7_8 => "0.7.8",
        })
    }
}
