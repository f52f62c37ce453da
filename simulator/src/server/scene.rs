//! Monitor frames: the game's state, and a scene graph with the server's layout and mesh names.

use std::io::Write;

use nalgebra::{Isometry3, Matrix4};
use rabona_kinematics::{BodySide, Joint, Limb, Part};
use rabona_protocol::wire::{FROM_SERVER_AXES, joints_in_scene_order, push_fixed};
use rabona_protocol::{PlayMode, Side};

use crate::Twin;
use crate::stage::Robot;

const CONSTANTS: &str = "(FieldLength 30)(FieldWidth 20)(FieldHeight 40)(GoalWidth 2.1)(GoalDepth 0.6)\
    (GoalHeight 0.8)(BorderSize 0)(FreeKickDistance 2)(WaitBeforeKickOff 30)(AgentRadius 0.4)\
    (BallRadius 0.042)(BallMass 0.026)(RuleGoalPauseTime 3)(RuleKickInPauseTime 1)(RuleHalfTime 300)\
    (PassModeMinOppBallDist 1)(PassModeDuration 4)";
const IDENTITY: &str = "(SLT 1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1)";
/// The meshes of torso and head are modelled with y up.
const STAND_UP: &str = "(SLT -1 0 0 0 0 0 1 0 0 1 0 0 0 0 0 1)";
/// A transform is sent again once one of its entries has changed by more.
const NOTICEABLE: f64 = 0.005;

/// Appends formatted text. Writing to memory cannot fail.
macro_rules! put {
    ($out:expr, $($format:tt)*) => {{ let _ = write!($out, $($format)*); }};
}
pub(super) use put;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    Full,
    Changes,
}

/// What one monitor has been shown.
#[derive(Debug, Default)]
pub struct Scene {
    facts: [String; 6],
    transforms: Vec<Matrix4<f64>>,
}

impl Scene {
    pub fn write(&mut self, twin: &Twin, detail: Detail, fouls: &[u8], out: &mut Vec<u8>) {
        if detail == Detail::Full {
            *self = Self::default();
        }
        out.push(b'(');
        self.write_state(twin, detail, out);
        out.extend(fouls);
        out.extend(if detail == Detail::Full { b")(RSG 0 1)(" } else { b")(RDS 0 1)(" });
        let mut tree =
            Tree { shown: &mut self.transforms, next: 0, is_full: detail == Detail::Full, out };
        tree.moving(twin.stage.ball().pose(Part::Torso), |tree| {
            tree.mesh("soccerball", 0.042, "soccerball_rcs-soccerball.png")
        });
        for (robot, figure) in twin.stage.robots.iter().zip(&twin.stage.figures) {
            tree.fixed(IDENTITY, |tree| {
                let joints = joints_in_scene_order()
                    .filter(|&joint| robot.robot_type.model().link(joint).is_some());
                for part in [Part::Torso].into_iter().chain(joints.map(Part::After)) {
                    tree.moving(figure.pose(part), |tree| tree.part(robot, part));
                }
            });
        }
        out.push(b')');
    }

    fn write_state(&mut self, twin: &Twin, detail: Detail, out: &mut Vec<u8>) {
        let game = &twin.stage.game;
        if detail == Detail::Full {
            put!(
                out,
                "{CONSTANTS}(play_modes {})",
                PlayMode::all().map(PlayMode::name).collect::<Vec<_>>().join(" ")
            );
        }
        put!(out, "(time {})", game.clock);
        let team = |side: Side| {
            twin.stage.teams[side].map_or(String::new(), |name| format!("(team_{side} {name})"))
        };
        let score = |side: Side| format!("(score_{side} {})", game.score[side]);
        let half = format!("(half {})", 1 + u8::from(game.is_second_half));
        let mode = format!("(play_mode {})", game.mode.index());
        let facts = [
            team(Side::Left),
            team(Side::Right),
            half,
            score(Side::Left),
            score(Side::Right),
            mode,
        ];
        for (fact, shown) in facts.into_iter().zip(&mut self.facts) {
            if fact != *shown {
                out.extend(fact.as_bytes());
                *shown = fact;
            }
        }
        for side in Side::BOTH {
            let seconds = twin.referee.seconds_banned(side, game.clock);
            if seconds > 0.0 {
                put!(out, "(pass_mode_score_wait_{side} {seconds:.2})");
            }
        }
    }
}

