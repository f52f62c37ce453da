//! Decides what has the joints in each cycle, and gets their targets from it.

use std::mem::replace;
use std::sync::Arc;

use rabona_kinematics::frames::Field;
use rabona_kinematics::{BodySide, Joints, Pose};
use rabona_learning::Actor;

use super::embodiment::{ScriptedGait, Step};
use super::gaze::Gaze;
use super::kicker::Strike;
use super::locomotion::LocomotionTarget;
use super::names::KICK;
use super::navigator::Navigator;
use super::recovery::Recovery;
use super::repertoire::Repertoire;
use super::runner::{Base, PolicyRunner, Swing};
use super::skill::{Role, Situation};
use crate::motion::{Action, JointState, Motion, Observation, Playback};
use crate::soccer::{Order, Posture, Skills, Status, World};

/// A beam is repeated for this long, while the joints move to the standing pose.
const BEAM_CYCLES: u32 = 20;
/// The robot then lands, and localises itself.
const LANDING_CYCLES: u32 = 10;
/// A robot stands still after this many steps within its `rest_speed` and `rest_tilt`.
const CALM_STEPS: u32 = 2;

/// The policy that plays in this cycle.
#[derive(Clone, Copy, Debug)]
pub struct PolicyInput<'a> {
    #[cfg_attr(not(feature = "lab"), allow(dead_code, reason = "only training asks"))]
    pub name: &'static str,
    pub actor: &'a Actor,
    pub observation: &'a [f32],
    /// Whether left and right are swapped in the observation and in the action.
    #[cfg_attr(not(feature = "lab"), allow(dead_code, reason = "only training asks"))]
    pub is_mirrored: bool,
}

/// What has control of the joints.
#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "a box would allocate in the middle of a match")]
enum Activity {
    Scripted,
    Learned(PolicyRunner),
    Kicking(Playback),
    Playing(Playback),
    Posing,
    Recovering,
    Beaming { pose: Pose<Field>, cycles: u32 },
}

/// A cycle has two halves, [`Self::observe`] and [`Self::apply`], with a policy between them.
#[derive(Clone, Debug)]
pub struct Sequencer {
    repertoire: Arc<Repertoire>,
    activity: Activity,
    navigator: Navigator,
    recovery: Recovery,
    gaze: Gaze,
    // These pass from the first half of a cycle to the second.
    targets: Joints<f64>,
    locomotion: Option<LocomotionTarget>,
    observation: Observation,
}

impl Sequencer {
    pub(crate) fn new(repertoire: Arc<Repertoire>) -> Self {
        Self {
            repertoire,
            activity: Activity::Scripted,
            navigator: Navigator::default(),
            recovery: Recovery::default(),
            gaze: Gaze::default(),
            targets: Joints::default(),
            locomotion: None,
            observation: Observation::new(),
        }
    }

    pub(crate) fn repertoire(&self) -> &Arc<Repertoire> {
        &self.repertoire
    }

    /// Chooses what plays, and builds its policy's input.
    pub(crate) fn observe(
        &mut self,
        gait: &mut impl ScriptedGait,
        joints: &JointState,
        world: &World,
        skills: &mut Skills,
    ) {
        if let Some(pose) = skills.beam.take() {
            self.activity = Activity::Beaming { pose, cycles: 0 };
        }
        self.targets = joints.targets;
        let travel = self.navigator.route.map(|route| route.travel);
        self.gaze.advance(world, skills.focus.take(), travel, &mut self.targets);
        if self.is_over(skills, world) {
            self.activity = Activity::Scripted;
            gait.restart(&joints.targets);
        }
        self.begin_activity(gait, &joints.targets, world, skills);
        if let Activity::Scripted | Activity::Learned(_) = self.activity {
            let playing = self.activity.playing();
            self.locomotion = self.navigator.steer(skills, world, &self.repertoire, playing);
            self.choose_skill(gait, &joints.targets, world, skills);
        } else {
            self.navigator.follow(skills, world);
        }
        self.observation.clear();
        if let Some(runner) = self.activity.runner(&self.recovery) {
            runner.observe(joints, world, &mut self.observation);
        }
        skills.status = self.status(gait, skills.status.has_arrived);
    }

