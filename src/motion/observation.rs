//! A policy's inputs, which docs/formats.md defines. Stored policies depend on every number here,
//! so a term never changes: a new meaning gets a new name.
//!
//! While the right foot swings, everything is mirrored. A policy thus learns one step, for both feet.

use std::cell::LazyCell;
use std::f64::consts::PI;

use rabona_kinematics::frames::Ground;
use rabona_kinematics::{BodySide, Joints, Vec2, Vec3};

use super::size::size;
use super::spec::{Observation, PolicySpec, Term};
use crate::soccer::World;

/// The way and the ball's position are capped to these lengths, in metres.
pub const FARTHEST_WAY: f64 = 2.5;
const FARTHEST_BALL: f64 = 1.5;
/// Centimetres matter at the end of a way and at the ball, so both are also given clamped to
/// this distance, which the normaliser then scales up.
const CLOSE_UP: f64 = 0.3;
/// One of our gaits observes the way as far as it takes to stop from its pace: for this many seconds,
/// and then at this deceleration in m/s². Low paces then differ in more than one input.
const REACTION_SECONDS: f64 = 0.15;
const DECELERATION: f64 = 1.7;
/// The time until an interception is capped to this, in seconds.
const LATEST_INTERCEPTION: f64 = 1.5;

/// A policy's command.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PolicyCommand {
    /// Its direction is where to go now, and its length is the remaining distance.
    pub way: Vec2<Ground>,
    /// The turn to the wanted heading, in radians.
    pub turn: f64,
    /// The speed not to exceed, in m/s.
    pub pace: f64,
    /// A number whose meaning depends on the skill. For a kick it is the distance.
    pub amount: f64,
    /// The ball's wanted direction, relative to the heading. Without it, the ball's inputs are zero.
    pub aim: Option<f64>,
    /// If set, the ball is observed on the ground and at no more than this speed, in m/s. A policy
    /// that never saw it fly would otherwise fall before it can hand over.
    pub fastest_ball: Option<f64>,
    /// Whether the way is observed only as far as the stopping distance at `pace`.
    pub is_way_paced: bool,
    /// If set, the ball is observed as it will be at the end of the way, and not as it is.
    pub interception: Option<BallForecast>,
}

/// The ball's state, `seconds` from now.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BallForecast {
    pub seconds: f64,
    pub height: f64,
    pub velocity: Vec3<Ground>,
}

impl PolicyCommand {
    /// To stay where the robot is.
    pub fn stop(pace: f64) -> Self {
        Self { pace, ..Self::default() }
    }

    fn observed_way(&self) -> Vec2<Ground> {
        let stopping = self.pace * (REACTION_SECONDS + self.pace / (2.0 * DECELERATION));
        self.way.capped(if self.is_way_paced { stopping.min(FARTHEST_WAY) } else { FARTHEST_WAY })
    }
}

/// The joints as they will be when the next command takes effect.
#[derive(Clone, Copy, Debug, Default)]
pub struct JointState {
    pub angles: Joints<f64>,
    pub speeds: Joints<f64>,
    /// The targets that hold them as they are.
    pub targets: Joints<f64>,
}

