//! An episode as its drill sees it.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use rabona_kinematics::frames::{Field, Torso};
use rabona_kinematics::{Pose, Transform, Vec2, Vec3};
use rand::RngExt;
use rand_pcg::Pcg64Mcg;

use super::config::Numbers;
use super::measures::{Measures, frames};
use super::simulation::{AnyAgent, Simulation, Truth, TruthPair};
use crate::analysis::torso_tracker::FRAME_SECONDS;
use crate::soccer::{Skills, World};

/// Reward terms are clamped to this size, so that no return overflows a 32-bit float.
const LARGEST_REWARD: f64 = 1e6;

#[derive(Clone, Debug)]
pub struct EpisodeState {
    pub rng: Pcg64Mcg,
    /// The curriculum level, from 0 to 1.
    pub level: f64,
    /// The share of episodes that only ask for the top speed or distance.
    pub flat_out: f64,
    /// The task's `[episode]`.
    pub numbers: Arc<Numbers>,
    pub frames: u32,
    /// By robot.
    pub truths: Vec<TruthPair>,
    /// By learner: the reward terms since they were last cleared.
    pub rewards: Vec<Measures>,
    pub is_terminated: bool,
    /// See [`Episode::fail`].
    pub has_failed: bool,
    /// See [`Episode::cut_trajectory`].
    pub is_cut: bool,
}

impl EpisodeState {
    /// Takes in the frame that the simulation has just played.
    pub fn follow(&mut self, sim: &dyn Simulation) {
        for (robot, truth) in self.truths.iter_mut().enumerate() {
            *truth = TruthPair { now: sim.truth_of(robot), before: truth.now };
        }
    }
}

/// What a [`Drill`](crate::Drill) can see and do. It gets the truth, which the agent never does.
///
/// Its methods are about the first robot, unless it came from [`robot`](Self::robot).
pub struct Episode<'a> {
    pub(crate) sim: &'a mut dyn Simulation,
    state: &'a mut EpisodeState,
    robot: usize,
    /// The first error. It ends the episode once the drill returns.
    error: &'a mut Option<anyhow::Error>,
}

