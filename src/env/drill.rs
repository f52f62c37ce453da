//! A task that says in code what to do and what is good, frame by frame.

use std::fmt;
use std::ops::Range;

use anyhow::Result;
use rabona_kinematics::frames::{Field, Torso};
use rabona_kinematics::{Pose, Transform, Vec2, Vec3};
use rand::RngExt;
use rand_pcg::Pcg64Mcg;

use crate::env::arena::{Arena, Truth};
use crate::env::tasks::Measures;
use crate::env::torso_tracker::FRAME_SECONDS;
use crate::skills::Skills;
use crate::world::World;

/// The measures that every drill has, besides its own.
pub const FALLS: &str = "falls";
pub const SELF_COLLISIONS: &str = "self_collisions";
/// The cosine of the tilt at which an agent gives up, and braces for the fall.
const BALANCE_LOST_BELOW: f64 = 0.707;

/// A task of one's own, for `eval`, `tune` and `train`.
///
/// `train` learns the policy of the drill's name, which [`Skills::perform`] plays. `tune` searches
/// the keyframe motion of that name. Both seek the highest sum of awards. A trial is played on a
/// clone of the drill, and a fall ends it.
pub trait Drill: Clone + Send + Sync + 'static {
    /// The names of its awards. A task file can weigh each.
    const MEASURES: &'static [&'static str];
    /// The longest that a trial lasts.
    const SECONDS: f64;

    /// Sets a trial up. The robot stands at (-5, 0) with the ball on the centre spot.
    fn begin(&mut self, _practice: &mut Practice<'_>) {}

    /// Gives orders and awards, every 0.04 s.
    fn coach(&mut self, practice: &mut Practice<'_>);
}

/// A [`Drill`] behind a pointer.
pub trait AnyDrill: Send + Sync {
    fn boxed(&self) -> Box<dyn AnyDrill>;
    fn measures(&self) -> &'static [&'static str];
    fn seconds(&self) -> f64;
    fn set_up(&mut self, practice: &mut Practice<'_>);
    fn judge(&mut self, practice: &mut Practice<'_>);
}

impl<D: Drill> AnyDrill for D {
    fn boxed(&self) -> Box<dyn AnyDrill> {
        Box::new(self.clone())
    }

    fn measures(&self) -> &'static [&'static str] {
        D::MEASURES
    }

    fn seconds(&self) -> f64 {
        D::SECONDS
    }

    fn set_up(&mut self, practice: &mut Practice<'_>) {
        self.begin(practice);
    }

    fn judge(&mut self, practice: &mut Practice<'_>) {
        self.coach(practice);
    }
}

impl Clone for Box<dyn AnyDrill> {
    fn clone(&self) -> Self {
        self.as_ref().boxed()
    }
}

impl fmt::Debug for dyn AnyDrill {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Drill").field(&self.measures()).finish()
    }
}

/// What a trial has come to.
#[derive(Clone, Debug)]
pub struct Score {
    pub rng: Pcg64Mcg,
    pub level: f64,
    pub frames: u32,
    pub measures: Measures,
    pub is_finished: bool,
    pub is_surprised: bool,
    truth: Truth,
    before: Truth,
}

/// One trial of a drill, in an arena that is kept elsewhere.
#[derive(Clone, Debug)]
pub struct Trial {
    drill: Box<dyn AnyDrill>,
    pub score: Score,
}

impl Trial {
    pub fn begin(
        drill: &dyn AnyDrill,
        arena: &mut dyn Arena,
        rng: Pcg64Mcg,
        level: f64,
    ) -> Result<Self> {
        let truth = arena.reset(Pose::new(-5.0, 0.0, 0.0), Vec2::zero())?;
        let measures = Measures::default();
        let score = Score {
            rng,
            level,
            frames: 0,
            measures,
            is_finished: false,
            is_surprised: false,
            truth,
            before: truth,
        };
        let mut trial = Self { drill: drill.boxed(), score };
        let mut practice = Practice { arena, score: &mut trial.score, fault: None };
        trial.drill.set_up(&mut practice);
        practice.fault.map_or(Ok(()), Err)?;
        trial.restart_clock();
        Ok(trial)
    }

    /// Forgets all that has led up to this moment.
    pub fn restart_clock(&mut self) {
        (self.score.frames, self.score.is_finished) = (0, false);
        self.score.measures.clear();
    }

    /// Lets the drill give orders before the first frame.
    pub fn brief(&mut self, arena: &mut dyn Arena) {
        self.drill.judge(&mut Practice { arena, score: &mut self.score, fault: None });
        self.restart_clock();
        self.score.frames = 1;
    }

