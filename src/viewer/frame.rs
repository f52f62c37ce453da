//! One moment of a game, as pages get it and recordings store it. Positions are in metres in the
//! server's frame, and a team's side is the one on which it started. docs/viewer.md describes the fields.

use std::borrow::Cow;

use anyhow::{Context, Result, ensure};
use nalgebra::{Quaternion, UnitQuaternion};
use rabona_kinematics::frames::Field;
use rabona_kinematics::{Joint, Joints, RobotType, Transform, Vec2, Vec3};
use rabona_protocol::{
    Foul, FoulKind, PlayMode, PlayerId, PlayerPose, Score, Side, Snapshot, Unum,
};
use serde::{Deserialize, Serialize};

use super::description::Description;
use crate::analysis::event::side_as_index;
use crate::env::debug_state::DebugState;
use crate::soccer::{Drawing, Shape};
use crate::util::statistics::rounded;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Frame {
    /// Seconds since the first frame.
    pub time: f64,
    clock: f64,
    mode: String,
    pub teams: [String; 2],
    pub score: Score,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    ends_changed: bool,
    ball: [f64; 3],
    fouls: Vec<FoulRecord>,
    players: Vec<PlayerRecord>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct FoulRecord {
    kind: String,
    #[serde(with = "side_as_index")]
    side: Side,
    unum: u8,
}

/// What seldom changes comes first, here and in `mind`: it then packs as one long repeat.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct PlayerRecord {
    #[serde(with = "side_as_index")]
    side: Side,
    unum: u8,
    #[serde(rename = "type")]
    robot_type: usize,
    #[serde(rename = "mind", skip_serializing_if = "Option::is_none", skip_deserializing)]
    debug_state: Option<DebugRecord>,
    position: [f64; 3],
    /// A quaternion, with the real part last.
    rotation: [f64; 4],
    /// Whole degrees, in the order of the [`Description`]'s joints.
    angles: Vec<i16>,
}

#[derive(Clone, Debug, Serialize)]
struct DebugRecord {
    role: String,
    skill: &'static str,
    target: Option<[f64; 2]>,
    /// Without its ends, which would repeat `pose` and `target` in 7 % of a recording's bytes.
    path: Vec<[f64; 2]>,
    /// x, y, and the heading in radians.
    pose: [f64; 3],
    ball: [f64; 2],
    #[serde(skip_serializing_if = "Vec::is_empty")]
    options: Vec<OptionRecord>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    drawings: Vec<DrawingRecord>,
}

#[derive(Clone, Debug, Serialize)]
struct DrawingRecord {
    #[serde(flatten)]
    shape: ShapeRecord,
    at: [f64; 2],
    colour: String,
}

#[derive(Clone, Debug, Serialize)]
#[serde(tag = "shape", rename_all = "snake_case")]
enum ShapeRecord {
    Point,
    Line { to: [f64; 2] },
    Circle { radius: f64 },
    Text { text: String },
}

/// An action that the player's tactics weighed.
#[derive(Clone, Debug, Serialize)]
struct OptionRecord {
    label: &'static str,
    target: [f64; 2],
    value: f64,
    chosen: bool,
}

/// Rounds to three decimals, which keeps the JSON short.
pub fn compact<const N: usize>(values: impl Into<[f64; N]>) -> [f64; N] {
    values.into().map(|value| rounded(value, 3))
}

fn player_id(side: Side, unum: u8) -> Result<PlayerId> {
    Ok(PlayerId {
        side,
        unum: Unum::new(unum).with_context(|| format!("there is no number {unum}"))?,
    })
}

impl Frame {
    /// `debug_state_of` takes a player as the snapshot names it.
    pub fn new(
        time: f64,
        snapshot: &Snapshot,
        debug_state_of: impl Fn(PlayerId) -> Option<DebugState>,
    ) -> Self {
        let (ends_changed, mut by_team) = (snapshot.has_changed_ends, Cow::Borrowed(snapshot));
        if ends_changed {
            by_team.to_mut().swap_sides();
        }
        let debug_states = snapshot.players.iter().map(|player| debug_state_of(player.id));
        let snapshot = &*by_team;
        let players = snapshot.players.iter().zip(debug_states);
        Self {
            time: rounded(time, 2),
            clock: rounded(snapshot.clock, 2),
            mode: snapshot.mode.name().to_owned(),
            teams: snapshot.teams.clone(),
            score: snapshot.score,
            ends_changed,
            ball: compact(snapshot.ball.raw()),
            fouls: snapshot.fouls.iter().map(FoulRecord::new).collect(),
            players: players.map(|(player, state)| PlayerRecord::new(player, state)).collect(),
        }
    }

