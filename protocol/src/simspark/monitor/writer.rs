//! Snapshots into monitor frames, with rcssserver3d's scene layout and mesh names.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::Write;

use nalgebra::Isometry3;
use rabona_kinematics::{BodySide, Joint, Part, RobotType};

use crate::game::{PlayMode, PlayerId, Side};
use crate::pitch::Pitch;
use crate::scene_graph::{SceneGraph, SentTransforms};
use crate::sexp::{as_atom, put};
use crate::simspark::wire::{FROM_SERVER_AXES, joints_in_scene_order};
use crate::snapshot::{PlayerPose, Snapshot};

/// The settings that a full frame states besides the pitch's sizes.
const SETTINGS: &str = "(FieldHeight 40)(BorderSize 0)(WaitBeforeKickOff 30)(AgentRadius 0.4)\
    (BallMass 0.026)(RuleGoalPauseTime 3)(RuleKickInPauseTime 1)(RuleHalfTime 300)\
    (PassModeMinOppBallDist 1)(PassModeDuration 4)";
/// Where the ball is among rcssserver3d's top-level nodes, with the robots after it. The fat proxy
/// finds both by this position, so empty nodes stand in for the server's lights, walls and lines.
const BALL_INDEX: usize = 35;
const IDENTITY: &str = "TRF (SLT 1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1)";
/// The meshes of torso and head are modelled with y up.
const Y_UP_TO_Z_UP: &str = "TRF (SLT -1 0 0 0 0 0 1 0 0 1 0 0 0 0 0 1)";
/// A goal's mesh is this much larger than its opening, in metres, to take in the bars.
const GOAL_BARS: f64 = 0.08;
const GOAL_NET: &str = "grey_naogoalnet.png";

#[derive(Clone, Debug, Default)]
pub struct Writer {
    /// The robots of the last full frame, or `None` if the next frame must be full.
    robots: Option<Vec<(PlayerId, RobotType)>>,
    has_changed_ends: bool,
    /// The side that each robot's jersey shows, by its team's starting side and its number. As on
    /// the server, that is the side on which it first appeared.
    jerseys: BTreeMap<PlayerId, Side>,
    /// The entries of the game state that are sent only when they change.
    sent_state: [String; 6],
    pub(crate) sent: SentTransforms,
    fouls_sent: u64,
}

impl Writer {
    /// Makes the next frame a full one.
    pub fn request_full_frame(&mut self) {
        self.robots = None;
    }

    /// Appends one frame, without a length prefix or line break.
    pub fn write(&mut self, snapshot: &Snapshot, out: &mut Vec<u8>) {
        let robots = snapshot.players.iter().map(|player| (player.id, player.robot_type));
        let robots = Some(robots.collect());
        let has_changed_ends = snapshot.has_changed_ends;
        let is_full = self.robots != robots || self.has_changed_ends != has_changed_ends;
        let starter = |id: PlayerId| PlayerId { side: snapshot.starting_side(id.side), ..id };
        out.push(b'(');
        if is_full {
            let jerseys = snapshot.players.iter().map(|&PlayerPose { id, .. }| {
                (starter(id), self.jerseys.get(&starter(id)).copied().unwrap_or(id.side))
            });
            self.jerseys = jerseys.collect();
            (self.robots, self.has_changed_ends) = (robots, has_changed_ends);
            self.sent_state = Default::default();
            write_settings(&snapshot.pitch, out);
        }
        self.write_state(snapshot, out);
        out.extend(if is_full { b")(RSG 0 1)(" } else { b")(RDS 0 1)(" });
        let graph = &mut SceneGraph::new(&mut self.sent, is_full, out);
        for side in Side::BOTH {
            goal(graph, &snapshot.pitch, side);
        }
        for _ in Side::BOTH.len()..BALL_INDEX {
            graph.fixed(IDENTITY, |_| {});
        }
        moving(graph, snapshot.ball.raw().into(), |graph| {
            let scale = [snapshot.pitch.ball_radius; 3];
            mesh(graph, "soccerball", scale, &["soccerball_rcs-soccerball.png"]);
        });
        for player in &snapshot.players {
            robot(graph, player, self.jerseys[&starter(player.id)]);
        }
        out.push(b')');
    }

    fn write_state(&mut self, snapshot: &Snapshot, out: &mut Vec<u8>) {
        put!(out, "(time {})", snapshot.clock);
        let team = |side: Side| match snapshot.teams[side].as_str() {
            "" => String::new(),
            name => format!("(team_{side} {})", as_atom(name)),
        };
        let score = |side: Side| format!("(score_{side} {})", snapshot.score[side]);
        let entries = [
            team(Side::Left),
            team(Side::Right),
            format!("(half {})", 1 + u8::from(snapshot.is_second_half)),
            score(Side::Left),
            score(Side::Right),
            format!("(play_mode {})", snapshot.mode.index()),
        ];
        for (entry, sent) in entries.into_iter().zip(&mut self.sent_state) {
            if entry != *sent {
                out.extend(entry.as_bytes());
                *sent = entry;
            }
        }
        for side in Side::BOTH.into_iter().filter(|&side| snapshot.scoring_ban[side] > 0.0) {
            put!(out, "(pass_mode_score_wait_{side} {:.2})", snapshot.scoring_ban[side]);
        }
        for foul in &snapshot.fouls {
            self.fouls_sent += 1;
            let (kind, team) = (foul.kind as u8, foul.player.side as u8 + 1);
            put!(out, "(foul {} {kind} {team} {})", self.fouls_sent, foul.player.unum);
        }
    }
}