    /// Plays a frame, which the drill then judges.
    pub fn advance(&mut self, arena: &mut dyn Arena) -> Result<()> {
        let mut practice = Practice { arena, score: &mut self.score, fault: None };
        practice.play_frame();
        let Score { truth, before, .. } = *practice.score;
        let has_fallen = truth.torso.uprightness() < BALANCE_LOST_BELOW
            && before.torso.uprightness() >= BALANCE_LOST_BELOW;
        practice.score.measures.add(FALLS, has_fallen);
        practice.score.measures.add(SELF_COLLISIONS, truth.has_self_collision);
        practice.score.is_finished |= has_fallen;
        self.drill.judge(&mut practice);
        practice.score.frames += 1;
        practice.fault.map_or(Ok(()), Err)
    }

    pub fn is_over(&self) -> bool {
        self.score.is_finished
            || f64::from(self.score.frames) * FRAME_SECONDS >= self.drill.seconds()
    }
}

/// A robot alone on a pitch, as its [`Drill`] sees it: with the truth, which the agent never gets.
pub struct Practice<'a> {
    pub(crate) arena: &'a mut dyn Arena,
    score: &'a mut Score,
    /// What has gone wrong with a server. It ends the trial once the drill returns.
    fault: Option<anyhow::Error>,
}

impl Practice<'_> {
    /// For giving orders.
    pub fn skills(&mut self) -> &mut Skills {
        self.arena.skills()
    }

    /// What the robot believes.
    pub fn world(&mut self) -> &World {
        self.arena.agent().world()
    }

    /// Where its torso really is.
    pub fn torso(&self) -> Transform<Torso, Field> {
        self.score.truth.torso
    }

    /// Its torso's velocity over the last frame, in m/s.
    pub fn velocity(&self) -> Vec3<Field> {
        (self.torso().origin() - self.score.before.torso.origin()) / FRAME_SECONDS
    }

    /// Its torso's angular velocity over the last frame, in rad/s.
    pub fn spin(&self) -> Vec3<Field> {
        let turn = self.torso().rotation() / self.score.before.torso.rotation();
        Vec3::from_raw(turn.scaled_axis() / FRAME_SECONDS)
    }

    /// Where the ball really is.
    pub fn ball(&self) -> Vec3<Field> {
        self.score.truth.ball
    }

    /// The ball's velocity over the last frame, in m/s.
    pub fn ball_velocity(&self) -> Vec3<Field> {
        (self.ball() - self.score.before.ball) / FRAME_SECONDS
    }

    /// Since the trial began. In training, that is when the policy first acted.
    pub fn seconds(&self) -> f64 {
        f64::from(self.score.frames) * FRAME_SECONDS
    }

    /// How hard to make the trial. It rises from 0 to 1 early in training, and is 1 elsewhere.
    pub fn level(&self) -> f64 {
        self.score.level
    }

    /// A number from the trial's seed.
    pub fn random(&mut self, range: Range<f64>) -> f64 {
        range.start + (range.end - range.start) * self.score.rng.random::<f64>()
    }

    /// Has the robot stand at a pose, and lays the ball down. It takes 0.84 s.
    pub fn reset(&mut self, pose: Pose<Field>, ball: Vec2<Field>) {
        self.follow(|arena| arena.reset(pose, ball));
        self.score.before = self.score.truth;
    }

    /// Lays the ball down at rest.
    pub fn place_ball(&mut self, position: Vec2<Field>) {
        self.roll_ball(position, Vec2::zero());
    }

    /// Likewise, with a velocity in m/s.
    pub(crate) fn roll_ball(&mut self, position: Vec2<Field>, velocity: Vec2<Field>) {
        self.fault = self.fault.take().or_else(|| self.arena.roll_ball(position, velocity).err());
    }

    /// Lets the robot follow its orders for a while, unjudged.
    pub fn wait(&mut self, seconds: f64) {
        (0..(seconds / FRAME_SECONDS).round() as u32).for_each(|_| self.play_frame());
    }

    /// Adds to one of the drill's [`MEASURES`](Drill::MEASURES).
    pub fn award(&mut self, measure: &'static str, value: f64) {
        self.score.measures.add(measure, if value.is_finite() { value } else { 0.0 });
    }

    /// Likewise, by so much a second for this frame.
    pub fn award_rate(&mut self, measure: &'static str, rate: f64) {
        self.award(measure, rate * FRAME_SECONDS);
    }

    /// Says that the robot could not have foreseen the order that it gets in this frame. What it
    /// did before is then not judged by what follows, which makes training much quicker.
    pub fn surprise(&mut self) {
        self.score.is_surprised = true;
    }

    /// Ends the trial after this frame.
    pub fn finish(&mut self) {
        self.score.is_finished = true;
    }

    fn play_frame(&mut self) {
        self.follow(|arena| arena.advance());
    }

    fn follow(&mut self, play: impl FnOnce(&mut dyn Arena) -> Result<Truth>) {
        if self.fault.is_none() {
            match play(self.arena) {
                Ok(truth) => self.score.before = std::mem::replace(&mut self.score.truth, truth),
                Err(fault) => self.fault = Some(fault),
            }
        }
    }
}

impl fmt::Debug for Practice<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Practice").field("score", &self.score).finish_non_exhaustive()
    }
}