    /// A frame of a log. The log may be a recording's export, whose rotations would change if they
    /// were rounded again.
    pub fn of_log(time: f64, snapshot: &Snapshot) -> Self {
        let mut frame = Self::new(time, snapshot, |_| None);
        for (record, player) in frame.players.iter_mut().zip(&snapshot.players) {
            record.rotation = player.torso.rotation().coords.map(|it| rounded(it, 6)).into();
        }
        frame
    }

    /// The snapshot that it was made from, to the precision that frames keep.
    pub fn snapshot(&self, description: &Description) -> Result<Snapshot> {
        let mut snapshot = Snapshot::default();
        (snapshot.robot, snapshot.pitch) = (description.robot, description.pitch);
        snapshot.clock = self.clock;
        snapshot.mode = PlayMode::from_name(&self.mode).context("its play mode is unknown")?;
        snapshot.teams = self.teams.clone();
        snapshot.score = self.score;
        snapshot.ball = Vec3::from_raw(self.ball.into());
        snapshot.fouls = self.fouls.iter().map(FoulRecord::foul).collect::<Result<_>>()?;
        let players = self.players.iter().map(|player| player.pose(&description.joints));
        snapshot.players = players.collect::<Result<_>>()?;
        if self.ends_changed {
            snapshot.swap_sides();
        }
        Ok(snapshot)
    }
}

impl FoulRecord {
    fn new(Foul { kind, player }: &Foul) -> Self {
        Self { kind: kind.name().to_owned(), side: player.side, unum: player.unum.get() }
    }

    fn foul(&self) -> Result<Foul> {
        Ok(Foul {
            kind: FoulKind::from_name(&self.kind).context("a foul's kind is unknown")?,
            player: player_id(self.side, self.unum)?,
        })
    }
}

impl PlayerRecord {
    fn new(player: &PlayerPose, debug_state: Option<DebugState>) -> Self {
        let joints = player.robot_type.robot().joints().iter();
        Self {
            side: player.id.side,
            unum: player.id.unum.get(),
            robot_type: player.robot_type.index(),
            position: compact(player.torso.origin().raw()),
            rotation: compact(player.torso.rotation().coords),
            angles: joints.map(|&joint| player.angles[joint].to_degrees().round() as i16).collect(),
            debug_state: debug_state.map(DebugRecord::new),
        }
    }

    fn pose(&self, joints: &[Joint]) -> Result<PlayerPose> {
        ensure!(self.angles.len() == joints.len(), "a robot does not have {} angles", joints.len());
        let mut angles = Joints::default();
        for (&joint, &degrees) in joints.iter().zip(&self.angles) {
            angles[joint] = f64::from(degrees).to_radians();
        }

        let rotation = UnitQuaternion::try_new(Quaternion::from(self.rotation), 0.5);
        Ok(PlayerPose::new(
            player_id(self.side, self.unum)?,
            RobotType::from_index(self.robot_type).context("a robot's type is unknown")?,
            Transform::new(
                Vec3::from_raw(self.position.into()),
                rotation.context("a robot's rotation is no unit quaternion")?,
            ),
            angles,
        ))
    }
}

impl DrawingRecord {
    fn new(&Drawing { at, shape, colour }: &Drawing) -> Self {
        let shape = match shape {
            Shape::Point => ShapeRecord::Point,
            Shape::Line { to } => ShapeRecord::Line { to: compact(to.raw()) },
            Shape::Circle { radius } => ShapeRecord::Circle { radius: rounded(radius, 3) },
            // Escaped, control characters could take a full team's frames past a chunk's limit.
            Shape::Text(text) => ShapeRecord::Text { text: text.replace(char::is_control, " ") },
        };
        Self { shape, at: compact(at.raw()), colour: colour.to_string() }
    }
}

impl DebugRecord {
    fn new(state: DebugState) -> Self {
        // Beliefs are no surer than a centimetre, and further digits would not pack.
        let coarse = |value| rounded(value, 2);
        let point = |point: Vec2<Field>| [point.x(), point.y()].map(coarse);
        let options = state.options.iter().map(|option| OptionRecord {
            label: option.label,
            target: point(option.target),
            value: rounded(option.value, 3),
            chosen: option.is_chosen,
        });
        Self {
            options: options.collect(),
            drawings: state.drawings.iter().map(DrawingRecord::new).collect(),
            pose: [state.pose.position.x(), state.pose.position.y(), state.pose.heading]
                .map(coarse),
            ball: point(state.ball),
            role: state.role,
            skill: state.skill,
            target: state.target.map(point),
            path: state.waypoints.into_iter().map(point).collect(),
        }
    }
}
