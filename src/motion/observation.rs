//! A policy's inputs, which docs/formats.md defines. Stored policies depend on every number here,
//! so a term never changes: a new meaning gets a new name.
//!
//! While the right foot swings, everything is mirrored. A policy thus learns one step, for both feet.

use std::cell::LazyCell;
use std::f64::consts::PI;

use rabona_kinematics::frames::{Ground, Torso};
use rabona_kinematics::{BodySide, Joint, Joints, Vec2, Vec3};

use super::size::size;
use super::spec::{ActionKind, Observation, PolicySpec, Term};
use crate::soccer::World;

/// The way and the ball's position are capped to these lengths, in metres.
pub const FARTHEST_WAY: f64 = 2.5;
const FARTHEST_BALL: f64 = 1.5;
/// In m/s.
const FASTEST_BALL: f64 = 5.0;
/// The ball's path is observed after this many cycles, and after twice as many.
const BALL_PATH_CYCLES: usize = 20;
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
    /// The waist's target, in radians: how far to the left of the torso the legs face. `turn` is theirs.
    pub twist: f64,
    /// Where a keeper who may use its hands will meet the ball.
    pub reach: Option<Vec3<Torso>>,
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

/// Appends the inputs. `swinging` is the side that the policy takes for the left, and `phase` that of
/// its base motion.
pub fn observe(
    spec: &PolicySpec,
    (swinging, phase): (BodySide, f64),
    command: &PolicyCommand,
    joints: &JointState,
    world: &World,
    observation: &mut Observation,
) {
    // A base motion moves the legs, so its policy observes from the pelvis.
    let is_residual = spec.action() == ActionKind::Residual;
    let [twist, twisting] =
        [&joints.angles, &joints.speeds].map(|it| if is_residual { it[Joint::Waist] } else { 0.0 });
    let view = View::new(swinging, twist);
    let left = view.left;
    let ball = LazyCell::new(|| observe_ball(view, command, world));
    let opponent = LazyCell::new(|| observe_opponent(view, world));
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
            Term::Up => add(&view.planar(world.up().xy())),
            Term::Spin => {
                let spin = world.spin().capped(12.0);
                // A mirror reverses a rotation about x and z, and not one about y.
                let [roll, pitch] = view.planar(spin.xy()).map(|rate| left * rate);
                add(&[roll, pitch, left * (spin.z() + twisting)]);
            }
            Term::Velocity => {
                add(&view.planar(world.velocity().capped(6.0)));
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
                add([view.planar(way), view.planar(near.capped(CLOSE_UP))].as_flattened());
            }
            Term::Turn => add(&[left * command.turn.clamp(-1.5, 1.5)]),
            Term::Pace => add(&[command.pace]),
            Term::Amount => add(&[command.amount]),
            Term::Ball => {
                add([ball.position, ball.close_up].as_flattened());
                add(&[ball.height]);
            }
            Term::BallVelocity => add(&ball.velocity),
            Term::BallPath => add(observe_ball_path(view, world).as_flattened()),
            Term::Aim => add(&ball.aim),
            Term::Opponent => add(&opponent.position),
            Term::OpponentVelocity => add(&opponent.velocity),
            Term::OpponentLead => add(&[opponent.lead]),
            Term::OpponentDistance => add(&[opponent.distance]),
        }
    }
}

/// From the torso's axes to those that a policy observes in.
#[derive(Clone, Copy)]
struct View {
    /// -1 for a mirror image, and else 1.
    left: f64,
    twist: f64,
    sin_cos: (f64, f64),
}

impl View {
    fn new(swinging: BodySide, twist: f64) -> Self {
        Self { left: swinging.sign(), twist, sin_cos: twist.sin_cos() }
    }

    fn planar<Frame: Copy>(self, vector: Vec2<Frame>) -> [f64; 2] {
        let ((sin, cos), x, y) = (self.sin_cos, vector.x(), vector.y());
        [cos * x + sin * y, self.left * (cos * y - sin * x)]
    }
}

#[derive(Default)]
struct BallInputs {
    position: [f64; 2],
    close_up: [f64; 2],
    height: f64,
    velocity: [f64; 2],
    aim: [f64; 3],
}

fn observe_ball(view: View, command: &PolicyCommand, world: &World) -> BallInputs {
    let close_up = CLOSE_UP * size(world.robot_type().robot());
    let inputs = |position: Vec2<Ground>, height, velocity, aim| BallInputs {
        position: view.planar(position.capped(FARTHEST_BALL)),
        close_up: view.planar(position).map(|along| along.clamp(-close_up, close_up)),
        height,
        velocity: view.planar(velocity),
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
        None => (ball.height().clamp(0.0, 0.3), FASTEST_BALL),
    };
    let velocity = here.to_local(here.position + ball.velocity().xy()).capped(fastest);
    let (aim, left) = (aim - view.twist, view.left);
    let aim = [aim.cos(), left * aim.sin(), left * aim.clamp(-CLOSE_UP, CLOSE_UP)];
    inputs(here.to_local(ball.position()), height, velocity, aim)
}

/// Where the ball will be when a swing could meet it and a few steps later, and its velocity.
fn observe_ball_path(view: View, world: &World) -> [[f64; 2]; 3] {
    let (here, ball, size) = (world.pose(), world.ball(), size(world.robot_type().robot()));
    let (mut path, mut point) = (ball.path().skip(1), ball.position());
    let [soon, later] = [(); 2].map(|()| {
        point = path.by_ref().take(BALL_PATH_CYCLES).last().map_or(point, Vec3::xy);
        here.to_local(point)
    });
    [
        view.planar(soon).map(|along| along.clamp(-2.0 * CLOSE_UP * size, 2.0 * CLOSE_UP * size)),
        view.planar(later.capped(FARTHEST_BALL * size)),
        view.planar(world.to_local(ball.velocity().xy()).capped(FASTEST_BALL)),
    ]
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

fn observe_opponent(view: View, world: &World) -> OpponentInputs {
    let (here, ball) = (world.pose().position, world.ball().position());
    let Some(opponent) = world.nearest_opponent(ball) else { return OpponentInputs::default() };
    let position = world.to_local(opponent.position - here).capped(FARTHEST_BALL);
    OpponentInputs {
        position: view.planar(position),
        velocity: view.planar(world.to_local(opponent.velocity)),
        lead: (here.distance(ball) - opponent.position.distance(ball)).clamp(-CLOSE_UP, CLOSE_UP),
        distance: position.length().min(3.0 * CLOSE_UP),
    }
}
