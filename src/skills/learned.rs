//! Chooses among the learned skills. They share one step rhythm, and hand over between two steps.

use rabona_kinematics::{BodySide, Joints, wrap_angle};

use super::locomotion::LocomotionTarget;
use super::policy_runner::{Base, PolicyRunner};
use super::{Activity, Order, Skills, dribble};
use crate::motion::{DRIBBLE, Gait, KICK, PolicyCommand, SPRINT, Swing, WALK};
use crate::world::World;

/// A keyframe kick is tuned to start from the IK gait, which takes over this far from the ball.
const KEYFRAME_KICK_RANGE: f64 = 1.2;
/// The walk observes the ball over the last so many metres to a kick.
const WALK_UP_RANGE: f64 = 0.8;
/// A robot stands still after this many steps within its `rest_speed` and `rest_tilt`.
const CALM_STEPS: u32 = 2;

impl Skills {
    /// Hands over between the IK gait and the policies.
    pub(super) fn choose_gait(
        &mut self,
        target: Option<LocomotionTarget>,
        world: &World,
        angles: &Joints<f64>,
    ) {
        let wanted = self.wanted_policy(target, world);
        let stepping =
            |name, stepper| Activity::Learned(PolicyRunner::new(name, Base::Steps(stepper)));
        let is_handing_over = self.runner().is_some_and(|runner| runner.handover().is_some());
        // With no policy wanted, a learned gait still has to bring the robot to rest.
        let next = wanted.or_else(|| is_handing_over.then(|| self.gait_policy(None, world))?);
        match &mut self.activity {
            Activity::Walking(gait) if let Some(name) = wanted => {
                self.activity = stepping(name, gait.stepper())
            }
            Activity::Learned(runner) if let Some(stepper) = runner.handover() => {
                let steering = &self.repertoire.parameters.gait;
                let is_calm = world.velocity().length() < steering.rest_speed
                    && world.up().z() > steering.rest_tilt.cos();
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

    /// Starts the learned kick, which completes the order.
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
        target: Option<LocomotionTarget>,
        world: &World,
    ) -> Option<&'static str> {
        let parameters = &self.repertoire.parameters.dribble;
        let to_ball = world.pose().position.distance(world.ball().position());
        let is_dribbling = self.runner().is_some_and(|runner| runner.name == DRIBBLE);
        let is_ik_stepping =
            matches!(&self.activity, Activity::Walking(gait) if gait.is_stepping());
        match self.order {
            Order::Perform { name, .. } if name != KICK && self.has_learned(name) => Some(name),
            Order::Kick { kick, .. } if !kick.is_learned() && to_ball < KEYFRAME_KICK_RANGE => None,
            Order::Dribble { direction }
                if self.has_learned(DRIBBLE)
                    && dribble::is_in_reach(world, direction, is_dribbling, parameters)
                    && target.is_some_and(|target| target.allows(parameters.least_pace)) =>
            {
                Some(DRIBBLE)
            }
            // The IK gait starts stepping when it is pushed, and a learned gait recovers better.
            _ if target.is_some() || is_ik_stepping => self.gait_policy(target, world),
            _ => None,
        }
    }

    fn suits_sprint(&self, target: Option<LocomotionTarget>, is_sprinting: bool) -> bool {
        let steering = &self.repertoire.parameters.gait;
        target.is_some_and(|target| target.suits_sprint(is_sprinting, steering))
    }

    /// The walk or the sprint. A type that has only one of them uses it for both.
    fn gait_policy(&self, target: Option<LocomotionTarget>, world: &World) -> Option<&'static str> {
        let (steering, velocity) = (&self.repertoire.parameters.gait, world.velocity());
        let is_steady = || world.up().z() > steering.handover_tilt.cos();
        // The walk does the turning, so that the two hand over only in a narrow range of states.
        let sprints = match self.runner() {
            Some(runner) if runner.name != WALK => {
                self.suits_sprint(target, true)
                    || velocity.length() > steering.handover_speed
                    || runner.name == SPRINT && !is_steady()
            }
            _ => {
                self.suits_sprint(target, false)
                    && is_steady()
                    && velocity.x() > -steering.rest_speed
                    && velocity.y().abs() < steering.handover_drift
            }
        };
        let names = if sprints { [SPRINT, WALK] } else { [WALK, SPRINT] };
        names.into_iter().find(|name| self.has_learned(name))
    }

    /// The command for the policy that plays.
    pub(super) fn command(
        &self,
        runner: &PolicyRunner,
        target: Option<LocomotionTarget>,
        world: &World,
    ) -> PolicyCommand {
        let steering = &self.repertoire.parameters.gait;
        let is_sprint =
            runner.name == SPRINT && !matches!(target, Some(LocomotionTarget::Velocity { .. }));
        let pace = if is_sprint { steering.sprint_pace } else { steering.walk_pace };
        let stop = PolicyCommand { pace, ..PolicyCommand::default() };
        let arrived = self
            .route
            .filter(|_| self.has_arrived)
            .map(|route| LocomotionTarget::Along { route, pace });
        let command = target.or(arrived).map_or(stop, |target| target.command(pace, steering));
        let is_near_end = command.way.length() < WALK_UP_RANGE;
        let command = if runner.name == DRIBBLE {
            command
        } else {
            steering.slow_pace_as_target(command, self.model)
        };
        let speed = world.velocity().length();
        let command = match is_sprint && self.has_learned(WALK) {
            true if speed > command.pace + steering.overspeed => {
                PolicyCommand { pace: command.pace, ..stop }
            }
            true if speed > steering.handover_speed && !self.suits_sprint(target, true) => {
                PolicyCommand { pace: steering.walk_pace, ..stop }
            }
            _ if runner.name == SPRINT && speed > steering.fast_speed => {
                steering.limit_steering(command)
            }
            _ => command,
        };
        let aim = |direction: f64| wrap_angle(direction - world.pose().heading);
        match (&runner.base, &self.order) {
            (&Base::Kick { distance, direction, .. }, _) => {
                PolicyCommand { aim: Some(aim(direction)), amount: distance, ..stop }
            }
            (_, &Order::Dribble { direction }) if runner.name == DRIBBLE => {
                PolicyCommand { aim: Some(aim(direction)), pace: steering.sprint_pace, ..command }
            }
            (_, &Order::Perform { name, goal }) if runner.name == name => {
                PolicyCommand { aim: goal.ball_direction.map(aim), amount: goal.amount, ..command }
            }
            // A skill that finishes its step under a new order keeps its command, or it would fall.
            _ if ![WALK, SPRINT].contains(&runner.name) => runner.command,
            // An aim makes the walk observe the ball, so that its last steps do not touch it.
            (_, &Order::Kick { kick, direction })
                if kick.is_learned() && runner.name == WALK && is_near_end =>
            {
                PolicyCommand { aim: Some(aim(direction)), ..command }
            }
            _ if target.is_some() && self.wanted_policy(target, world).is_none() => stop,
            _ => command,
        }
    }
}