    /// Between the two halves of a cycle, if a policy plays.
    pub(crate) fn policy_input(&self) -> Option<PolicyInput<'_>> {
        let runner = self.runner().filter(|_| !self.observation.is_empty())?;
        Some(PolicyInput {
            name: runner.learned.name,
            actor: &runner.learned.policy.actor,
            observation: &self.observation,
            is_mirrored: runner.stride().0 == BodySide::Right,
        })
    }

    /// Returns the joints' targets for this action, or else for that of the robot's own policy, and
    /// the pose to beam to. `angles` are those that [`Self::observe`] was given.
    pub(crate) fn apply(
        &mut self,
        action: Option<&[f32]>,
        gait: &mut impl ScriptedGait,
        angles: &Joints<f64>,
        world: &World,
        skills: &mut Skills,
    ) -> (&Joints<f64>, Option<Pose<Field>>) {
        let mut own = Action::new();
        if let (None, Some(PolicyInput { actor, observation, .. })) = (action, self.policy_input())
        {
            own.extend(std::iter::repeat_n(0.0, actor.shape().1));
            actor.act(observation, &mut own);
        }
        self.observation.clear();
        let (action, mut beam) = (action.unwrap_or(&own), None);
        let Self { repertoire, targets, .. } = self;
        match &mut self.activity {
            Activity::Scripted => gait.advance(&repertoire.gait, self.locomotion, world, targets),
            Activity::Learned(runner) => runner.apply(action, repertoire, angles, targets),
            Activity::Kicking(playback) | Activity::Playing(playback) => playback.advance(targets),
            Activity::Posing => {
                if let Order::Pose(wanted) = replace(&mut skills.order, Order::Stand) {
                    *targets = Joints::from_fn(|joint| wanted[joint].unwrap_or(targets[joint]));
                }
            }
            Activity::Recovering => {
                self.recovery.advance(repertoire, world, angles, action, targets)
            }
            Activity::Beaming { pose, cycles } => {
                repertoire.stand(targets);
                beam =
                    (*cycles < BEAM_CYCLES && world.game().mode().allows_beam()).then_some(*pose);
                *cycles += 1;
            }
        }
        skills.status = self.status(gait, skills.status.has_arrived);
        (&self.targets, beam)
    }

    fn runner(&self) -> Option<&PolicyRunner> {
        self.activity.runner(&self.recovery)
    }

    fn status(&self, gait: &impl ScriptedGait, has_arrived: bool) -> Status {
        Status {
            is_moving: !matches!(self.activity, Activity::Scripted) || gait.is_stepping(),
            has_arrived,
            is_kicking: matches!(self.activity, Activity::Kicking(_))
                || self.activity.swing().is_some(),
            is_beaming: matches!(self.activity, Activity::Beaming { .. }),
            skill: match &self.activity {
                Activity::Learned(PolicyRunner { learned, .. }) => {
                    matches!(learned.skill.role(), Role::Specialist | Role::Own)
                        .then_some(learned.name)
                }
                Activity::Kicking(_) => Some(KICK),
                Activity::Recovering => Some("get up"),
                _ => None,
            },
            travel: self.navigator.route.map(|route| route.travel),
        }
    }

    /// Whether the activity has ended, or has to make way. One that has ended completes its order.
    fn is_over(&self, skills: &mut Skills, world: &World) -> bool {
        let is_upright = world.posture() == Posture::Upright;
        let (is_over, is_order_done) = match (&self.activity, &skills.order) {
            (Activity::Scripted, _) | (Activity::Posing, Order::Pose(_)) => (false, false),
            (Activity::Learned(runner), order) => (!self.goes_on(runner, order, world), false),
            (Activity::Kicking(playback), order) => {
                (playback.is_finished(), matches!(order, Order::Kick { .. }))
            }
            (Activity::Playing(playback), Order::Play { motion, is_mirrored })
                if playback.plays(&Motion::behind(motion), *is_mirrored) =>
            {
                (playback.is_finished(), true)
            }
            (Activity::Playing(_) | Activity::Posing, _) => (true, false),
            (Activity::Recovering, _) => (is_upright && !self.recovery.is_getting_up(), false),
            (Activity::Beaming { cycles, .. }, _) => {
                (*cycles >= BEAM_CYCLES + LANDING_CYCLES, false)
            }
        };
        if is_over && is_order_done {
            skills.order = Order::Stand;
        }
        is_over
    }

    fn goes_on(&self, runner: &PolicyRunner, order: &Order, world: &World) -> bool {
        let (name, skill) = (runner.learned.name, runner.learned.skill);
        match (self.repertoire.joint_skill(order), &runner.base, order) {
            (Some(ordered), ..) => ordered.name == name,
            (None, Base::Joints, _) | (None, _, Order::Play { .. } | Order::Pose(_)) => false,
            _ => {
                world.posture() == Posture::Upright
                    || skill.is_urgent()
                        && skill.may_start(&self.repertoire.situation(world, order, Some(name)))
            }
        }
    }

    /// Starts whatever does not wait for a learned skill's turn.
    fn begin_activity(
        &mut self,
        gait: &impl ScriptedGait,
        start: &Joints<f64>,
        world: &World,
        skills: &mut Skills,
    ) {
        let is_free = matches!(self.activity, Activity::Scripted | Activity::Recovering);
        match (&self.activity, &skills.order) {
            (_, Order::Play { motion, is_mirrored }) if is_free => {
                let (model, motion) = (world.robot_type().model(), Motion::behind(motion));
                self.activity =
                    Activity::Playing(Playback::new(model, motion, *is_mirrored, start));
            }
            (_, Order::Pose(_)) if is_free => self.activity = Activity::Posing,
            (_, order) if is_free && let Some(learned) = self.repertoire.joint_skill(order) => {
                self.activity = Activity::Learned(PolicyRunner::new(learned, Base::Joints));
            }
            (Activity::Scripted, _) if world.posture() != Posture::Upright => {
                self.recovery.begin();
                self.activity = Activity::Recovering;
            }
            (Activity::Scripted | Activity::Learned(_), _) => {
                self.recovery.stay_up();
                self.kick_if_ready(gait, start, world, skills);
            }
            _ => {}
        }
    }

    fn kick_if_ready(
        &mut self,
        gait: &impl ScriptedGait,
        start: &Joints<f64>,
        world: &World,
        skills: &mut Skills,
    ) {
        let Order::Kick { kick, direction } = skills.order else { return };
        let (lifting, velocity) = match &self.activity {
            Activity::Scripted => (gait.step().lifting_foot(), gait.velocity()),
            Activity::Learned(runner)
                if kick.is_learned() || !self.repertoire.embodiment.has_scripted_walk() =>
            {
                (runner.lifting_foot(), world.velocity())
            }
            _ => return,
        };
        let Some(foot) = lifting else { return };
        let strike = Strike::new(kick, direction, &self.repertoire);
        if !self.navigator.kicker.is_ready(&strike, foot, velocity, world) {
            return;
        }
        let (model, motion) = (world.robot_type().model(), strike.motion.clone());
        self.activity = match strike.learned {
            Some(learned) => {
                skills.order = Order::Stand;
                let swing = Swing::new(model, motion, foot, (strike.request(), direction), start);
                Activity::Learned(PolicyRunner::new(learned, Base::Swing(swing)))
            }
            None => Activity::Kicking(Playback::new(model, motion, foot == BodySide::Left, start)),
        };
    }

    /// Hands over between the scripted gait and the learned skills, and commands the one that plays.
    fn choose_skill(
        &mut self,
        gait: &mut impl ScriptedGait,
        start: &Joints<f64>,
        world: &World,
        skills: &Skills,
    ) {
        let situation = Situation {
            target: self.locomotion,
            arrived: self.navigator.route.filter(|_| skills.status.has_arrived),
            ..self.repertoire.situation(world, &skills.order, self.activity.playing())
        };
        let is_scripted = matches!(self.activity, Activity::Scripted);
        let wanted = situation.choose(is_scripted && gait.is_stepping());
        let stepping = |next, step| Activity::Learned(PolicyRunner::new(next, Base::Steps(step)));
        match (&mut self.activity, wanted) {
            (Activity::Scripted, Some(next)) => {
                let step = Step { has_just_landed: false, ..gait.step() };
                self.activity = stepping(next, step);
            }
            (Activity::Learned(PolicyRunner { learned, base: Base::Steps(_), .. }), Some(next))
                if next.skill.is_urgent() =>
            {
                *learned = next.clone();
            }
            (Activity::Learned(runner), _) if let Some(step) = runner.handover() => {
                let steering = &situation.parameters.gait;
                let is_calm = world.velocity().length() < steering.rest_speed
                    && world.up().z() > steering.rest_tilt.cos();
                runner.calm_steps =
                    if wanted.is_none() && is_calm { runner.calm_steps + 1 } else { 0 };
                // With no skill wanted, a learned gait still has to bring the robot to rest.
                let next = wanted.or_else(|| Situation { target: None, ..situation }.choose_gait());
                match next.filter(|_| runner.calm_steps < CALM_STEPS) {
                    Some(next) if next.name == runner.learned.name => {}
                    Some(next) => self.activity = stepping(next, step),
                    None => {
                        self.activity = Activity::Scripted;
                        gait.restart(start);
                    }
                }
            }
            _ => {}
        }
        let swing = self.activity.swing().map(|swing| (swing.request, swing.direction));
        if let Activity::Learned(runner) = &mut self.activity {
            let situation = Situation { playing: Some(runner.learned.name), swing, ..situation };
            runner.command = runner.learned.skill.command(&situation).unwrap_or(runner.command);
        }
    }
}

