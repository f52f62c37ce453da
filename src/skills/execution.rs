//! Carries an order out, one cycle at a time.

use rabona_kinematics::{BodySide, Joints, Vec2, wrap_angle};
use rabona_protocol::Command;

use super::avoidance::{Destination, safe_pace};
use super::go_to::Route;
use super::goal_net::pace_near_goal;
use super::locomotion::{Integrator, LocomotionTarget};
use super::parameters::SkillParameters;
use super::policy_runner::{Base, PolicyRunner};
use super::{Activity, NaoExecutor, dribble};
use crate::body::PolicyInput;
use crate::motion::{
    Action, DRIBBLE, GOALKEEPING, Gait, Limbs, Motion, Observation, Playback, avoid_self_collision,
};
use crate::soccer::{Order, Posture, Skills, World};

/// A beam is repeated for this long, while the joints move to the standing pose.
const BEAM_CYCLES: u32 = 20;
/// The robot then lands, and localises itself.
const LANDING_CYCLES: u32 = 10;
/// A robot that has to turn farther for its kick comes in more slowly, or it would overshoot. In radians.
const WIDEST_FAST_APPROACH: f64 = 1.1;

/// A cycle that is decided up to the policy's action.
#[derive(Clone, Debug)]
pub struct PendingCycle {
    /// The joint angles as they will be when this cycle's command takes effect.
    angles: Joints<f64>,
    targets: Joints<f64>,
    locomotion: Option<LocomotionTarget>,
    /// The name and the input of the policy that plays in this cycle, if one does.
    observation: Option<(&'static str, Observation)>,
}

impl NaoExecutor {
    /// The first half of a cycle: chooses what plays, and builds the policy's input.
    pub(crate) fn observe(&mut self, world: &World, skills: &mut Skills) {
        if let Some(pose) = skills.beam.take() {
            self.activity = Activity::Beaming { pose, cycles: 0 };
        }
        if std::mem::take(&mut skills.is_new_order) {
            self.integrator = Integrator::default();
        }
        self.has_arrived = skills.status.has_arrived;
        self.pending = Some(self.decide(world, skills));
        skills.status = self.status();
    }

    fn decide(&mut self, world: &World, skills: &mut Skills) -> PendingCycle {
        let angles = self.controller.predict(world.angles());
        let mut targets = angles;
        if self.uses_fat_proxy {
            return PendingCycle { angles, targets, locomotion: None, observation: None };
        }
        self.gaze.advance(
            world,
            skills.focus.take(),
            self.route.map(|route| route.way),
            &mut targets,
        );
        self.choose_activity(skills, world, &angles);
        let locomotion = self.steer(skills, world);
        self.choose_gait(skills, locomotion, world, &angles);
        let command = self.runner().map(|runner| self.command(skills, runner, locomotion, world));
        // A learned get-up gets the command that it was trained on: that of `perform` without a goal.
        let command =
            command.or_else(|| Some(self.adapted_command(self.recovery.runner()?, None, world)));
        let limbs = Limbs { angles: &angles, speeds: self.controller.speeds() };
        let runner = match &mut self.activity {
            Activity::Learned(runner) => Some(runner),
            Activity::Recovering => self.recovery.runner_mut(),
            _ => None,
        };
        let observation = runner.zip(command).map(|(runner, command)| {
            runner.command = command;
            (runner.name, runner.observe(limbs, world))
        });
        PendingCycle { angles, targets, locomotion, observation }
    }

    pub(crate) fn policy_input(&self) -> Option<PolicyInput<'_>> {
        let (name, observation) = self.pending.as_ref()?.observation.as_ref()?;
        Some(PolicyInput { name, actor: &self.repertoire.policies[name].actor, observation })
    }

    /// The second half of a cycle: turns the activity and the policy's action into a command.
    pub(crate) fn apply(
        &mut self,
        given: Option<&[f32]>,
        world: &World,
        skills: &mut Skills,
    ) -> Command {
        let mut action = Action::default();
        match (given, self.policy_input()) {
            (Some(given), _) => action.copy_from_slice(given),
            (None, Some(input)) => input.actor.act(input.observation, &mut action),
            (None, None) => {}
        }
        match self.pending.take() {
            Some(cycle) if !self.uses_fat_proxy => self.drive(&cycle, &action, world, skills),
            _ => self.command_proxy(skills, world),
        }
        skills.status = self.status();
        std::mem::take(&mut self.command)
    }

