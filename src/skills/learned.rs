//! Chooses among the learned skills. They share one rhythm, and hand over between two steps.

use std::f64::consts::PI;

use rabona_kinematics::{BodySide, Joints, wrap_angle};

use super::locomotion::{LocomotionTarget, SPRINTING_PACE, WALKING_PACE, led_slowly};
use super::policy_runner::{Base, PolicyRunner};
use super::{Activity, Order, Skills, dribble};
use crate::motion::{DRIBBLE, Gait, KICK, PolicyCommand, SPRINT, Swing, WALK};
use crate::world::World;

/// The dribble knows only one pace, so the walk has the ball where a way allows less. In m/s.
const DRIBBLING_PACE: f64 = 0.9;
/// A keyframe kick is tuned to follow the IK gait, which so takes over here.
const KEYFRAME_RANGE: f64 = 1.2;
const WALK_UP_RANGE: f64 = 0.8;
/// The sprint takes over within the first of each pair, and gives up past the second: the way's length
/// in metres, the pace that it allows in m/s, and its radians from the heading.
const SPRINTING_WAYS: [f64; 2] = [3.0, 1.5];
const SPRINTING_PACES: [f64; 2] = [2.3, 2.05];
const SPRINTING_BEARINGS: [f64; 2] = [0.45, 1.1];
/// A sprint that is this much faster than its pace is told to stop, in m/s.
const SPEEDING: f64 = 0.5;
/// The walk is not given a robot that is faster, and the sprint none that drifts faster, in m/s.
const HANDOVER_SPEED: f64 = 1.4;
const HANDOVER_DRIFT: f64 = 0.5;
const HANDOVER_TILT: f64 = 0.22;
/// Past this speed in m/s, a sprint steers by no more than the first angle, and for a way beyond the
/// second it brakes first. In radians.
const RACING_SPEED: f64 = 1.8;
const RACING_BEARINGS: [f64; 2] = [0.32, 1.0];
/// A robot can stand still after so many steps below this speed in m/s, and this tilt in radians.
const CALM_STEPS: u32 = 2;
const CALM_SPEED: f64 = 0.25;
const CALM_TILT: f64 = 0.15;

impl Skills {
    /// Hands over between the IK gait and the policies.
    pub(super) fn choose_gait(
        &mut self,
        course: Option<LocomotionTarget>,
        world: &World,
        angles: &Joints<f64>,
    ) {
        let wanted = self.wanted_policy(course, world);
        let stepping =
            |name, stepper| Activity::Learned(PolicyRunner::new(name, Base::Steps(stepper)));
        let is_handing_over = self.runner().is_some_and(|runner| runner.handover().is_some());
        // With none wanted, a learned gait still has to bring the robot to rest.
        let next = wanted.or_else(|| is_handing_over.then(|| self.gait_policy(None, world))?);
        match &mut self.activity {
            Activity::Walking(gait) if let Some(name) = wanted => {
                self.activity = stepping(name, gait.stepper())
            }
            Activity::Learned(runner) if let Some(stepper) = runner.handover() => {
                let is_calm =
                    world.velocity().length() < CALM_SPEED && world.up().z() > CALM_TILT.cos();
                runner.calm_steps =
                    if wanted.is_none() && is_calm { runner.calm_steps + 1 } else { 0 };
                match next.filter(|_| runner.calm_steps < CALM_STEPS) {
                    Some(name) if name == runner.name => {}
                    Some(name) => self.activity = stepping(name, stepper),
                    None => self.activity = Activity::Walking(Gait::new(self.model, *angles)),
                }
            }
            _ => {}
        }
    }

    /// Begins the learned kick, which is then the end of the order.
    pub(super) fn swing(
        &mut self,
        foot: BodySide,
        distance: f64,
        direction: f64,
        angles: &Joints<f64>,
    ) {
        let Some(motion) = self.repertoire.policies.get(KICK).and_then(|kick| kick.motion.clone())
        else {
            return;
        };
        let base =
            Base::Kick { swing: Swing::new(self.model, motion, foot, angles), distance, direction };
        (self.order, self.activity) =
            (Order::Stand, Activity::Learned(PolicyRunner::new(KICK, base)));
    }