/// What tasks do and ask that a behaviour cannot.
#[cfg(feature = "lab")]
impl Sequencer {
    /// Swaps the motions in mid-episode.
    pub(crate) fn set_repertoire(&mut self, repertoire: Arc<Repertoire>) {
        if let Activity::Learned(runner) = &mut self.activity {
            runner.rebind(&repertoire);
        }
        self.recovery.rebind(&repertoire);
        self.repertoire = repertoire;
    }

    pub(crate) fn recovery(&self) -> &Recovery {
        &self.recovery
    }

    /// The name of the learned skill that plays, other than a get-up, and its command.
    pub(crate) fn playing(&self) -> Option<(&'static str, crate::motion::PolicyCommand)> {
        self.runner().map(|runner| (runner.learned.name, runner.command))
    }

    /// Orders a kick, or changes the request of a learned one that has begun.
    pub(crate) fn request_kick(
        &mut self,
        skills: &mut Skills,
        direction: f64,
        request: super::skill::KickRequest,
    ) {
        if let Activity::Learned(PolicyRunner { base: Base::Swing(swing), .. }) = &mut self.activity
        {
            swing.request = request;
        } else {
            let mut kick = skills.capabilities.kick_over(request.distance);
            kick.flight.is_low = request.is_low && kick.is_learned();
            skills.kick_with(kick, direction);
        }
    }
}

impl Activity {
    fn runner<'a>(&'a self, recovery: &'a Recovery) -> Option<&'a PolicyRunner> {
        match self {
            Self::Learned(runner) => Some(runner),
            Self::Recovering => recovery.runner(),
            _ => None,
        }
    }

    fn playing(&self) -> Option<&'static str> {
        if let Self::Learned(runner) = self { Some(runner.learned.name) } else { None }
    }

    fn swing(&self) -> Option<&Swing> {
        match self {
            Self::Learned(PolicyRunner { base: Base::Swing(swing), .. }) => Some(swing),
            _ => None,
        }
    }
}