    fn drive(&mut self, cycle: &PendingCycle, action: &Action, world: &World, skills: &mut Skills) {
        let PendingCycle { angles, mut targets, locomotion, .. } = *cycle;
        match &mut self.activity {
            Activity::Walking(gait) => {
                let twist =
                    locomotion.map(|target| target.twist(&self.repertoire.gait, gait.twist()));
                gait.advance(&self.repertoire.gait, twist, world, &mut targets)
            }
            Activity::Learned(runner) => {
                runner.apply(action, world.robot_type(), &mut targets);
                let is_residual = !matches!(runner.base, Base::Joints);
                if is_residual && self.repertoire.direct_policy(runner.name).is_some() {
                    let limit = self.repertoire.parameters.gait.overlap_limit;
                    avoid_self_collision(world.robot_type(), &angles, &mut targets, limit);
                }
            }
            Activity::Kicking(playback) | Activity::Playing(playback) => {
                playback.advance(&mut targets)
            }
            Activity::Posing => {
                if let Order::Pose(wanted) = std::mem::replace(&mut skills.order, Order::Stand) {
                    targets = Joints::from_fn(|joint| wanted[joint].unwrap_or(targets[joint]));
                }
            }
            Activity::Recovering => {
                self.recovery.advance(&self.repertoire, world, &angles, action, &mut targets)
            }
            Activity::Beaming { pose, cycles } => {
                Gait::stand(self.model, &self.repertoire.gait, &mut targets);
                if *cycles < BEAM_CYCLES && world.game().mode().allows_beam() {
                    self.command.set_beam(*pose);
                }
                *cycles += 1;
            }
        }
        self.controller.drive(&angles, &targets, &mut self.command);
    }

    fn choose_activity(&mut self, skills: &mut Skills, world: &World, angles: &Joints<f64>) {
        let is_upright = world.posture() == Posture::Upright;
        let joint_policy = self.ordered_joint_policy(skills);
        let is_over = match (&self.activity, &skills.order) {
            (Activity::Learned(runner), _)
                if joint_policy.is_some() || matches!(runner.base, Base::Joints) =>
            {
                joint_policy != Some(runner.name)
            }
            (Activity::Learned(_), Order::Play { .. } | Order::Pose(_)) => true,
            (Activity::Learned(runner), Order::Save) if runner.name == GOALKEEPING => false,
            (Activity::Learned(_), _) => !is_upright,
            (Activity::Walking(_), _) => false,
            (Activity::Kicking(playback), _) => playback.is_finished(),
            (Activity::Playing(playback), Order::Play { motion, is_mirrored })
                if playback.plays(&Motion::behind(motion), *is_mirrored) =>
            {
                if playback.is_finished() {
                    skills.order = Order::Stand;
                }
                !skills.is_playing()
            }
            (Activity::Posing, Order::Pose(_)) => false,
            (Activity::Playing(_) | Activity::Posing, _) => true,
            (Activity::Recovering, _) => is_upright && !self.recovery.is_getting_up(),
            (Activity::Beaming { cycles, .. }, _) => *cycles >= BEAM_CYCLES + LANDING_CYCLES,
        };
        if is_over {
            if let (Activity::Kicking(_), Order::Kick { .. }) = (&self.activity, &skills.order) {
                skills.order = Order::Stand;
            }
            self.activity = Activity::Walking(Gait::new(self.model, *angles));
        }
        let playback = |motion, is_mirrored| {
            Playback::new(self.model, Motion::behind(motion), is_mirrored, angles)
        };
        match (&self.activity, &skills.order) {
            (Activity::Walking(_) | Activity::Recovering, Order::Play { motion, is_mirrored }) => {
                self.activity = Activity::Playing(playback(motion, *is_mirrored));
            }
            (Activity::Walking(_) | Activity::Recovering, Order::Pose(_)) => {
                self.activity = Activity::Posing
            }
            (Activity::Walking(_) | Activity::Recovering, _) if let Some(name) = joint_policy => {
                self.activity = Activity::Learned(PolicyRunner::new(name, Base::Joints));
            }
            (Activity::Walking(_), _) if !is_upright => {
                self.recovery.begin();
                self.activity = Activity::Recovering;
            }
            (Activity::Walking(_) | Activity::Learned(_), _) => {
                self.recovery.stay_up();
                self.kick_if_ready(skills, world, angles);
            }
            _ => {}
        }
    }

