//! Valid motion files that do not do what their user would expect.

use std::fmt;

use rabona_kinematics::RobotType;

use crate::document::Place;

#[derive(Clone, Debug, PartialEq)]
pub struct Warning {
    pub file: Place,
    pub cause: Cause,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Cause {
    /// A TOML file plays in place of these policies.
    ReplacesPolicies {
        robot_type: RobotType,
        policies: Vec<String>,
    },
    /// The file is for this type alone. That matters only if nobody plays it.
    OnlyFor(RobotType),
    UnreadFolder,
    /// No skill plays a motion of this name, which is close to one that is played.
    Misnamed {
        nearest: String,
    },
    /// Tactics choose among a learned kick's measured flights, so they never use one without.
    NoFlights(RobotType),
}

impl Warning {
    /// Whether it concerns a command in which robots of these types play.
    #[cfg(feature = "lab")]
    pub fn concerns(&self, played: &[RobotType]) -> bool {
        match &self.cause {
            Cause::ReplacesPolicies { robot_type, .. } | Cause::NoFlights(robot_type) => {
                played.contains(robot_type)
            }
            Cause::OnlyFor(robot_type) => !played.contains(robot_type),
            Cause::UnreadFolder | Cause::Misnamed { .. } => true,
        }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let file = &self.file;
        match &self.cause {
            Cause::ReplacesPolicies { robot_type, policies } => write!(
                f,
                "{file} displaces type {robot_type}'s learned skills: {}",
                policies.join(", ")
            ),
            Cause::OnlyFor(robot_type) => {
                write!(f, "{file} is for type {robot_type}, which nobody plays here")
            }
            Cause::UnreadFolder => write!(
                f,
                "{file} is not read: motions go into the top folder, or into type0 to type4 or t1 in it"
            ),
            Cause::Misnamed { nearest } => {
                write!(f, "no skill of ours plays {file}; did you mean to name it `{nearest}`?")
            }
            Cause::NoFlights(_) => write!(
                f,
                "{file} has no `flights`, so tactics never choose it; `train kick --resume` measures them"
            ),
        }
    }
}
