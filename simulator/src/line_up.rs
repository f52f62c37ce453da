//! The server's rules for joining a team: names, numbers, and quotas of robot types.

use rabona_kinematics::RobotType;
use rabona_protocol::{PlayerId, Side, TeamName, Unum};

use crate::state::SimulationState;

const MOST_OF_ONE_TYPE: usize = 7;
const MOST_OF_TWO_TYPES: usize = 9;

/// Why a robot cannot join a team.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// Two other teams have joined.
    #[error("two other teams are playing")]
    ThirdTeam,
    /// A team mate has that number.
    #[error("number {0} is taken")]
    NumberTaken(Unum),
    /// Every number is taken.
    #[error("the team has eleven players")]
    TeamFull,
    /// It would be the eighth of its type, or the tenth of two types.
    #[error("the team may have no more robots of type {0}")]
    TooManyOfType(RobotType),
}

/// The side and number that a robot gets. The quota on two types forces a full team to use three.
pub fn admit(
    state: &SimulationState,
    robot_type: RobotType,
    wanted: Option<Unum>,
    team: TeamName,
) -> Result<PlayerId, Refusal> {
    // The first team to join is on the right after a change of ends.
    let first = if state.game.has_changed_ends { Side::Right } else { Side::Left };
    let side = [first, first.opponent()]
        .into_iter()
        .find(|&side| state.teams[side].is_none_or(|name| name == team));
    let side = side.ok_or(Refusal::ThirdTeam)?;
    let is_free = |unum: &Unum| state.find(PlayerId { side, unum: *unum }).is_none();
    let unum = match wanted {
        Some(unum) => Some(unum).filter(is_free).ok_or(Refusal::NumberTaken(unum))?,
        None => Unum::all().find(is_free).ok_or(Refusal::TeamFull)?,
    };
    let count = |counted| {
        state.team(side).filter(|&index| state.robots[index].robot_type == counted).count()
    };
    let alike = count(robot_type) + 1;
    let commonest_other =
        RobotType::ALL.into_iter().filter(|&other| other != robot_type).map(count).max();
    if alike > MOST_OF_ONE_TYPE || alike + commonest_other.unwrap_or(0) > MOST_OF_TWO_TYPES {
        return Err(Refusal::TooManyOfType(robot_type));
    }
    Ok(PlayerId { side, unum })
}
