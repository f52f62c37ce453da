//! How many robots of each type a team may have.

use rabona_kinematics::RobotType;
use rabona_protocol::Side;

use super::state::SimulationState;
use crate::line_up::Refusal;

const MOST_OF_ONE_TYPE: usize = 7;
/// This forces a full team to use three types.
const MOST_OF_TWO_TYPES: usize = 9;

pub fn check_quota(
    state: &SimulationState,
    side: Side,
    robot_type: RobotType,
) -> Result<(), Refusal> {
    let count = |counted| {
        state.team(side).filter(|&index| state.robots[index].robot_type == counted).count()
    };
    let alike = count(robot_type) + 1;
    let commonest_other =
        RobotType::NAO.into_iter().filter(|&other| other != robot_type).map(count).max();
    if alike > MOST_OF_ONE_TYPE || alike + commonest_other.unwrap_or(0) > MOST_OF_TWO_TYPES {
        return Err(Refusal::TooManyOfType(robot_type));
    }
    Ok(())
}