    /// The policy for the order, or none for the IK gait.
    fn wanted_policy(
        &self,
        course: Option<LocomotionTarget>,
        world: &World,
    ) -> Option<&'static str> {
        let to_ball = world.pose().position.distance(world.ball().position());
        let is_dribbling = self.runner().is_some_and(|runner| runner.name == DRIBBLE);
        let is_ik_stepping =
            matches!(&self.activity, Activity::Walking(gait) if gait.is_stepping());
        match self.order {
            Order::Perform { name, .. } if name != KICK && self.has_learned(name) => Some(name),
            Order::Kick { kick, .. } if !kick.is_learned() && to_ball < KEYFRAME_RANGE => None,
            Order::Dribble { direction }
                if self.has_learned(DRIBBLE)
                    && dribble::is_in_reach(world, direction, is_dribbling)
                    && course.is_some_and(|course| course.is_open(0.0, DRIBBLING_PACE, PI)) =>
            {
                Some(DRIBBLE)
            }
            // A robot that stands and is pushed steps, and a learned gait does that better.
            _ if course.is_some() || is_ik_stepping => self.gait_policy(course, world),
            _ => None,
        }
    }

    /// The walk or the sprint. A type that has only one of them uses it for both.
    fn gait_policy(&self, course: Option<LocomotionTarget>, world: &World) -> Option<&'static str> {
        let (velocity, is_steady) = (world.velocity(), world.up().z() > HANDOVER_TILT.cos());
        // The walk does the turning, so that the two only meet in a narrow range of states.
        let sprints = match self.runner() {
            Some(runner) if runner.name != WALK => {
                is_open(course, true)
                    || velocity.length() > HANDOVER_SPEED
                    || runner.name == SPRINT && !is_steady
            }
            _ => {
                is_open(course, false)
                    && is_steady
                    && velocity.x() > -CALM_SPEED
                    && velocity.y().abs() < HANDOVER_DRIFT
            }
        };
        let names = if sprints { [SPRINT, WALK] } else { [WALK, SPRINT] };
        names.into_iter().find(|name| self.has_learned(name))
    }

    /// What the order asks of the policy that plays.
    pub(super) fn command(
        &self,
        runner: &PolicyRunner,
        course: Option<LocomotionTarget>,
        world: &World,
    ) -> PolicyCommand {
        let is_sprint =
            runner.name == SPRINT && !matches!(course, Some(LocomotionTarget::Velocity { .. }));
        let pace = if is_sprint { SPRINTING_PACE } else { WALKING_PACE };
        let rest = PolicyCommand { pace, ..PolicyCommand::default() };
        let arrived = self
            .route
            .filter(|_| self.has_arrived)
            .map(|route| LocomotionTarget::Along { route, pace });
        let command = course.or(arrived).map_or(rest, |course| course.command(pace));
        let is_near_end = command.way.length() < WALK_UP_RANGE;
        let command = if runner.name == DRIBBLE { command } else { led_slowly(command) };
        let speed = world.velocity().length();
        let command = match is_sprint && self.has_learned(WALK) {
            true if speed > command.pace + SPEEDING => PolicyCommand { pace: command.pace, ..rest },
            true if speed > HANDOVER_SPEED && !is_open(course, true) => {
                PolicyCommand { pace: WALKING_PACE, ..rest }
            }
            _ if runner.name == SPRINT && speed > RACING_SPEED => within_grip(command),
            _ => command,
        };
        let aim = |direction: f64| wrap_angle(direction - world.pose().heading);
        match (&runner.base, &self.order) {
            (&Base::Kick { distance, direction, .. }, _) => {
                PolicyCommand { aim: Some(aim(direction)), amount: distance, ..rest }
            }
            (_, &Order::Dribble { direction }) if runner.name == DRIBBLE => {
                PolicyCommand { aim: Some(aim(direction)), pace: SPRINTING_PACE, ..command }
            }
            (_, &Order::Perform { name, goal }) if runner.name == name => {
                PolicyCommand { aim: goal.ball_direction.map(aim), amount: goal.amount, ..command }
            }
            // A policy that finishes its step under a new order would fall if told nothing of its own.
            _ if ![WALK, SPRINT].contains(&runner.name) => runner.command,
            // The last steps must not touch the ball, so the walk is told of it.
            (_, &Order::Kick { kick, direction })
                if kick.is_learned() && runner.name == WALK && is_near_end =>
            {
                PolicyCommand { aim: Some(aim(direction)), ..command }
            }
            _ if course.is_some() && self.wanted_policy(course, world).is_none() => rest,
            _ => command,
        }
    }
}

/// Whether a course is one for the sprint.
fn is_open(course: Option<LocomotionTarget>, is_sprinting: bool) -> bool {
    let [length, pace, angle] = [SPRINTING_WAYS, SPRINTING_PACES, SPRINTING_BEARINGS]
        .map(|limits| limits[usize::from(is_sprinting)]);
    course.is_some_and(|course| course.is_open(length, pace, angle))
}

/// As much of a cue as a robot at full speed can follow without a fall.
fn within_grip(command: PolicyCommand) -> PolicyCommand {
    let ([widest, hopeless], bearing) = (RACING_BEARINGS, command.way.angle());
    if bearing.abs() > hopeless {
        return PolicyCommand { pace: command.pace, ..PolicyCommand::default() };
    }
    let way = command.way.rotated(bearing.clamp(-widest, widest) - bearing);
    PolicyCommand { way, turn: command.turn.clamp(-widest, widest), ..command }
}
