//! Snapshots into monitor frames, with the server's scene layout and the mesh names of RoboViz.

use std::f64::consts::FRAC_PI_2;
use std::fmt::Display;
use std::io::Write;

use nalgebra::{Isometry3, UnitQuaternion, Vector3, vector};
use rabona_kinematics::t1::link_index;
use rabona_kinematics::{Part, Robot};

use super::reader::NO_TEAM;
use crate::game::{Phase, PlayMode, PlayerId, Side};
use crate::league::League;
use crate::mujoco::wire::child_links;
use crate::pitch::Pitch;
use crate::scene_graph::{SceneGraph, SentTransforms};
use crate::sexp::{as_atom, put};
use crate::snapshot::{PlayerPose, Snapshot};

/// The time between two frames, in seconds.
const FRAME_SECONDS: f64 = 2.0 * crate::CYCLE;
/// As on the server, a full frame comes at least this often.
const FRAMES_PER_FULL_FRAME: u64 = 125;
/// What a full frame states besides the pitch's sizes. The spelling is the server's.
const SETTINGS: &str = "(FieldHeight 40)(BorderSize 0.1)(FreeKickDistance 0)(RuleGoalPauseTime 3)\
    (RuleHalfTime 300)(CorderAreaRadius 1)(PenaltySpotDistance 7.32)";
/// The server lists these last, and never enters them.
const PENALTY_MODES: &str =
    "penalty_kick_left penalty_kick_right penalty_shoot_left penalty_shoot_right";
const POST_RADIUS: f64 = 0.05;

/// Each link's mesh, and its scale along y: -1 mirrors a mesh of the left side.
#[rustfmt::skip]
const MESHES: [(&str, f64); 24] = [
    ("Trunk", 1.0), ("H1", 1.0), ("H2", 1.0),
    ("AL1", 1.0), ("AL2", 1.0), ("AL3", 1.0), ("left_hand_link", 1.0),
    ("AL1", -1.0), ("AL2", -1.0), ("AL3", -1.0), ("left_hand_link", -1.0),
    ("Waist", 1.0),
    ("Hip_Pitch_Left", 1.0), ("Hip_Roll", 1.0), ("Hip_Yaw", 1.0),
    ("Shank_Left", 1.0), ("Ankle_Cross_Left", 1.0), ("foot_link", 1.0),
    ("Hip_Pitch_Left", -1.0), ("Hip_Roll", 1.0), ("Hip_Yaw", 1.0),
    ("Shank_Left", -1.0), ("Ankle_Cross_Left", -1.0), ("foot_link", 1.0),
];

#[derive(Clone, Debug, Default)]
pub struct Writer {
    /// The robots and teams of the last full frame, or `None` if the next frame must be full.
    cast: Option<(Vec<PlayerId>, [String; 2])>,
    pub(crate) sent: SentTransforms,
    frames: u64,
}

impl Writer {
    pub fn request_full_frame(&mut self) {
        self.cast = None;
    }

    pub fn write(&mut self, snapshot: &Snapshot, out: &mut Vec<u8>) {
        let teams = Side::BOTH.map(|side| match snapshot.teams[side].as_str() {
            "" => NO_TEAM[side].to_owned(),
            name => as_atom(name),
        });
        let cast = Some((snapshot.players.iter().map(|player| player.id).collect(), teams.clone()));
        let is_full = self.cast != cast || self.frames.is_multiple_of(FRAMES_PER_FULL_FRAME);
        self.cast = cast;
        let now = snapshot.now.unwrap_or(self.frames as f64 * FRAME_SECONDS);
        self.frames += 1;
        put!(
            out,
            "((RSMP 1 0)((gt 1 0){now:.2})((sg 1 0){}",
            if is_full { "full" } else { "diff" }
        );
        moving(
            &mut SceneGraph::new(&mut self.sent, is_full, out),
            Isometry3::identity(),
            |graph| {
                ball(graph, snapshot);
                Side::BOTH.into_iter().for_each(|side| goal(graph, &snapshot.pitch, side));
                for player in &snapshot.players {
                    let label =
                        format_args!("DSC(agent {} {})", teams[player.id.side], player.id.unum);
                    graph.fixed(label, |graph| {
                        subtree(graph, player, Part::Torso, player.torso.raw())
                    });
                }
            },
        );
        out.push(b')');
        write_state(snapshot, is_full.then_some(&teams), out);
        if is_full {
            write_settings(&snapshot.pitch, out);
        }
        out.push(b')');
    }
}

fn play_modes() -> impl Iterator<Item = PlayMode> {
    PlayMode::all().filter(|mode| !matches!(mode, PlayMode::For(_, Phase::Pass)))
}

