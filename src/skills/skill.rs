//! What a learned skill is, and what it decides from.

use std::fmt::Debug;
use std::ops::Index;
use std::sync::Arc;

use rabona_kinematics::wrap_angle;

use super::embodiment::{Embodiment, Kicking};
use super::locomotion::LocomotionTarget;
use super::names::{APPROACH, KICK, LOCOMOTION, SPRINT, WALK};
use super::parameters::{GaitSteering, SkillParameters};
use super::route::Route;
use crate::motion::{Mobility, Policy, PolicyCommand, Term};
use crate::soccer::{Goal, Order, World};

/// A keyframe kick is tuned to start from the scripted gait, which takes over this far from the
/// ball, in metres.
const KEYFRAME_KICK_RANGE: f64 = 1.2;
/// A gait's average speed over a few metres, as a share of its top speed.
pub const AVERAGE_SPEED_SHARE: f64 = 0.8;

/// The code around a policy: when it plays, what it is told, and how it takes over.
///
/// To add one of ours, implement this in a file under `learned/`, and name it in the list there.
pub trait Skill: Debug + Sync {
    fn role(&self) -> Role {
        Role::Specialist
    }

    /// Whether it should make the next step. One that the kicker or an order starts never asks to.
    fn may_start(&self, _situation: &Situation<'_>) -> bool {
        false
    }

    /// What its policy is told in this cycle. With none it keeps its last command, as a skill that
    /// finishes its step under a new order must, or it would fall.
    fn command(&self, situation: &Situation<'_>) -> Option<PolicyCommand>;

    /// What a new policy observes, unless its task says otherwise.
    #[cfg_attr(not(feature = "lab"), allow(dead_code, reason = "only the lab makes policies"))]
    fn observation(&self) -> &'static [Term] {
        Term::BODY_AND_COMMAND
    }

    /// What `rabona train` adds to that. Python's environments keep their documented sizes.
    #[cfg_attr(not(feature = "lab"), allow(dead_code, reason = "only the lab makes policies"))]
    fn trained_terms(&self) -> &'static [Term] {
        &[]
    }

    /// Whether it takes over in mid-step, and goes on through a fall for as long as it may start.
    /// Any other takes over as a foot lands, and a fall ends it.
    fn is_urgent(&self) -> bool {
        false
    }

    /// The highest speed in m/s at which the gait may lead up to it, with `room` metres and `turn`
    /// radians left to the ball. It has none under an order that is not its own.
    fn entry_speed(&self, _situation: &Situation<'_>, _room: f64, _turn: f64) -> Option<f64> {
        None
    }

    /// Lets routes be planned with what it can do.
    fn adjust(&self, _: &mut Handling, _: &Policy, _: &SkillSet, _: &SkillParameters) {}

    /// Whether [`Skills::perform`](crate::Skills::perform) plays it.
    fn can_be_performed(&self) -> bool {
        self.role() == Role::Own
    }

    /// Whether its targets are corrected where limbs would collide.
    fn is_guarded(&self) -> bool {
        true
    }

    /// The keyframe motion that it plays in place of, unless that has the policy's own name.
    fn replaced_motion(&self) -> Option<&'static str> {
        None
    }

    /// The skills from earlier folders that cannot play beside it.
    fn supersedes(&self) -> &'static [&'static str] {
        &[]
    }

    /// The name under which its policy stays once another has superseded it.
    fn name_when_superseded(&self) -> Option<&'static str> {
        None
    }

    fn as_kick(&self) -> Option<&dyn KickSkill> {
        None
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It goes wherever an order leads, while no other skill plays.
    Gait,
    /// It carries out a part of one order.
    Specialist,
    /// Likewise, but only in the service of another skill, so users are not told of it.
    Auxiliary,
    /// A user's.
    Own,
}

/// A skill that swings a leg along keyframes. The kicker starts it, when the ball is in its window.
pub trait KickSkill {
    /// The longest distance that it is trained for, in metres.
    fn longest(&self, kicking: Kicking) -> f64;

    /// Whether the policy's last output sets the tempo of the keyframes.
    fn sets_tempo(&self) -> bool;

    /// Its window when a gait leads up to it, after `seconds` at the ball.
    fn stance_window(&self, distance: f64, seconds: f64, parameters: &SkillParameters) -> Window;
}

/// How far the robot may be from a kick's stance for the kick to start.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    /// In metres.
    pub ahead: f64,
    pub aside: f64,
    /// In radians.
    pub heading: f64,
    /// The robot's and the ball's, in m/s.
    pub speed: f64,
    pub ball_speed: f64,
}

impl Window {
    /// That of a kick out of a run.
    pub fn in_stride(parameters: &SkillParameters) -> Self {
        let kick = &parameters.kick;
        Self {
            ahead: kick.stride_ahead,
            aside: kick.stride_aside,
            heading: kick.stride_heading,
            speed: f64::INFINITY,
            ball_speed: kick.stride_rolling_ball,
        }
    }

