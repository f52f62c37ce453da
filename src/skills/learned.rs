//! Chooses among the learned skills. They share one step rhythm, and hand over between two steps.

use rabona_kinematics::{BodySide, Joints, wrap_angle};

use super::kick::KickRequest;
use super::locomotion::LocomotionTarget;
use super::parameters::SkillParameters;
use super::policy_runner::{Base, PolicyRunner};
use super::{Activity, NaoExecutor, goalkeeping};
use crate::motion::{
    APPROACH, DRIBBLE, DUEL, GOALKEEPING, Gait, KICK, LOCOMOTION, Mobility, PolicyCommand, SPRINT,
    STANCE_WALK, Swing, WALK,
};
use crate::soccer::{Order, Play, Skills, World};

/// A keyframe kick is tuned to start from the IK gait, which takes over this far from the ball.
const KEYFRAME_KICK_RANGE: f64 = 1.2;
/// The walk observes the ball over the last so many metres to a kick.
const WALK_UP_RANGE: f64 = 0.8;
/// The approach policy hands back this much farther from the ball than it takes over, in metres,
/// and for a ball that is this much faster or farther round, in m/s and radians.
const APPROACH_HYSTERESIS: f64 = 0.8;
/// The gait turns to a ball that is farther off the heading, in radians.
const WIDEST_APPROACH: f64 = 1.4;
/// The fastest balls that the approach and the dribble are trained on, in m/s.
const FASTEST_APPROACHED_BALL: f64 = 1.3;
const FASTEST_DRIBBLED_BALL: f64 = 4.0;
/// A robot stands still after this many steps within its `rest_speed` and `rest_tilt`.
const CALM_STEPS: u32 = 2;

impl NaoExecutor {
    /// Hands over between the IK gait and the policies.
    pub(super) fn choose_gait(
        &mut self,
        skills: &Skills,
        target: Option<LocomotionTarget>,
        world: &World,
        angles: &Joints<f64>,
    ) {
        let wanted = self.wanted_policy(skills, target, world);
        let stepping =
            |name, stepper| Activity::Learned(PolicyRunner::new(name, Base::Steps(stepper)));
        let is_handing_over = self.runner().is_some_and(|runner| runner.handover().is_some());
        // With no policy wanted, a learned gait still has to bring the robot to rest.
        let next = wanted.or_else(|| is_handing_over.then(|| self.gait_policy(None, world))?);
        match &mut self.activity {
            Activity::Walking(gait) if let Some(name) = wanted => {
                self.activity = stepping(name, gait.stepper())
            }
            // A shot leaves no time to finish the step.
            Activity::Learned(PolicyRunner { name, base: Base::Steps(_), .. })
                if wanted == Some(GOALKEEPING) =>
            {
                *name = GOALKEEPING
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
        skills: &mut Skills,
        foot: BodySide,
        request: KickRequest,
        direction: f64,
        angles: &Joints<f64>,
    ) {
        let Some(motion) = self.repertoire.policies.get(KICK).and_then(|kick| kick.motion.clone())
        else {
            return;
        };
        let base = Base::Kick {
            swing: Swing::new(
                self.model,
                motion,
                self.repertoire.direct_policy(KICK).is_some(),
                foot,
                angles,
            ),
            request,
            direction,
        };
        (skills.order, self.activity) =
            (Order::Stand, Activity::Learned(PolicyRunner::new(KICK, base)));
    }

    /// The policy for the order, or none for the IK gait.
    fn wanted_policy(
        &self,
        skills: &Skills,
        target: Option<LocomotionTarget>,
        world: &World,
    ) -> Option<&'static str> {
        let to_ball = world.pose().position.distance(world.ball().position());
        let way = target.and_then(LocomotionTarget::distance).unwrap_or(f64::INFINITY);
        let is_ik_stepping =
            matches!(&self.activity, Activity::Walking(gait) if gait.is_stepping());
        // The IK gait starts stepping when it is pushed, and a learned gait recovers better.
        let any_gait =
            || (target.is_some() || is_ik_stepping).then(|| self.gait_policy(target, world))?;
        match skills.order {
            Order::Save => Some(GOALKEEPING),
            Order::Perform { name, .. }
                if ![KICK, APPROACH, DUEL, GOALKEEPING].contains(&name)
                    || self.repertoire.is_own_skill(name) =>
            {
                self.repertoire.policy_for(name).or_else(any_gait)
            }
            Order::Kick { kick, .. }
                if self.strike(kick).is_in_stride() && self.wants_approach(way, world) =>
            {
                let least_pace = self.repertoire.parameters.kick.least_approach_pace;
                match target {
                    _ if self.wants_duel(world) => Some(DUEL),
                    Some(LocomotionTarget::Along { pace, .. }) if pace < least_pace => any_gait(),
                    _ => Some(APPROACH),
                }
            }
            Order::Kick { kick, .. }
                if kick.is_learned()
                    && !self.strike(kick).is_in_stride()
                    && self.wants_stance_walk(way, world) =>
            {
                Some(STANCE_WALK)
            }
            Order::Kick { kick, .. } if !kick.is_learned() && to_ball < KEYFRAME_KICK_RANGE => None,
            Order::Dribble { direction } if self.wants_dribble(direction, target, world) => {
                Some(DRIBBLE)
            }
            Order::Dribble { .. }
                if self.has_learned(DRIBBLE)
                    && self.repertoire.direct_policy(DRIBBLE).is_none()
                    && self.wants_stance_walk(to_ball, world) =>
            {
                Some(STANCE_WALK)
            }
            _ => any_gait(),
        }
    }

    /// Whether the approach policy can lead to the ball from here, with `way` metres to go.
    fn wants_approach(&self, way: f64, world: &World) -> bool {
        let (ball, range) = (world.ball(), self.repertoire.parameters.kick.approach_distance);
        let is_running = self.is_running(APPROACH) || self.is_running(DUEL);
        let margin = if is_running { APPROACH_HYSTERESIS } else { 0.0 };
        let to_ball = world.pose().to_local(ball.position());
        way < range + margin
            && to_ball.length() < range + APPROACH_HYSTERESIS
            && to_ball.angle().abs() < WIDEST_APPROACH + margin
            && ball.velocity().length() < FASTEST_APPROACHED_BALL + margin
    }

    fn wants_duel(&self, world: &World) -> bool {
        let (ball, range) =
            (world.ball().position(), self.repertoire.parameters.kick.duel_distance);
        self.repertoire.direct_policy(DUEL).is_some()
            && world.game().play() == Play::On
            && world.opponents_in(|position| position.distance(ball) < range).next().is_some()
    }

    /// The gait for the next step. A type with only a walk or only a sprint uses it for both.
    fn gait_policy(&self, target: Option<LocomotionTarget>, world: &World) -> Option<&'static str> {
        let [walk, sprint] = [WALK, SPRINT].map(|skill| self.repertoire.policy_for(skill));
        match walk != sprint && self.wants_sprint(target, world) {
            true => sprint.or(walk),
            false => walk.or(sprint),
        }
    }