    /// The ordered policy, if its outputs are joint targets. Like a motion, it takes over at once,
    /// and a fall does not end it.
    fn ordered_joint_policy(&self, skills: &Skills) -> Option<&'static str> {
        let Order::Perform { name, .. } = skills.order else { return None };
        self.repertoire.policies.get(name)?.drives_joints.then_some(name)
    }

    fn kick_if_ready(&mut self, skills: &mut Skills, world: &World, angles: &Joints<f64>) {
        let Order::Kick { kick, direction } = skills.order else { return };
        let kick = self.strike(kick);
        let (lifting, velocity) = match &self.activity {
            Activity::Walking(gait) => (gait.lifting_foot(), gait.twist().linear),
            Activity::Learned(runner) if kick.is_learned() => {
                (runner.lifting_foot(), world.velocity())
            }
            _ => return,
        };
        let parameters = &self.repertoire.parameters;
        let is_ready = |&foot: &BodySide| {
            self.kicker.is_ready(&kick, direction, foot, velocity, world, parameters)
        };
        match lifting.filter(is_ready) {
            Some(foot) if kick.is_learned() => {
                self.swing(skills, foot, kick.request(), direction, angles)
            }
            Some(foot) => {
                let motion = kick.motion(&self.repertoire).clone();
                self.activity = Activity::Kicking(Playback::new(
                    self.model,
                    motion,
                    foot == BodySide::Left,
                    angles,
                ));
            }
            None => {}
        }
    }

    /// Where the order wants the legs to go, or none to stand.
    pub(super) fn steer(&mut self, skills: &mut Skills, world: &World) -> Option<LocomotionTarget> {
        let here = world.pose();
        let turned =
            wrap_angle(here.heading - std::mem::replace(&mut self.last_heading, here.heading));
        self.route = None;
        let (Activity::Walking(_) | Activity::Learned(_)) = self.activity else { return None };
        let is_for_ball = matches!(skills.order, Order::Kick { .. } | Order::Dribble { .. });
        let speed = if is_for_ball { self.top_speed() } else { 0.0 };
        let is_adapted = self.has_adapted_gait() || self.mobility().is_none();
        let parameters = &self.repertoire.parameters;
        let go_to = |pose| {
            Route::to(here, pose).past_obstacles(world, Destination::Place, &parameters.avoidance)
        };
        let route = match &mut skills.order {
            Order::Stand | Order::Save | Order::Play { .. } | Order::Pose(_) => return None,
            Order::Walk(twist) => {
                let gain = if is_adapted { parameters.adapter.gait.velocity_gain } else { 0.0 };
                self.integrator.update(*twist, turned, world.velocity(), gain);
                return Some(LocomotionTarget::Velocity {
                    twist: *twist,
                    integrator: self.integrator,
                });
            }
            Order::Sprint { heading } => {
                let turn = wrap_angle(*heading - here.heading);
                let route = Route { way: Vec2::from_angle(turn) * world.pitch().length, turn };
                return Some(LocomotionTarget::Along { route, pace: f64::INFINITY });
            }
            Order::Perform { goal, .. } => go_to(goal.pose?),
            Order::Kick { kick, direction } => {
                self.kicker.route(&self.strike(*kick), *direction, world, speed, parameters)
            }
            Order::Dribble { direction } => dribble::route(world, *direction, speed, parameters),
            Order::GoTo(pose) => go_to(*pose),
            Order::TurnTo(heading) => Route::turn(wrap_angle(*heading - here.heading)),
            Order::TurnBy(angle) => {
                *angle -= turned;
                Route::turn(*angle)
            }
        };
        let has_end = !is_for_ball;
        // Hysteresis, which is wider for a learned gait, as it sways while it comes to rest.
        let slack = match (self.has_arrived, self.runner()) {
            (false, _) => 1.0,
            (true, None) => 2.0,
            (true, Some(_)) => 4.0,
        };
        (self.has_arrived, self.route) =
            (has_end && route.is_at_end(slack, &parameters.gait), Some(route));
        if self.has_arrived {
            return None;
        }
        let (way, to_ball) = (route.way.length(), here.position.distance(world.ball().position()));
        let room = if has_end { way } else { way.min(to_ball) };
        let limit = self
            .pace_within(skills, room, route.turn, is_adapted)
            .min(skills.speed_limit)
            .min(parameters.gait.route_pace)
            .min(pace_near_goal(world.pitch(), here.position, &parameters.avoidance));
        let destination = if has_end { Destination::Place } else { Destination::Ball };
        let pace = safe_pace(&route, limit, world, destination, &parameters.avoidance);
        Some(LocomotionTarget::Along { route, pace })
    }

    /// The highest pace with `room` metres and `turn` radians left to the end of the way, or to the ball.
    fn pace_within(&self, skills: &Skills, room: f64, turn: f64, is_adapted: bool) -> f64 {
        let SkillParameters { gait, kick: kicking, dribble, adapter, .. } =
            &self.repertoire.parameters;
        let mobility = self.mobility().unwrap_or_default();
        let slowing_to = |pace, distance| {
            let pace = gait.braking_pace(mobility, room - distance, pace);
            if is_adapted { pace.min(adapter.gait.sprint_route_pace) } else { pace }
        };
        match skills.order {
            Order::Kick { kick, .. } if self.strike(kick).is_in_stride() => {
                let share = (WIDEST_FAST_APPROACH / turn.abs()).min(1.0);
                slowing_to(share * kicking.approach_pace, kicking.approach_distance)
            }
            Order::Dribble { .. } if self.repertoire.direct_policy(DRIBBLE).is_some() => {
                match self.is_running(DRIBBLE) {
                    true => f64::INFINITY,
                    false => slowing_to(dribble.entry_pace, dribble.entry_distance),
                }
            }
            _ if is_adapted => adapter.gait.stoppable_pace(room, gait),
            _ => slowing_to(0.0, gait.stopping_margin).max(gait.walk_pace),
        }
    }
}