fn write_settings(pitch: &Pitch, out: &mut Vec<u8>) {
    for (name, metres) in [
        ("FieldLength", pitch.length),
        ("FieldWidth", pitch.width),
        ("GoalWidth", pitch.goal_width),
        ("GoalDepth", pitch.goal_depth),
        ("GoalHeight", pitch.goal_height),
        ("FreeKickDistance", pitch.circle_radius),
        ("BallRadius", pitch.ball_radius),
    ] {
        put!(out, "({name} {metres})");
    }
    let modes: Vec<_> = PlayMode::all().map(PlayMode::name).collect();
    put!(out, "{SETTINGS}(play_modes {})", modes.join(" "));
}

fn moving<'a>(
    graph: &mut SceneGraph<'a>,
    pose: Isometry3<f64>,
    children: impl FnOnce(&mut SceneGraph<'a>),
) {
    let matrix = pose.to_homogeneous() * FROM_SERVER_AXES.to_homogeneous();
    graph.moving::<5>(if graph.is_full { " TRF " } else { " " }, matrix, children);
}

fn mesh(graph: &mut SceneGraph<'_>, model: impl Display, [x, y, z]: [f64; 3], materials: &[&str]) {
    graph.out.extend(b"(nd StaticMesh");
    if graph.is_full {
        // Without this, monitors draw a goal's net as a solid wall.
        let transparent = if materials.contains(&GOAL_NET) { " (setTransparent)" } else { "" };
        put!(graph.out, " (setVisible 1){transparent} (load models/{model}.obj)");
        put!(graph.out, " (sSc {x} {y} {z})(resetMaterials {})", materials.join(" "));
    }
    graph.out.push(b')');
}

/// The mesh has x along the goal line, y up and z towards the pitch.
fn goal(graph: &mut SceneGraph<'_>, pitch: &Pitch, side: Side) {
    let sign = side.attack_sign();
    let x = -sign * pitch.length / 2.0;
    let transform = format_args!("TRF (SLT 0 {sign} 0 0 0 0 1 0 {sign} 0 0 0 {x} 0 0 1)");
    let size = [pitch.goal_width, pitch.goal_height, pitch.goal_depth];
    graph.fixed(transform, |graph| {
        let materials = [GOAL_NET, "white", ["yellow", "sky-blue"][side]];
        mesh(graph, format_args!("{side}goal"), size.map(|size| size + GOAL_BARS), &materials);
    });
}

fn robot(graph: &mut SceneGraph<'_>, player: &PlayerPose, jersey: Side) {
    let model = player.robot_type.model();
    let skeleton = model.skeleton(&player.angles);
    let joints = joints_in_scene_order().filter(|&joint| model.link(joint).is_some());
    graph.fixed(IDENTITY, |graph| {
        for part in [Part::Torso].into_iter().chain(joints.map(Part::After)) {
            let pose = player.torso.raw() * skeleton.pose(part).raw();
            moving(graph, pose, |graph| part_mesh(graph, player, jersey, part));
        }
    });
}

fn part_mesh(graph: &mut SceneGraph<'_>, player: &PlayerPose, jersey: Side, part: Part) {
    let (jersey, robot_type) = (["matLeft", "matRight"][jersey], player.robot_type);
    let Part::After(joint) = part else {
        let materials = [&format!("matNum{}", player.id.unum), jersey, "naowhite"];
        return graph.fixed(Y_UP_TO_Z_UP, |graph| {
            mesh(graph, format_args!("naobody{robot_type}"), [0.1; 3], &materials);
        });
    };
    let is_left = joint.side() == Some(BodySide::Left);
    let side = if is_left { 'l' } else { 'r' };
    let has_toes = robot_type.model().link(Joint::LeftToe).is_some();
    let (model, scale) = match joint.on(BodySide::Left) {
        Joint::HeadPitch => {
            return graph.fixed(Y_UP_TO_Z_UP, |graph| {
                mesh(graph, "naohead", [0.1; 3], &[jersey, "naoblack", "naogrey", "naowhite"]);
            });
        }
        Joint::LeftShoulderYaw => (format_args!("{side}upperarm{robot_type}"), [0.07; 3]),
        Joint::LeftElbow => (format_args!("{side}lowerarm"), [0.05; 3]),
        Joint::LeftHipPitch => (format_args!("{side}thigh"), [0.07; 3]),
        Joint::LeftKnee => (format_args!("{side}shank{robot_type}"), [0.08; 3]),
        Joint::LeftAnkleRoll if has_toes => (format_args!("{side}foot"), [0.08, 0.062, 0.08]),
        Joint::LeftAnkleRoll => (format_args!("{side}foot"), [0.08; 3]),
        Joint::LeftToe => (format_args!("{side}foot"), [0.08, 0.023, 0.04]),
        _ => return,
    };
    mesh(graph, model, scale, &[jersey, "naowhite"]);
}
