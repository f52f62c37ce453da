//! Plays the learned skills. They share one rhythm, and hand over to one another between two steps.

use std::sync::Arc;

use rabona_kinematics::frames::Field;
use rabona_kinematics::{Joints, Pose, wrap_angle};
use rabona_protocol::CYCLE;

use super::course::{Course, SPRINTING_PACE, WALKING_PACE};
use super::{Order, Skills};
use crate::motion::{
    ACTIONS, Action, Cue, DRIBBLE, KICK, Limbs, Observation, Policy, Repertoire, SPRINT, Stepper,
    WALK,
};
use crate::world::World;

/// Within the first of these distances from the ball a skill takes over, and past the second it
/// gives up. In metres.
const KICKING_RANGE: [f64; 2] = [0.8, 1.2];
const DRIBBLING_RANGE: [f64; 2] = [1.0, 1.6];
/// A keyframe kick is tuned to follow the IK gait, which so takes over here.
const KEYFRAME_RANGE: f64 = 1.2;
/// In m/s: a slower ball can be kicked, and a faster one has been.
const KICKABLE_SPEED: f64 = 0.4;
const KICKED_SPEED: f64 = 1.2;
const FOLLOW_THROUGH_SECONDS: f64 = 0.4;
/// The walk is not given a robot that is faster, in m/s.
const HANDOVER_SPEED: f64 = 1.5;
/// A robot can stand still after so many steps below this speed in m/s, and this tilt in radians.
const CALM_STEPS: u32 = 2;
const CALM_SPEED: f64 = 0.25;
const CALM_TILT: f64 = 0.15;

/// What a learned skill of one's own is told, besides how the robot's body is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Goal {
    pub(super) pose: Option<Pose<Field>>,
    pub(super) ball_direction: Option<f64>,
    pub(super) amount: f64,
}

impl Goal {
    /// With the way to this pose.
    #[must_use]
    pub fn with_pose(self, pose: Pose<Field>) -> Self {
        Self { pose: Some(pose), ..self }
    }

    /// With the ball's place and velocity, and this direction for it.
    #[must_use]
    pub fn with_ball(self, direction: f64) -> Self {
        Self { ball_direction: Some(direction), ..self }
    }

    /// With a number that means what the skill's training makes of it.
    #[must_use]
    pub fn with_amount(self, amount: f64) -> Self {
        Self { amount, ..self }
    }

    pub(super) fn is_finite(&self) -> bool {
        let pose = self.pose.map_or(0.0, |pose| pose.position.length() + pose.heading);
        (pose + self.ball_direction.unwrap_or(0.0) + self.amount).is_finite()
    }
}

/// A policy that has control of the joints.
#[derive(Clone, Debug)]
pub struct Pilot {
    pub name: &'static str,
    policy: Arc<Policy>,
    stepper: Stepper,
    pub cue: Cue,
    /// Seconds that are left of a kick after the ball has gone.
    follow_through: f64,
    calm_steps: u32,
}

impl Pilot {
    pub fn new(name: &'static str, repertoire: &Repertoire, stepper: Stepper) -> Self {
        let (policy, cue) = (repertoire.policies[name].clone(), Cue::default());
        Self { name, policy, stepper, cue, follow_through: 0.0, calm_steps: 0 }
    }

    pub fn is_following_through(&self) -> bool {
        self.follow_through > 0.0
    }

    /// Notices a kick, and says whether it has just been made.
    pub fn watch_ball(&mut self, world: &World) -> bool {
        self.follow_through -= CYCLE;
        let is_struck = self.name == KICK
            && self.cue.aim.is_some()
            && world.ball().velocity().length() > KICKED_SPEED;
        if is_struck {
            self.follow_through = FOLLOW_THROUGH_SECONDS;
        }
        is_struck
    }

    /// Hands over to the policy that is wanted, if this is a moment for it. If none is wanted, it
    /// brings the robot to rest, and then says that the IK gait may have it.
    pub fn yield_to(
        &mut self,
        wanted: Option<&'static str>,
        repertoire: &Repertoire,
        world: &World,
    ) -> bool {
        if !self.stepper.has_just_landed() || self.is_following_through() {
            return false;
        }
        let is_calm = world.velocity().length() < CALM_SPEED && world.up().z() > CALM_TILT.cos();
        self.calm_steps = if wanted.is_none() && is_calm { self.calm_steps + 1 } else { 0 };
        let next = wanted.or_else(|| gait(repertoire, None, Some(self.name), world));
        if let Some(name) = next.filter(|&name| name != self.name) {
            *self = Self::new(name, repertoire, self.stepper);
        }
        next.is_none() || self.calm_steps >= CALM_STEPS
    }

