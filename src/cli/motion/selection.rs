//! Which robot types a motion command works on.

use std::path::Path;

use rabona_kinematics::RobotType;

use crate::cli::options::RulesChoice;
use crate::env::simulation::Setup;
use crate::library::{Motions, folder_type};

/// One type, or all.
pub fn types(only: Option<RobotType>) -> impl Iterator<Item = RobotType> {
    RobotType::ALL.into_iter().filter(move |&robot_type| only.is_none_or(|only| only == robot_type))
}

/// The type of a file that lies in a folder such as `type4`.
pub fn type_of_file(path: &Path) -> Option<RobotType> {
    folder_type(std::path::absolute(path).ok()?.parent()?)
}

/// One robot of a type on the twin.
pub fn setup(motions: &Motions, robot_type: RobotType, rules: RulesChoice) -> Setup {
    Setup { rules: rules.rules.unwrap_or_default(), ..motions.of(robot_type).clone().into() }
}