    /// The factor by which a window has widened after `seconds` at the ball.
    pub fn impatience(seconds: f64, parameters: &SkillParameters) -> f64 {
        1.0 + (seconds / parameters.kick.patience - 1.0).clamp(0.0, 2.0)
    }

    /// The same with the tolerances of position and heading scaled.
    pub fn scaled(self, factor: f64) -> Self {
        let [ahead, aside, heading] = [self.ahead, self.aside, self.heading].map(|it| it * factor);
        Self { ahead, aside, heading, ..self }
    }

    /// The same after `seconds` at the ball.
    pub fn after(self, seconds: f64, parameters: &SkillParameters) -> Self {
        let impatience = Self::impatience(seconds, parameters);
        Self { speed: self.speed * impatience, ..self.scaled(impatience) }
    }
}

/// What a learned kick is asked for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KickRequest {
    /// In metres.
    pub distance: f64,
    /// Whether the ball is to stay below the crossbar.
    pub is_low: bool,
}

impl KickRequest {
    pub const SHORTEST: f64 = 3.0;

    /// The height that the ball should not exceed, in metres.
    pub fn height_limit(self) -> f64 {
        if self.is_low { 0.6 } else { 4.0 }
    }
}

/// What routes are planned with. Speeds are in m/s, and decelerations in m/s².
#[derive(Clone, Copy, Debug)]
pub struct Handling {
    /// The average over a few metres.
    pub cruising_speed: f64,
    /// The highest on a route.
    pub top_speed: f64,
    /// In rad/s.
    pub turning: f64,
    /// Down to the speed at which another skill takes over.
    pub slowing: f64,
    /// Down to rest, which is planned for `stopping_margin` metres before the end.
    pub stopping: f64,
    pub stopping_margin: f64,
    /// Of the integrator that corrects an ordered velocity, in 1/s.
    pub velocity_gain: f64,
}

impl Handling {
    /// For a learned gait.
    pub fn measured(mobility: Mobility, steering: &GaitSteering) -> Self {
        let braking = steering.braking_share * mobility.braking;
        Self {
            cruising_speed: AVERAGE_SPEED_SHARE * mobility.speed,
            top_speed: f64::INFINITY,
            turning: mobility.turning,
            slowing: braking,
            stopping: braking,
            stopping_margin: steering.stopping_margin,
            velocity_gain: 0.0,
        }
    }

    /// For the scripted gait. That brakes by itself, so these limits lie above its speed.
    pub fn scripted(cruising_speed: f64, steering: &GaitSteering) -> Self {
        let learned = Self::measured(Mobility::default(), steering);
        Self { cruising_speed, top_speed: 2.6, stopping: 2.4, stopping_margin: 0.8, ..learned }
    }

    /// The highest speed from which the gait slows down to `speed` within `room` metres.
    pub fn slowing_to(&self, speed: f64, room: f64) -> f64 {
        (speed.powi(2) + 2.0 * self.slowing * room.max(0.0)).sqrt().min(self.top_speed)
    }

    /// The highest speed from which it stops within `room` metres. At a walk it always can.
    pub fn stopping_within(&self, room: f64, steering: &GaitSteering) -> f64 {
        let squared = 2.0 * self.stopping * (room - self.stopping_margin).max(0.0);
        squared.sqrt().max(steering.walk_pace).min(self.top_speed)
    }
}

/// A policy, with the skill that plays it.
#[derive(Clone, Debug)]
pub struct LearnedSkill {
    pub name: &'static str,
    pub skill: &'static dyn Skill,
    pub policy: Arc<Policy>,
    /// Of two skills that may start, the one with the lower rank does.
    pub rank: usize,
}

impl PartialEq for LearnedSkill {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name && self.policy == other.policy
    }
}

/// The learned skills of one robot type, by rank.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SkillSet(Vec<LearnedSkill>);

impl SkillSet {
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &LearnedSkill> + Clone {
        self.0.iter()
    }

    /// In alphabetical order.
    #[cfg(feature = "lab")]
    pub fn names(&self) -> Vec<&'static str> {
        let mut names = Vec::from_iter(self.iter().map(|learned| learned.name));
        names.sort_unstable();
        names
    }

    pub fn find(&self, name: &str) -> Option<&LearnedSkill> {
        self.iter().find(|learned| learned.name == name)
    }

    pub fn get(&self, name: &str) -> Option<&Arc<Policy>> {
        self.find(name).map(|learned| &learned.policy)
    }

    pub fn contains(&self, name: &str) -> bool {
        self.find(name).is_some()
    }

    /// Whether our skill of this name plays. A stored policy of a user's may have taken the name.
    pub fn has_ours(&self, name: &str) -> bool {
        self.find(name).is_some_and(|learned| learned.skill.role() != Role::Own)
    }

    /// The name of the policy that plays a skill. `locomotion` stands in for `walk` and `sprint`.
    pub fn policy_for<'a>(&self, skill: &'a str) -> Option<&'a str> {
        let stands_in = || [WALK, SPRINT].contains(&skill) && self.has_ours(LOCOMOTION);
        self.contains(skill).then_some(skill).or_else(|| stands_in().then_some(LOCOMOTION))
    }

    /// Whether an approach leads to the learned kick, out of a run.
    pub fn kicks_in_stride(&self) -> bool {
        self.has_ours(APPROACH) && self.contains(KICK)
    }

    /// Whether the policy of this name has learned to meet a ball of any speed. Any other waits
    /// until the ball is slow.
    pub fn meets_rolling_balls(&self, name: &str) -> bool {
        self.get(name).is_some_and(|policy| policy.spec.observes(Term::BallPath))
    }

    pub fn insert(&mut self, learned: LearnedSkill) {
        self.0.retain(|known| known.name != learned.name);
        let key = |it: &LearnedSkill| (it.rank, it.name);
        self.0.insert(self.0.partition_point(|known| key(known) < key(&learned)), learned);
    }

    pub fn remove(&mut self, is_removed: impl Fn(&LearnedSkill) -> bool) -> Vec<LearnedSkill> {
        self.0.extract_if(.., |learned| is_removed(learned)).collect()
    }
}