/// Writes nodes. Both kinds of frame have the same nodes, but only a full one describes them.
struct Tree<'a> {
    shown: &'a mut Vec<Matrix4<f64>>,
    next: usize,
    is_full: bool,
    out: &'a mut Vec<u8>,
}

impl Tree<'_> {
    fn moving(&mut self, pose: Isometry3<f64>, children: impl FnOnce(&mut Self)) {
        let matrix = pose.to_homogeneous() * FROM_SERVER_AXES.to_homogeneous();
        self.out.extend(if self.is_full { &b"(nd TRF"[..] } else { b"(nd" });
        if self.is_full {
            self.shown.push(matrix);
        }
        if self.is_full || (self.shown[self.next] - matrix).amax() > NOTICEABLE {
            self.shown[self.next] = matrix;
            self.out.extend(b" (SLT");
            for &entry in &matrix {
                self.out.push(b' ');
                push_fixed::<5>(self.out, entry);
            }
            self.out.push(b')');
        }
        self.next += 1;
        children(self);
        self.out.push(b')');
    }

    fn fixed(&mut self, transform: &str, children: impl FnOnce(&mut Self)) {
        self.out.extend(b"(nd");
        if self.is_full {
            put!(self.out, " TRF {transform}");
        }
        children(self);
        self.out.push(b')');
    }

    fn mesh(&mut self, model: &str, scale: f64, materials: &str) {
        self.out.extend(b"(nd StaticMesh");
        if self.is_full {
            put!(
                self.out,
                " (setVisible 1) (load models/{model}.obj) (sSc {scale} {scale} {scale})(resetMaterials {materials})"
            );
        }
        self.out.push(b')');
    }

    fn part(&mut self, robot: &Robot, part: Part) {
        let jersey = robot.player.map_or("matTeam", |player| ["matLeft", "matRight"][player.side]);
        let build = robot.robot_type;
        let Part::After(joint) = part else {
            let number = robot.player.map_or(String::new(), |player| player.unum.to_string());
            let materials = format!("matNum{number} {jersey} naowhite");
            return self
                .fixed(STAND_UP, |tree| tree.mesh(&format!("naobody{build}"), 0.1, &materials));
        };
        let (name, scale, is_by_type, materials) = match joint.on(BodySide::Left) {
            Joint::HeadPitch => {
                return self.fixed(STAND_UP, |tree| {
                    tree.mesh("naohead", 0.1, "matTeam naoblack naogreynaowhite")
                });
            }
            Joint::LeftShoulderYaw => ("upperarm", 0.07, true, "naoblack naowhite"),
            Joint::LeftElbow => ("lowerarm", 0.05, false, "naowhite"),
            Joint::LeftHipPitch => ("thigh", 0.07, false, "naowhite"),
            Joint::LeftKnee => ("shank", 0.08, true, "naoblack naowhite"),
            Joint::LeftAnkleRoll => ("foot", 0.08, false, "naowhite"),
            _ => return,
        };
        if !self.is_full {
            return self.mesh("", scale, "");
        }
        let side = if matches!(joint.limb(), Limb::Arm(BodySide::Left) | Limb::Leg(BodySide::Left))
        {
            'l'
        } else {
            'r'
        };
        let build = if is_by_type { build.to_string() } else { String::new() };
        self.mesh(&format!("{side}{name}{build}"), scale, &format!("{jersey} {materials}"));
    }
}
