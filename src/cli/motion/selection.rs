//! Which robot types a motion command works on.

use std::path::Path;

use anyhow::{Result, bail};
use rabona_kinematics::{Robot, RobotType};

use crate::cli::options::RulesChoice;
use crate::env::simulation::Setup;
use crate::library::{Motions, folder_type};
use crate::team::Team;

/// One type, or all of a robot.
pub fn types(robot: Robot, only: Option<RobotType>) -> impl Iterator<Item = RobotType> {
    only.into_iter().chain(robot.types().iter().copied().filter(move |_| only.is_none()))
}

/// The type that is given, or else that of the file's folder, or else the team's standard one.
pub fn choose_type(
    team: &Team,
    given: Option<RobotType>,
    file: Option<&Path>,
) -> Result<RobotType> {
    let (robot, of_file) = (team.robot(), file.and_then(type_of_file));
    let is_chosen = given.is_some() || robot != Robot::default();
    if let Some(other) = of_file.map(RobotType::robot).filter(|&other| is_chosen && other != robot)
    {
        bail!("the file lies in a folder for the robot {other}, and this is for {robot}");
    }
    Ok(given.or(of_file).unwrap_or(robot.types()[0]))
}

/// The type of a file that lies in a folder such as `type4`.
pub fn type_of_file(path: &Path) -> Option<RobotType> {
    folder_type(std::path::absolute(path).ok()?.parent()?)
}

/// One robot of a type on the twin.
pub fn setup(motions: &Motions, robot_type: RobotType, rules: RulesChoice) -> Result<Setup> {
    rules.check(robot_type.robot())?;
    Ok(Setup { rules: rules.rules.unwrap_or_default(), ..motions.of(robot_type).clone().into() })
}
