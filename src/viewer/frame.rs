//! One moment, as pages get it and recordings keep it. Positions are in the server's frame.

use rabona_kinematics::frames::Field;
use rabona_kinematics::{Joint, Vec2};
use rabona_protocol::{PlayerId, PlayerPose, Score, Snapshot};
use serde::Serialize;

use crate::skills::DebugState;
use crate::util::statistics::rounded;

#[derive(Clone, Debug, Serialize)]
pub struct Frame {
    /// Seconds since the first frame.
    pub time: f64,
    clock: f64,
    mode: &'static str,
    pub teams: [String; 2],
    pub score: Score,
    ball: [f64; 3],
    pub fouls: Vec<Foul>,
    pub players: Vec<Player>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Foul {
    pub kind: &'static str,
    pub side: usize,
    pub unum: u8,
}

#[derive(Clone, Debug, Serialize)]
pub struct Player {
    /// 0 for the left team.
    pub side: usize,
    pub unum: u8,
    #[serde(rename = "type")]
    robot_type: usize,
    position: [f64; 3],
    /// A quaternion, with the real part last.
    rotation: [f64; 4],
    /// Whole degrees, in the order of [`Joint::ALL`].
    angles: [i16; Joint::COUNT],
    #[serde(skip_serializing_if = "Option::is_none")]
    mind: Option<Thoughts>,
    #[serde(skip)]
    pub uprightness: f64,
}

#[derive(Clone, Debug, Serialize)]
struct Thoughts {
    /// x, y, and the heading in radians.
    pose: [f64; 3],
    ball: [f64; 2],
    role: String,
    skill: &'static str,
    target: Option<[f64; 2]>,
    path: Vec<[f64; 2]>,
}

fn coarse<const N: usize>(values: impl Into<[f64; N]>) -> [f64; N] {
    values.into().map(|value| rounded(value, 3))
}

impl Frame {
    pub fn new(
        time: f64,
        snapshot: &Snapshot,
        debug_state_of: impl Fn(PlayerId) -> Option<DebugState>,
    ) -> Self {
        let foul = |foul: &rabona_protocol::Foul| Foul {
            kind: foul.kind.name(),
            side: foul.player.side as usize,
            unum: foul.player.unum.get(),
        };
        Self {
            time: rounded(time, 2),
            clock: rounded(snapshot.clock, 2),
            mode: snapshot.mode.name(),
            teams: snapshot.teams.clone(),
            score: snapshot.score,
            ball: coarse(snapshot.ball.raw()),
            fouls: snapshot.fouls.iter().map(foul).collect(),
            players: snapshot
                .players
                .iter()
                .map(|player| Player::new(player, debug_state_of(player.id)))
                .collect(),
        }
    }
}

impl Player {
    fn new(player: &PlayerPose, mind: Option<DebugState>) -> Self {
        let point = |point: Vec2<Field>| coarse(point.raw());
        let thoughts = |mind: DebugState| Thoughts {
            pose: coarse([mind.pose.position.x(), mind.pose.position.y(), mind.pose.heading]),
            ball: point(mind.ball),
            role: mind.role,
            skill: mind.skill,
            target: mind.target.map(point),
            path: mind.path.into_iter().map(point).collect(),
        };
        Self {
            side: player.id.side as usize,
            unum: player.id.unum.get(),
            robot_type: player.robot_type.index(),
            position: coarse(player.torso.origin().raw()),
            rotation: coarse(player.torso.rotation().coords),
            angles: Joint::ALL.map(|joint| player.angles[joint].to_degrees().round() as i16),
            mind: mind.map(thoughts),
            uprightness: player.torso.uprightness(),
        }
    }
}
