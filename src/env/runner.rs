//! Plays a drill's episode frame by frame, in a simulation that is kept elsewhere.

use std::sync::Arc;

use anyhow::Result;
use rabona_kinematics::{Pose, Vec2};
use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;

use super::config::Numbers;
use super::drill::AnyDrill;
use super::episode::{Episode, EpisodeState};
use super::measures::{FALLS, Measures, SELF_COLLISIONS};
use super::simulation::{Simulation, Truth, TruthPair};
use crate::analysis::torso_tracker::FRAME_SECONDS;
use crate::soccer::DOWN_BELOW;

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
        numbers: Arc<Numbers>,
    ) -> Result<Self> {
        let truths = (0..sim.robots()).map(|robot| sim.truth_of(robot));
        let state = EpisodeState {
            rng,
            level,
            flat_out: 0.0,
            numbers,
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

    /// Plays a whole episode with the robots' own policies. Returns its reward terms, summed over the learners.
    pub fn play(
        drill: &dyn AnyDrill,
        sim: &mut dyn Simulation,
        rng: &mut Pcg64Mcg,
        numbers: Numbers,
    ) -> Result<Measures> {
        let mut runner = Self::begin(drill, sim, Pcg64Mcg::from_rng(rng), 1.0, numbers.into())?;
        while !runner.state.is_terminated && runner.seconds_left() > 0.0 {
            sim.play_frame()?;
            runner.end_frame(sim)?;
        }
        let mut sums = Measures::default();
        drill.spec().measures.iter().for_each(|name| sums.add(name, 0));
        runner.state.rewards.iter().for_each(|terms| sums.add_scaled(terms, 1.0));
        Ok(sums)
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
        let is_balanced = |truth: &Truth| truth.torso.uprightness() >= DOWN_BELOW;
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

    pub fn seconds_left(&self) -> f64 {
        self.drill.spec().seconds - f64::from(self.state.frames) * FRAME_SECONDS
    }
}