impl Index<&str> for SkillSet {
    type Output = Arc<Policy>;

    fn index(&self, name: &str) -> &Arc<Policy> {
        self.get(name).unwrap_or_else(|| panic!("there is no `{name}`"))
    }
}

/// All that a skill decides from, in one cycle.
#[derive(Clone, Copy, Debug)]
pub struct Situation<'a> {
    pub world: &'a World,
    pub order: &'a Order,
    /// Where the order wants the legs to go, or none to stand.
    pub target: Option<LocomotionTarget>,
    /// What is left of the route, once the robot has arrived.
    pub arrived: Option<Route>,
    /// The name of the policy that plays.
    pub playing: Option<&'static str>,
    /// The request and the direction of a learned kick that has begun.
    pub swing: Option<(KickRequest, f64)>,
    pub learned: &'a SkillSet,
    pub parameters: &'a SkillParameters,
    pub handling: Handling,
    pub embodiment: &'static dyn Embodiment,
}

impl<'a> Situation<'a> {
    /// The skill that should make the next step, or none for the scripted gait.
    pub fn choose(&self, is_stepping: bool) -> Option<&'a LearnedSkill> {
        let specialist = || {
            let mut others = self.learned.iter().filter(|it| it.skill.role() != Role::Gait);
            others.find(|it| it.skill.may_start(self))
        };
        // The scripted gait starts stepping when it is pushed, and a learned one recovers better.
        let needs_gait = (self.target.is_some() || is_stepping) && !self.needs_scripted_gait();
        self.performed().or_else(specialist).or_else(|| needs_gait.then(|| self.choose_gait())?)
    }

    /// The first gait that may start, or else the last.
    pub fn choose_gait(&self) -> Option<&'a LearnedSkill> {
        let mut gaits = self.learned.iter().filter(|it| it.skill.role() == Role::Gait);
        gaits.clone().find(|it| it.skill.may_start(self)).or_else(|| gaits.next_back())
    }

    /// The skill that the order names.
    pub fn performed(&self) -> Option<&'a LearnedSkill> {
        let Order::Perform { name, .. } = self.order else { return None };
        self.learned.find(name).filter(|it| it.skill.can_be_performed())
    }

    /// The order's goal, if that names the policy that plays.
    pub fn goal(&self) -> Option<Goal> {
        match *self.order {
            Order::Perform { name, goal } if self.is_playing(name) => Some(goal),
            _ => None,
        }
    }

    /// Whether a learned gait has to stop, for a keyframe kick.
    pub fn needs_scripted_gait(&self) -> bool {
        self.embodiment.has_scripted_walk()
            && matches!(self.order, Order::Kick { kick, .. } if !kick.is_learned())
            && self.ball_distance() < KEYFRAME_KICK_RANGE
    }

    pub fn is_playing(&self, name: &str) -> bool {
        self.playing == Some(name)
    }

    pub fn ball_distance(&self) -> f64 {
        self.world.pose().position.distance(self.world.ball().position())
    }

    /// The remaining length of the route, if there is one.
    pub fn distance(&self) -> Option<f64> {
        self.target.and_then(LocomotionTarget::distance)
    }

    /// A direction on the field, relative to the heading.
    pub fn aim(&self, direction: f64) -> Option<f64> {
        Some(wrap_angle(direction - self.world.pose().heading))
    }

    /// The command that leads to the target at up to `speed`, or holds the pose that has been
    /// reached, for a gait that turns at `turning` rad/s.
    pub fn route_command(&self, speed: f64, turning: f64) -> PolicyCommand {
        let arrived = self.arrived.map(|route| LocomotionTarget::Along { route, max_speed: speed });
        match self.target.or(arrived) {
            Some(target) => target.command(speed, turning, &self.parameters.gait),
            None => PolicyCommand::stop(speed),
        }
    }

    /// The same for one of our skills, which sees only as far as it takes to stop.
    pub fn gait_command(&self, speed: f64) -> PolicyCommand {
        PolicyCommand { is_way_paced: true, ..self.route_command(speed, self.handling.turning) }
    }
}