fn write_state(snapshot: &Snapshot, teams: Option<&[String; 2]>, out: &mut Vec<u8>) {
    let (half, [left, right]) = (1 + u8::from(snapshot.is_second_half), snapshot.score);
    put!(out, "((gs 1 0)(time {})(half {half})", snapshot.clock);
    put!(out, "(score_left {left})(score_right {right})");
    let mode = play_modes().position(|mode| mode == snapshot.mode);
    put!(out, "(play_mode {})", mode.unwrap_or(PlayMode::PlayOn.index()));
    if let Some([left, right]) = teams {
        put!(out, "(team_left {left})(team_right {right})");
    }
    for foul in &snapshot.fouls {
        put!(out, "(foul {} {} {})", foul.kind as u8, foul.player.side as u8 + 1, foul.player.unum);
    }
    out.push(b')');
}

fn write_settings(pitch: &Pitch, out: &mut Vec<u8>) {
    out.extend(b"((ge 1 0)");
    let [penalty_length, penalty_width] = League::of(Robot::T1).penalty_area.unwrap_or_default();
    for (name, metres) in [
        ("FieldLength", pitch.length),
        ("FieldWidth", pitch.width),
        // The server has these two the wrong way round, and RoboViz is used to that.
        ("GoalWidth", pitch.goal_depth),
        ("GoalDepth", pitch.goal_width),
        ("GoalHeight", pitch.goal_height),
        ("BallRadius", pitch.ball_radius),
        ("CenterCircleRadius", pitch.circle_radius),
        ("GoalieAreaLength", pitch.box_length),
        ("GoalieAreaWidth", pitch.box_width),
        ("PenaltyAreaLength", penalty_length),
        ("PenaltyAreaWidth", penalty_width),
    ] {
        put!(out, "({name} {metres})");
    }
    let modes: Vec<_> = play_modes().map(PlayMode::name).collect();
    put!(out, "{SETTINGS}(play_modes {} {PENALTY_MODES}))", modes.join(" "));
}

/// A node with a pose in its parent's frame.
fn moving<'a>(
    graph: &mut SceneGraph<'a>,
    pose: Isometry3<f64>,
    children: impl FnOnce(&mut SceneGraph<'a>),
) {
    graph.moving::<4>(" TRF", pose.to_homogeneous(), children);
}

fn shape(graph: &mut SceneGraph<'_>, model: impl Display, material: &str, [x, y, z]: [f64; 3]) {
    graph.fixed(
        format_args!("SMN (setVisible 1)(load {model})({material})(sSc {x} {y} {z})"),
        |_| {},
    );
}

fn ball(graph: &mut SceneGraph<'_>, snapshot: &Snapshot) {
    graph.fixed("DSC(ball)", |graph| {
        moving(graph, snapshot.ball.raw().into(), |graph| {
            shape(graph, "StdUnitSphere", "sMat ball", [snapshot.pitch.ball_radius; 3]);
        });
    });
}

/// The posts, the crossbar, and the nets.
fn goal(graph: &mut SceneGraph<'_>, pitch: &Pitch, side: Side) {
    let Pitch { goal_width: width, goal_height: height, goal_depth: depth, .. } = *pitch;
    let at = |behind: f64, y, z| vector![-side.attack_sign() * (pitch.length / 2.0 + behind), y, z];
    let mut bar = |centre: Vector3<f64>, roll: f64, length: f64| {
        moving(graph, Isometry3::new(centre, Vector3::x() * roll), |graph| {
            let size = [POST_RADIUS, POST_RADIUS, length];
            shape(graph, "StdUnitCylinder", "rgba 0.8 0.8 0.8 1", size);
        });
    };
    bar(at(0.0, 0.0, height), FRAC_PI_2, width);
    bar(at(0.0, width / 2.0, height / 2.0), 0.0, height);
    bar(at(0.0, -width / 2.0, height / 2.0), 0.0, height);
    let thickness = 2.0 * POST_RADIUS;
    for (centre, size) in [
        (at(depth / 2.0, 0.0, height), [depth, width, thickness]),
        (at(depth, 0.0, height / 2.0), [thickness, width, height]),
        (at(depth / 2.0, width / 2.0, height / 2.0), [depth, thickness, height]),
        (at(depth / 2.0, -width / 2.0, height / 2.0), [depth, thickness, height]),
    ] {
        moving(graph, centre.into(), |graph| shape(graph, "StdUnitBox", "rgba 1 1 1 0.2", size));
    }
}

/// A part with all that hangs on it.
fn subtree(graph: &mut SceneGraph<'_>, player: &PlayerPose, part: Part, pose: Isometry3<f64>) {
    let (mesh, scale) = MESHES[link_index(part).expect("the part is the T1's")];
    let jersey = ["sMat matLeft", "sMat matRight"][player.id.side];
    moving(graph, pose, |graph| {
        let material = if part == Part::Torso { jersey } else { "sMat gray" };
        shape(graph, format_args!("models/T1/{mesh}.STL"), material, [1.0, scale, 1.0]);
        for &(joint, link) in child_links(part) {
            let turn = UnitQuaternion::from_axis_angle(&link.axis, player.angles[joint]);
            let pose = Isometry3::from_parts(link.offset.into(), turn);
            subtree(graph, player, Part::After(joint), pose);
        }
    });
}