    /// What the gait for all speeds has been measured to do, if there is one.
    pub(super) fn mobility(&self) -> Option<Mobility> {
        Some(self.repertoire.direct_policy(LOCOMOTION)?.mobility.unwrap_or_default())
    }

    /// The command that leads to the target, or holds the pose at which the robot has arrived.
    pub(super) fn gait_command(
        &self,
        target: Option<LocomotionTarget>,
        pace: f64,
        turning: f64,
    ) -> PolicyCommand {
        let arrived = self.route.filter(|_| self.has_arrived);
        match target.or(arrived.map(|route| LocomotionTarget::Along { route, pace })) {
            Some(target) => target.command(pace, turning, &self.repertoire.parameters.gait),
            None => PolicyCommand { pace, ..PolicyCommand::default() },
        }
    }

    /// The command for the policy that plays.
    pub(super) fn command(
        &self,
        skills: &Skills,
        runner: &PolicyRunner,
        target: Option<LocomotionTarget>,
        world: &World,
    ) -> PolicyCommand {
        let SkillParameters { gait: steering, adapter, kick: kicking, .. } =
            &self.repertoire.parameters;
        let aim = |direction: f64| wrap_angle(direction - world.pose().heading);
        let direct = |pace| {
            let turning = self.mobility().unwrap_or_default().turning;
            PolicyCommand { is_way_paced: true, ..self.gait_command(target, pace, turning) }
        };
        let stop = |pace| PolicyCommand { pace, ..PolicyCommand::default() };
        let is_stopping =
            || target.is_some() && self.wanted_policy(skills, target, world).is_none();
        let is_direct = self.repertoire.direct_policy(runner.name).is_some();
        match (&runner.base, runner.name, &skills.order) {
            (&Base::Kick { request, direction, .. }, ..) => {
                let limit = if is_direct { request.height_limit() } else { steering.walk_pace };
                PolicyCommand { aim: Some(aim(direction)), amount: request.distance, ..stop(limit) }
            }
            (_, GOALKEEPING, Order::Save) => goalkeeping::command(world),
            (_, APPROACH | DUEL, &Order::Kick { kick, direction }) if is_direct => PolicyCommand {
                aim: Some(aim(direction)),
                amount: self.strike(kick).request().distance,
                fastest_ball: Some(FASTEST_APPROACHED_BALL),
                sees_opponent: runner.name == DUEL,
                ..direct(kicking.approach_pace)
            },
            (_, DRIBBLE, &Order::Dribble { direction }) if is_direct => PolicyCommand {
                aim: Some(aim(direction)),
                fastest_ball: Some(FASTEST_DRIBBLED_BALL),
                ..direct(steering.sprint_pace)
            },
            (_, DRIBBLE, &Order::Dribble { direction }) => {
                let command =
                    self.gait_command(target, steering.walk_pace, adapter.gait.planner_turn);
                PolicyCommand { aim: Some(aim(direction)), pace: steering.sprint_pace, ..command }
            }
            (_, playing, &Order::Perform { name, goal }) if playing == name && !is_direct => {
                let command = self.adapted_command(runner, target, world);
                PolicyCommand { aim: goal.ball_direction.map(aim), amount: goal.amount, ..command }
            }
            (_, LOCOMOTION, _) if is_direct => match target {
                _ if is_stopping() => stop(steering.walk_pace),
                Some(LocomotionTarget::Along { .. }) => {
                    steering.with_way_in_view(direct(steering.sprint_pace))
                }
                _ => direct(steering.walk_pace),
            },
            (_, WALK | SPRINT | STANCE_WALK, order) => {
                let way = target.and_then(LocomotionTarget::distance).unwrap_or(0.0);
                match *order {
                    // An aim makes the walk observe the ball, so that its last steps do not touch it.
                    Order::Kick { kick, direction }
                        if kick.is_learned() && runner.name != SPRINT && way < WALK_UP_RANGE =>
                    {
                        let command = self.adapted_command(runner, target, world);
                        PolicyCommand { aim: Some(aim(direction)), ..command }
                    }
                    _ if is_stopping() => stop(self.adapted_pace(runner, target)),
                    _ => self.adapted_command(runner, target, world),
                }
            }
            // A skill that finishes its step under a new order keeps its command, or it would fall.
            _ => runner.command,
        }
    }
}
