//! The rules for joining a team.

use rabona_kinematics::RobotType;
use rabona_protocol::{PlayerId, Side, TeamName, Unum};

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
    /// The team has all its players.
    #[error("the team is full")]
    TeamFull,
    /// It would be the eighth of its type, or the tenth of two types.
    #[error("the team may have no more robots of type {0}")]
    TooManyOfType(RobotType),
}

/// The side and number that a robot gets among `players`. The first team to join plays on `first`.
pub fn admit(
    teams: &[Option<TeamName>; 2],
    first: Side,
    players: &[PlayerId],
    wanted: Option<Unum>,
    team: TeamName,
) -> Result<PlayerId, Refusal> {
    let side = [first, first.opponent()]
        .into_iter()
        .find(|&side| teams[side].is_none_or(|name| name == team));
    let side = side.ok_or(Refusal::ThirdTeam)?;
    let is_free = |unum: &Unum| !players.contains(&PlayerId { side, unum: *unum });
    let unum = match wanted {
        Some(unum) => Some(unum).filter(is_free).ok_or(Refusal::NumberTaken(unum))?,
        None => Unum::all().find(is_free).ok_or(Refusal::TeamFull)?,
    };
    Ok(PlayerId { side, unum })
}
