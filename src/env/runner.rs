//! Plays a drill's episode frame by frame, in a simulation that is kept elsewhere.

use anyhow::Result;
use rabona_kinematics::{Pose, Vec2};
use rand_pcg::Pcg64Mcg;

use super::drill::AnyDrill;
use super::episode::{Episode, EpisodeState, TruthPair};
use super::measures::{FALLS, Measures, SELF_COLLISIONS};
use super::simulation::{Simulation, Truth};
use crate::analysis::torso_tracker::FRAME_SECONDS;

/// The cosine of the tilt (45°) at which an agent stops walking, and braces for the fall.
const BALANCE_LOST_BELOW: f64 = 0.707;
/// Between the robots as an episode begins, in metres.
const SPACING: f64 = 1.5;

#[derive(Clone, Debug)]
pub struct EpisodeRunner {
    drill: Box<dyn AnyDrill>,
    pub state: EpisodeState,
}

impl EpisodeRunner {
    /// Stands the robots where a drill expects them.
    pub fn line_up(sim: &mut dyn Simulation) -> Result<()> {
        let pose = |robot| (robot, Pose::new(-5.0, SPACING * robot as f64, 0.0));
        sim.reset_robots(&Vec::from_iter((0..sim.robots()).map(pose)), Vec2::zero()).map(drop)
    }

    /// Begins an episode in a simulation that has been [lined up](Self::line_up).
    pub fn begin(
        drill: &dyn AnyDrill,
        sim: &mut dyn Simulation,
        rng: Pcg64Mcg,
        level: f64,
    ) -> Result<Self> {
        let truths = (0..sim.robots()).map(|robot| sim.truth_of(robot));
        let state = EpisodeState {
            rng,
            level,
            flat_out: 0.0,
            frames: 0,
            truths: truths.map(TruthPair::at_rest).collect(),
            rewards: vec![Measures::default(); drill.spec().learners],
            is_terminated: false,
            has_failed: false,
            is_cut: false,
        };
        let mut runner = Self { drill: drill.boxed(), state };
        Episode::call(sim, &mut runner.state, |episode| runner.drill.reset(episode))?;
        runner.restart_clock();
        Ok(runner)
    }

    /// Makes this the episode's first frame.
    pub fn restart_clock(&mut self) {
        (self.state.frames, self.state.is_terminated, self.state.has_failed) = (0, false, false);
        self.state.rewards.iter_mut().for_each(Measures::clear);
    }

    /// Lets the drill give its first orders before a frame has been played.
    pub fn give_first_orders(&mut self, sim: &mut dyn Simulation) -> Result<()> {
        Episode::call(sim, &mut self.state, |episode| self.drill.step(episode))?;
        self.restart_clock();
        self.state.frames = 1;
        Ok(())
    }

    /// Has the drill reward the frame that the simulation has just played, and give its next orders.
    pub fn end_frame(&mut self, sim: &mut dyn Simulation) -> Result<()> {
        self.state.follow(sim);
        let is_balanced = |truth: &Truth| truth.torso.uprightness() >= BALANCE_LOST_BELOW;
        for (terms, truth) in self.state.rewards.iter_mut().zip(&self.state.truths) {
            let has_fallen = is_balanced(&truth.before) && !is_balanced(&truth.now);
            terms.add(FALLS, has_fallen);
            terms.add(SELF_COLLISIONS, truth.now.has_self_collision);
            self.state.is_terminated |= has_fallen;
        }
        Episode::call(sim, &mut self.state, |episode| self.drill.step(episode))?;
        self.state.frames += 1;
        Ok(())
    }

    pub fn is_out_of_time(&self) -> bool {
        f64::from(self.state.frames) * FRAME_SECONDS >= self.drill.spec().seconds
    }
}