/// `swinging` is the side that the policy takes for the left, and `phase` that of its base motion.
pub fn observe(
    spec: &PolicySpec,
    (swinging, phase): (BodySide, f64),
    command: &PolicyCommand,
    joints: &JointState,
    world: &World,
) -> Observation {
    let left = swinging.sign();
    let ball = LazyCell::new(|| observe_ball(left, command, world));
    let opponent = LazyCell::new(|| observe_opponent(left, world));
    let mut observation = Observation::new();
    for term in spec.terms() {
        let mut add = |values: &[f64]| observation.extend(values.iter().map(|&it| it as f32));
        let mut add_joints = |values: &Joints<f64>| {
            spec.joints().iter().for_each(|&joint| match swinging {
                BodySide::Left => add(&[values[joint]]),
                BodySide::Right => add(&[values[joint.mirrored()] * joint.mirror_sign()]),
            })
        };
        match term {
            Term::Angles => add_joints(&joints.angles),
            Term::Speeds => add_joints(&joints.speeds),
            Term::Targets => add_joints(&joints.targets),
            Term::Phase => add(&[phase, (PI * phase).sin()]),
            Term::Up => add(&[world.up().x(), left * world.up().y()]),
            Term::Spin => {
                let spin = world.spin().capped(12.0);
                add(&[left * spin.x(), spin.y(), left * spin.z()]);
            }
            Term::Velocity => {
                add(&planar(left, world.velocity().capped(6.0)));
                add(&[world.climb().clamp(-2.0, 2.0)]);
            }
            Term::Height => {
                let height = world.torso().origin().z() - world.robot_type().model().leg_length();
                add(&[height.clamp(-0.05, 0.2)]);
            }
            Term::Altitude => add(&[world.torso().origin().z().clamp(0.0, 1.0)]),
            Term::Uprightness => add(&[world.up().z()]),
            Term::Load => {
                // Impacts last a cycle and are huge, so a load saturates at about the robot's weight.
                let load = |side| world.load(side) / (world.load(side) + 25.0);
                add(&[load(swinging), load(swinging.opposite())]);
            }
            Term::Way => {
                let way = command.observed_way();
                let near = if command.is_way_paced { way } else { command.way };
                add([planar(left, way), planar(left, near.capped(CLOSE_UP))].as_flattened());
            }
            Term::Turn => add(&[left * command.turn.clamp(-1.5, 1.5)]),
            Term::Pace => add(&[command.pace]),
            Term::Amount => add(&[command.amount]),
            Term::Ball => {
                add([ball.position, ball.close_up].as_flattened());
                add(&[ball.height]);
            }
            Term::BallVelocity => add(&ball.velocity),
            Term::Aim => add(&ball.aim),
            Term::Opponent => add(&opponent.position),
            Term::OpponentVelocity => add(&opponent.velocity),
            Term::OpponentLead => add(&[opponent.lead]),
            Term::OpponentDistance => add(&[opponent.distance]),
        }
    }
    observation
}

/// `left` is -1 for a mirror image, and else 1.
fn planar(left: f64, vector: Vec2<Ground>) -> [f64; 2] {
    [vector.x(), left * vector.y()]
}

#[derive(Default)]
struct BallInputs {
    position: [f64; 2],
    close_up: [f64; 2],
    height: f64,
    velocity: [f64; 2],
    aim: [f64; 3],
}

fn observe_ball(left: f64, command: &PolicyCommand, world: &World) -> BallInputs {
    let close_up = CLOSE_UP * size(world.robot_type().robot());
    let inputs = |position: Vec2<Ground>, height, velocity, aim| BallInputs {
        position: planar(left, position.capped(FARTHEST_BALL)),
        close_up: planar(left, position).map(|along| along.clamp(-close_up, close_up)),
        height,
        velocity: planar(left, velocity),
        aim,
    };
    if let Some(BallForecast { seconds, height, velocity }) = command.interception {
        let arrival = [
            velocity.z().clamp(-6.0, 6.0),
            seconds.min(LATEST_INTERCEPTION),
            seconds.min(CLOSE_UP),
        ];
        return inputs(command.way, height.min(1.2), velocity.xy().capped(12.0), arrival);
    }
    let Some(aim) = command.aim else { return BallInputs::default() };
    let (here, ball) = (world.pose(), world.ball());
    let (height, fastest) = match command.fastest_ball {
        Some(speed) => (world.pitch().ball_radius, speed),
        None => (ball.height().clamp(0.0, 0.3), 5.0),
    };
    let velocity = here.to_local(here.position + ball.velocity().xy()).capped(fastest);
    let aim = [aim.cos(), left * aim.sin(), left * aim.clamp(-CLOSE_UP, CLOSE_UP)];
    inputs(here.to_local(ball.position()), height, velocity, aim)
}

/// Of the opponent who is nearest to the ball.
#[derive(Default)]
struct OpponentInputs {
    position: [f64; 2],
    velocity: [f64; 2],
    /// By how much it is nearer to the ball than we are.
    lead: f64,
    distance: f64,
}

fn observe_opponent(left: f64, world: &World) -> OpponentInputs {
    let (here, ball) = (world.pose().position, world.ball().position());
    let Some(opponent) = world.nearest_opponent(ball) else { return OpponentInputs::default() };
    let position = world.to_local(opponent.position - here).capped(FARTHEST_BALL);
    OpponentInputs {
        position: planar(left, position),
        velocity: planar(left, world.to_local(opponent.velocity)),
        lead: (here.distance(ball) - opponent.position.distance(ball)).clamp(-CLOSE_UP, CLOSE_UP),
        distance: position.length().min(3.0 * CLOSE_UP),
    }
}