impl Episode<'_> {
    /// Calls a drill's method, and returns the first error that it met.
    pub(super) fn call(
        sim: &mut dyn Simulation,
        state: &mut EpisodeState,
        method: impl FnOnce(&mut Episode<'_>),
    ) -> Result<()> {
        let mut error = None;
        method(&mut Episode { sim, state, robot: 0, error: &mut error });
        error.map_or(Ok(()), Err)
    }

    /// The same episode, about the robot with this index.
    ///
    /// # Panics
    /// Unless the index is below the drill's [`ROBOTS`](crate::Drill::ROBOTS).
    #[track_caller]
    pub fn robot(&mut self, index: usize) -> Episode<'_> {
        let robots = self.state.truths.len();
        assert!(index < robots, "there is no robot {index}: the drill's ROBOTS is {robots}");
        Episode { sim: self.sim, state: self.state, robot: index, error: self.error }
    }

    /// For giving orders.
    pub fn skills(&mut self) -> &mut Skills {
        &mut self.sim.agent_of(self.robot).skills
    }

    pub(crate) fn agent(&mut self) -> &mut AnyAgent {
        self.sim.agent_of(self.robot)
    }

    /// What the robot believes.
    pub fn world(&mut self) -> &World {
        self.sim.agent_of(self.robot).world()
    }

    /// Where its torso really is.
    pub fn torso(&self) -> Transform<Torso, Field> {
        self.truth().now.torso
    }

    /// Its torso's velocity over the last frame, in m/s.
    pub fn velocity(&self) -> Vec3<Field> {
        self.truth().velocity()
    }

    /// Its torso's angular velocity over the last frame, in rad/s.
    pub fn spin(&self) -> Vec3<Field> {
        self.truth().spin()
    }

    /// Where the ball really is.
    pub fn ball(&self) -> Vec3<Field> {
        self.truth().now.ball
    }

    /// The ball's velocity over the last frame, in m/s.
    pub fn ball_velocity(&self) -> Vec3<Field> {
        self.truth().ball_velocity()
    }

    /// Whether the referee is removing it for running into an opponent.
    pub(crate) fn has_charged(&self) -> bool {
        self.truth().now.has_charged
    }

    /// Seconds since the episode began. In training, that is when the policy first acted.
    pub fn seconds(&self) -> f64 {
        f64::from(self.state.frames) * FRAME_SECONDS
    }

    /// Draws whether the episode only asks for the top speed or distance.
    pub(crate) fn draw_flat_out(&mut self) -> bool {
        self.state.flat_out > 0.0 && self.state.rng.random_bool(self.state.flat_out)
    }

    /// The curriculum level. It rises from 0 to 1 early in training, and is 1 elsewhere.
    pub fn level(&self) -> f64 {
        self.state.level
    }

    /// A uniform random number from the episode's seed.
    pub fn random(&mut self, range: Range<f64>) -> f64 {
        range.start + (range.end - range.start) * self.state.rng.random::<f64>()
    }

    /// True with this probability.
    pub fn chance(&mut self, probability: f64) -> bool {
        self.random(0.0..1.0) < probability
    }

    /// A number from the task's `[episode]`. A key that it lacks fails the episode with an error.
    pub fn number(&mut self, key: &str) -> f64 {
        let number = self.state.numbers.number(key);
        self.or_fail(number)
    }

    /// A uniform random number from a range in the task's `[episode]`.
    pub fn draw(&mut self, key: &str) -> f64 {
        let range = self.range(key);
        self.random(range)
    }

    /// Likewise, but uniform in its square root, so that small values are more likely.
    pub(crate) fn draw_small(&mut self, key: &str) -> f64 {
        let Range { start, end } = self.range(key);
        self.random(start.max(0.0).sqrt()..end.max(0.0).sqrt()).powi(2)
    }

    /// True with the probability that the task's `[episode]` gives.
    pub(crate) fn happens(&mut self, share: &str) -> bool {
        let probability = self.number(share);
        self.chance(probability)
    }

    /// Likewise, but as much more rarely as the curriculum's level is below 1.
    pub(crate) fn happens_at_level(&mut self, share: &str) -> bool {
        let probability = self.number(share) * self.level();
        self.chance(probability)
    }

    pub(crate) fn range(&mut self, key: &str) -> Range<f64> {
        let range = self.state.numbers.range(key);
        self.or_fail(range)
    }

    /// Stops the whole run, as its config cannot be played.
    pub(crate) fn refuse(&mut self, problem: &'static str) {
        *self.error = Some(anyhow!(problem));
    }

    fn or_fail<T: Default>(&mut self, result: Result<T>) -> T {
        result.map_err(|error| *self.error = Some(error)).unwrap_or_default()
    }

    /// Has the robot stand at a pose, and lays the ball down. It takes 0.84 s.
    pub fn reset(&mut self, pose: Pose<Field>, ball: Vec2<Field>) {
        let robot = self.robot;
        self.play(|sim| sim.reset_robots(&[(robot, pose)], ball));
        self.state.truths.iter_mut().for_each(|truth| truth.before = truth.now);
    }

    /// Lays the ball down at rest.
    pub fn place_ball(&mut self, position: Vec2<Field>) {
        self.roll_ball(position, Vec2::zero());
    }

    /// Lays the ball down with a velocity, in m/s.
    pub fn roll_ball(&mut self, position: Vec2<Field>, velocity: Vec2<Field>) {
        self.sim.roll_ball(position, velocity);
    }

    /// Lets the robots follow their orders for a while, without rewards.
    pub fn wait(&mut self, seconds: f64) {
        (0..frames(seconds)).for_each(|_| self.play(|sim| sim.advance()));
    }

    /// Adds to one of the robot's reward terms, which are the drill's
    /// [`MEASURES`](crate::Drill::MEASURES). A value that is not finite counts as zero.
    pub fn reward(&mut self, term: &'static str, value: f64) {
        let value = if value.is_finite() { value } else { 0.0 };
        match self.state.rewards.get_mut(self.robot) {
            Some(terms) => terms.add(term, value.clamp(-LARGEST_REWARD, LARGEST_REWARD)),
            None => {
                let robot = self.robot;
                *self.error = Some(anyhow!("robot {robot} is rewarded, but is not among LEARNERS"));
            }
        }
    }

    /// [`reward`](Self::reward) for this frame, at a rate for each second.
    pub fn reward_rate(&mut self, term: &'static str, rate: f64) {
        self.reward(term, rate * FRAME_SECONDS);
    }

    /// Bootstraps the return here, though the episode goes on. Call it when the robot gets an order
    /// that it could not have foreseen. Earlier actions are then not judged by that order's rewards,
    /// which lowers the variance of the advantages.
    pub fn cut_trajectory(&mut self) {
        self.state.is_cut = true;
    }

    /// Ends the episode after this frame, and marks it terminal, so its value is not bootstrapped.
    pub fn terminate(&mut self) {
        self.state.is_terminated = true;
    }

    /// Ends the episode with a mistake that is rare and sudden, so that it is retried as a fall is.
    pub(crate) fn fail(&mut self) {
        (self.state.is_terminated, self.state.has_failed) = (true, true);
    }

    pub(crate) fn is_terminated(&self) -> bool {
        self.state.is_terminated
    }

    /// Lets the episode go on, although a learner has fallen in this frame.
    pub(crate) fn allow_fall(&mut self) {
        self.state.is_terminated = false;
    }

    /// Plays the simulation directly, without rewards.
    pub(crate) fn with_simulation<T>(
        &mut self,
        play: impl FnOnce(&mut dyn Simulation, &mut Pcg64Mcg) -> Result<T>,
    ) -> Option<T> {
        let result = play(self.sim, &mut self.state.rng);
        self.state.follow(self.sim);
        result.map_err(|error| *self.error = Some(error)).ok()
    }

    fn truth(&self) -> &TruthPair {
        &self.state.truths[self.robot]
    }

    fn play(&mut self, play: impl FnOnce(&mut dyn Simulation) -> Result<Truth>) {
        if self.error.is_none() {
            *self.error = play(self.sim).err();
            self.state.follow(self.sim);
        }
    }
}

impl fmt::Debug for Episode<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Episode").field("state", &self.state).finish_non_exhaustive()
    }
}