    /// Moves the targets on by one cycle. `explore` may vary the action.
    pub fn advance(
        &mut self,
        limbs: Limbs<'_>,
        world: &World,
        targets: &mut Joints<f64>,
        explore: impl FnOnce(&Policy, &Observation, &mut Action),
    ) {
        let (observation, mut action) =
            (self.stepper.observe(&self.cue, limbs, world), [0.0; ACTIONS]);
        self.policy.brain.act(&observation, &mut action);
        explore(&self.policy, &observation, &mut action);
        self.stepper.advance(world.robot_type().model(), &action, targets);
    }

    #[cfg(feature = "lab")]
    pub fn reload(&mut self, repertoire: &Repertoire) {
        self.policy = repertoire.policies[self.name].clone();
    }
}

/// The walk or the sprint. A type that has only one of them uses it for both.
fn gait(
    repertoire: &Repertoire,
    course: Option<Course>,
    playing: Option<&str>,
    world: &World,
) -> Option<&'static str> {
    let is_fast = playing != Some(WALK) && world.velocity().length() > HANDOVER_SPEED;
    let names = if is_fast || course.is_some_and(Course::is_open) {
        [SPRINT, WALK]
    } else {
        [WALK, SPRINT]
    };
    names.into_iter().find(|&name| repertoire.policies.contains_key(name))
}

impl Skills {
    /// The policy for the order, or none for the IK gait.
    pub(super) fn wanted_policy(
        &self,
        course: Option<Course>,
        world: &World,
    ) -> Option<&'static str> {
        let (playing, has) = (self.pilot().map(|pilot| pilot.name), |name| self.has_learned(name));
        let to_ball = world.pose().position.distance(world.ball().position());
        let is_within = |name, range: [f64; 2]| to_ball < range[usize::from(playing == Some(name))];
        let is_kickable =
            playing == Some(KICK) || world.ball().velocity().length() < KICKABLE_SPEED;
        match &self.order {
            Order::Perform { name, .. } if has(name) => Some(name),
            Order::Kick { kick, .. } if !kick.is_learned() && to_ball < KEYFRAME_RANGE => None,
            Order::Kick { .. } if has(KICK) && is_kickable && is_within(KICK, KICKING_RANGE) => {
                Some(KICK)
            }
            Order::Dribble { .. } if has(DRIBBLE) && is_within(DRIBBLE, DRIBBLING_RANGE) => {
                Some(DRIBBLE)
            }
            // A robot that stands and is pushed steps, and a learned gait does that better.
            _ if course.is_some() || self.is_ik_stepping() => {
                gait(&self.repertoire, course, playing, world)
            }
            _ => None,
        }
    }

    /// What the order asks of the policy that plays.
    pub(super) fn cue(&self, pilot: &Pilot, course: Option<Course>, world: &World) -> Cue {
        let top_pace = if pilot.name == SPRINT { SPRINTING_PACE } else { WALKING_PACE };
        let rest = Cue { pace: top_pace, ..Cue::default() };
        let arrived = self
            .route
            .filter(|_| self.has_arrived)
            .map(|route| Course::Along { route, pace: top_pace });
        let cue = course.or(arrived).map_or(rest, |course| course.cue(top_pace));
        let aim = |direction: f64| wrap_angle(direction - world.pose().heading);
        match self.order {
            _ if pilot.is_following_through() => rest,
            Order::Kick { kick, direction } if pilot.name == KICK => {
                Cue { aim: Some(aim(direction)), amount: kick.request(), pace: top_pace, ..cue }
            }
            Order::Dribble { direction } if pilot.name == DRIBBLE => {
                Cue { aim: Some(aim(direction)), pace: top_pace, ..cue }
            }
            Order::Perform { name, goal } if pilot.name == name => {
                Cue { aim: goal.ball_direction.map(aim), amount: goal.amount, ..cue }
            }
            _ if course.is_some() && self.wanted_policy(course, world).is_none() => rest,
            _ => cue,
        }
    }
}
