//! A policy's inputs, which docs/formats.md lists. Stored policies depend on every number here, so none may change without
//! a new version of the format.
//!
//! While the right foot swings, everything is mirrored. A policy thus learns one step, for both feet.

use arrayvec::ArrayVec;
use rabona_kinematics::frames::Ground;
use rabona_kinematics::{BodySide, Joint, Joints, Limb, Vec2, Vec3};

use crate::soccer::World;

pub const LAYOUT: &str = "phase:2 up:2 spin:3 velocity:3 height:1 load:2 angles:18 speeds:18 \
    way:4 turn:1 pace:1 amount:1 ball:5 ball_velocity:2 aim:3";
pub const OBSERVATIONS: usize = 66;
/// A duel's policy has these inputs after the others.
const OPPONENT_LAYOUT: &str = "opponent:2 opponent_velocity:2 opponent_lead:1 opponent_distance:1";
pub const DUEL_OBSERVATIONS: usize = OBSERVATIONS + 6;

pub type Observation = ArrayVec<f32, DUEL_OBSERVATIONS>;

/// The layout with so many inputs, if there is one.
pub fn layout(inputs: usize) -> Option<String> {
    match inputs {
        OBSERVATIONS => Some(LAYOUT.to_owned()),
        DUEL_OBSERVATIONS => Some(format!("{LAYOUT} {OPPONENT_LAYOUT}")),
        _ => None,
    }
}

/// The way and the ball's position are capped to these lengths, in metres.
pub const FARTHEST_WAY: f64 = 2.5;
const FARTHEST_BALL: f64 = 1.5;
/// Centimetres matter at the end of a way and at the ball, so both are also given clamped to
/// this distance, which the normaliser then scales up.
const CLOSE_UP: f64 = 0.3;
/// A direct gait observes the way as far as it takes to stop from its pace: for this many seconds,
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
    /// Whether the opponent nearest to the ball is observed too.
    pub sees_opponent: bool,
}

/// The ball's state so many seconds from now.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BallForecast {
    pub seconds: f64,
    pub height: f64,
    pub velocity: Vec3<Ground>,
}

impl PolicyCommand {
    fn observed_way(&self) -> Vec2<Ground> {
        let stopping = self.pace * (REACTION_SECONDS + self.pace / (2.0 * DECELERATION));
        self.way.capped(if self.is_way_paced { stopping.min(FARTHEST_WAY) } else { FARTHEST_WAY })
    }
}

/// The joints as they will be when the next command takes effect.
#[derive(Clone, Copy, Debug)]
pub struct Limbs<'a> {
    pub angles: &'a Joints<f64>,
    pub speeds: &'a Joints<f64>,
}

/// The joints that a policy moves, with the swinging side as the left.
pub fn moved_joints() -> impl Iterator<Item = Joint> {
    BodySide::BOTH.into_iter().flat_map(|side| {
        rabona_kinematics::nao::limb_joints(Limb::Leg(side))
            .iter()
            .chain(&rabona_kinematics::nao::limb_joints(Limb::Arm(side))[..2])
            .copied()
    })
}

pub fn observe(
    swinging: BodySide,
    phase: f64,
    command: &PolicyCommand,
    limbs: Limbs<'_>,
    world: &World,
) -> Observation {
    let left = swinging.sign();
    let mut values = ArrayVec::<f64, OBSERVATIONS>::new();
    let planar = |vector: Vec2<Ground>| [vector.x(), left * vector.y()];

    let (up, spin) = (world.up(), world.spin().capped(12.0));
    values.extend([phase, (std::f64::consts::PI * phase).sin()]);
    values.extend([up.x(), left * up.y(), left * spin.x(), spin.y(), left * spin.z()]);
    values.extend(planar(world.velocity().capped(6.0)));
    let height = world.torso().origin().z() - world.robot_type().model().leg_length();
    values.extend([world.climb().clamp(-2.0, 2.0), height.clamp(-0.05, 0.2)]);
    // Impacts last a cycle and are huge, so a load saturates at about the robot's weight.
    let load = |side| world.load(side) / (world.load(side) + 25.0);
    values.extend([load(swinging), load(swinging.opposite())]);
    for joints in [limbs.angles, limbs.speeds] {
        let joints = if swinging == BodySide::Left { *joints } else { joints.mirrored() };
        values.extend(moved_joints().map(|joint| joints[joint]));
    }

    let way = command.observed_way();
    let near = if command.is_way_paced { way } else { command.way };
    values.extend(planar(way));
    values.extend(planar(near.capped(CLOSE_UP)));
    values.extend([left * command.turn.clamp(-1.5, 1.5), command.pace, command.amount]);
    if let Some(BallForecast { seconds, height, velocity }) = command.interception {
        values.extend(planar(command.way.capped(FARTHEST_BALL)));
        values.extend(planar(command.way).map(|along| along.clamp(-CLOSE_UP, CLOSE_UP)));
        values.push(height.min(1.2));
        values.extend(planar(velocity.xy().capped(12.0)));
        values.push(velocity.z().clamp(-6.0, 6.0));
        values.extend([seconds.min(LATEST_INTERCEPTION), seconds.min(CLOSE_UP)]);
    } else if let Some(aim) = command.aim {
        let (here, ball) = (world.pose(), world.ball());
        let position = here.to_local(ball.position());
        let velocity = here.to_local(here.position + ball.velocity().xy());
        values.extend(planar(position.capped(FARTHEST_BALL)));
        values.extend(planar(position).map(|along| along.clamp(-CLOSE_UP, CLOSE_UP)));
        let (height, fastest) = match command.fastest_ball {
            Some(speed) => (world.pitch().ball_radius, speed),
            None => (ball.height().clamp(0.0, 0.3), 5.0),
        };
        values.push(height);
        values.extend(planar(velocity.capped(fastest)));
        values.extend([aim.cos(), left * aim.sin(), left * aim.clamp(-CLOSE_UP, CLOSE_UP)]);
    }
    let mut observation = Observation::from([0.0; DUEL_OBSERVATIONS]);
    observation.iter_mut().zip(&values).for_each(|(input, &value)| *input = value as f32);
    match command.sees_opponent {
        true => observation[OBSERVATIONS..].copy_from_slice(&observe_opponent(left, world)),
        false => observation.truncate(OBSERVATIONS),
    }
    observation
}

/// Its position and velocity, by how much it is nearer to the ball than we are, and its distance from us.
fn observe_opponent(left: f64, world: &World) -> [f32; DUEL_OBSERVATIONS - OBSERVATIONS] {
    let (here, ball) = (world.pose().position, world.ball().position());
    let Some(opponent) = world.nearest_opponent(ball) else { return Default::default() };
    let position = world.to_local(opponent.position - here).capped(FARTHEST_BALL);
    let velocity = world.to_local(opponent.velocity);
    let lead = (here.distance(ball) - opponent.position.distance(ball)).clamp(-CLOSE_UP, CLOSE_UP);
    let [x, y, speed_x, speed_y] = [position.x(), position.y(), velocity.x(), velocity.y()];
    [x, left * y, speed_x, left * speed_y, lead, position.length().min(3.0 * CLOSE_UP)]
        .map(|value| value as f32)
}
