//! One twin, on which the policy in training plays trial after trial.

use std::collections::{BTreeMap, VecDeque};
use std::f64::consts::PI;
use std::sync::Arc;

use anyhow::{Result, bail};
use rabona_kinematics::Vec2;
use rabona_learning::Trajectory;
use rand::{Rng, RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::Syllabus;
use crate::env::arena::{Arena, TwinArena};
use crate::env::drill::{AnyDrill, FALLS, Trial};
use crate::env::pupil::Pupil;
use crate::env::torso_tracker::FRAME_SECONDS;
use crate::motion::Repertoire;

/// Leading up to the policy's first decision teaches nothing, so many trials go on from there: the
/// more, the shorter they are. Together they last about this long.
const SECONDS_PER_START: f64 = 20.0;
/// A drill that has not called for the policy in so many frames, or so many trials, never will.
const LONGEST_LEAD_UP: u32 = 200;
const LEAD_UPS: u32 = 100;
const SECONDS_BETWEEN_PUSHES: f64 = 2.5;
/// A trial is saved at every so many frames, and so many of those moments are kept. After a fall,
/// the latest are past saving, and the others are tried again for so many frames.
const FRAMES_BETWEEN_SAVES: u32 = 3;
const SAVES: usize = 7;
const HOPELESS_SAVES: usize = 2;
const RETRY_FRAMES: u32 = 35;

/// What all classrooms share during one update.
pub struct Curriculum<'a> {
    pub name: &'static str,
    pub drill: &'a dyn AnyDrill,
    pub syllabus: &'a Syllabus,
    pub repertoire: Arc<Repertoire>,
    pub level: f64,
}

/// Sums over some stretch of training.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    pub trials: u64,
    pub reward: f64,
    pub seconds: f64,
    pub measures: BTreeMap<&'static str, f64>,
}

impl Tally {
    pub fn add(&mut self, other: &Self) {
        self.trials += other.trials;
        self.reward += other.reward;
        self.seconds += other.seconds;
        for (name, value) in &other.measures {
            *self.measures.entry(name).or_default() += value;
        }
    }
}

#[derive(Clone, Debug)]
struct Moment {
    arena: TwinArena,
    trial: Trial,
    /// A retry ends at this frame of its trial.
    last_frame: Option<u32>,
}

impl Moment {
    fn is_over(&self) -> bool {
        self.trial.is_over() || self.last_frame.is_some_and(|last| self.trial.score.frames >= last)
    }

    /// A copy without the decisions so far.
    fn saved(&mut self) -> Self {
        let trajectory = std::mem::take(&mut self.pupil().trajectory);
        let last_frame = Some(self.trial.score.frames + RETRY_FRAMES);
        let saved = Self { last_frame, ..self.clone() };
        self.pupil().trajectory = trajectory;
        saved
    }

    fn advance(&mut self) {
        self.trial.advance(&mut self.arena).expect("the twin has no faults");
    }

    fn is_playing(&mut self, policy: &str) -> bool {
        self.arena.skills().playing().is_some_and(|(name, _)| name == policy)
    }

    fn pupil(&mut self) -> &mut Pupil {
        self.arena.pupil.as_mut().expect("every trial has a pupil")
    }
}

#[derive(Debug)]
pub struct Classroom {
    rng: Pcg64Mcg,
    /// Where trials begin, and how many more will.
    start: Option<(Moment, u32)>,
    now: Option<Moment>,
    /// The last moments of the latest trial, and how often they are still to be tried again. Falls
    /// are too rare to learn from otherwise.
    saves: VecDeque<Moment>,
    retries: u32,
}

impl Classroom {
    pub fn new(seed: u64) -> Self {
        let rng = Pcg64Mcg::seed_from_u64(seed);
        Self { rng, start: None, now: None, saves: VecDeque::new(), retries: 0 }
    }

    /// Plays on until the policy has made about so many decisions.
    pub fn practise(
        &mut self,
        curriculum: &Curriculum<'_>,
        decisions: usize,
    ) -> Result<(Vec<Trajectory>, Tally)> {
        let Curriculum { syllabus, repertoire, level, .. } = curriculum;
        let discount = (-FRAME_SECONDS / syllabus.horizon).exp() as f32;
        let (mut trajectories, mut tally, mut left) = (Vec::new(), Tally::default(), decisions);
        // A trial that ends at once still counts for something, so that this loop ends.
        while left > 0 {
            let mut now = self.now.take().map_or_else(|| self.next_trial(curriculum), Ok)?;
            now.arena.skills().set_repertoire(repertoire.clone());
            now.trial.score.is_surprised = false;
            let (mut idle_reward, mut stretch) = (None, Tally::default());
            while !now.is_over()
                && !now.trial.score.is_surprised
                && now.pupil().trajectory.decisions() < left
            {
                let decisions_before = now.pupil().trajectory.decisions();
                now.advance();
                let reward = syllabus.weights.score(&now.trial.score.measures);
                idle_reward = (now.pupil().trajectory.decisions() == decisions_before)
                    .then_some(reward as f32);
                now.pupil().trajectory.reward(reward as f32, discount);
                (stretch.reward, stretch.seconds) =
                    (stretch.reward + reward, stretch.seconds + FRAME_SECONDS);
                let has_fallen =
                    now.trial.score.measures.get(FALLS).is_some_and(|falls| falls > 0.0);
                for (name, value) in now.trial.score.measures.drain() {
                    *stretch.measures.entry(name).or_default() += value;
                }
                if syllabus.retries > 0 && now.last_frame.is_none() {
                    self.prepare_retries(&mut now, has_fallen, curriculum);
                }
                if syllabus.push > 0.0
                    && self.rng.random_bool(FRAME_SECONDS / SECONDS_BETWEEN_PUSHES)
                {
                    let push = syllabus.push * level * self.rng.random::<f64>();
                    now.arena.push(0, Vec2::from_angle(self.rng.random_range(-PI..PI)) * push);
                    now.trial.score.is_surprised = true;
                }
            }
            let mut trajectory = std::mem::take(&mut now.pupil().trajectory);
            if now.trial.score.is_finished {
                trajectory.end();
            } else if let Some(reward) = idle_reward {
                // The critic cannot judge a robot that stands, or plays another skill.
                trajectory.reward(reward / (1.0 - discount), 0.0);
                trajectory.end();
            }
            left = left.saturating_sub(trajectory.decisions().max(1));
            trajectories.push(trajectory);
            // Retries would make the log look worse than the policy is.
            if now.last_frame.is_none() {
                tally.add(&Tally { trials: now.is_over().into(), ..stretch });
            }
            self.now = (!now.is_over()).then_some(now);
        }
        Ok((trajectories, tally))
    }

    fn prepare_retries(&mut self, now: &mut Moment, has_fallen: bool, curriculum: &Curriculum<'_>) {
        if has_fallen {
            self.saves.truncate(self.saves.len().saturating_sub(HOPELESS_SAVES));
            self.saves.retain_mut(|save| save.is_playing(curriculum.name));
            self.retries = if self.saves.is_empty() { 0 } else { curriculum.syllabus.retries };
        } else if now.trial.score.frames.is_multiple_of(FRAMES_BETWEEN_SAVES) {
            if self.saves.len() == SAVES {
                self.saves.pop_front();
            }
            self.saves.push_back(now.saved());
        }
    }

    fn next_trial(&mut self, curriculum: &Curriculum<'_>) -> Result<Moment> {
        if self.retries > 0 {
            self.retries -= 1;
            let mut retry = self.saves[self.retries as usize % self.saves.len()].clone();
            retry.arena.reseed(self.rng.next_u64());
            retry.pupil().rng = Pcg64Mcg::from_rng(&mut self.rng);
            return Ok(retry);
        }
        self.saves.clear();
        let (start, uses) = match self.start.take().filter(|(_, uses)| *uses > 0) {
            Some(start) => start,
            None => (
                self.lead_up(curriculum)?,
                (SECONDS_PER_START / curriculum.drill.seconds()).clamp(2.0, 20.0) as u32,
            ),
        };
        let mut moment = start.clone();
        self.start = Some((start, uses - 1));
        moment.arena.reseed(self.rng.next_u64());
        moment.trial.score.rng = Pcg64Mcg::from_rng(&mut self.rng);
        moment.trial.brief(&mut moment.arena);
        let (rng, trajectory) = (Pcg64Mcg::from_rng(&mut self.rng), Trajectory::default());
        moment.arena.pupil = Some(Pupil { name: curriculum.name, rng, trajectory });
        Ok(moment)
    }

    /// Plays a trial until the policy takes over, from whichever skill really comes before it.
    fn lead_up(&mut self, curriculum: &Curriculum<'_>) -> Result<Moment> {
        for _ in 0..LEAD_UPS {
            let mut arena = TwinArena::new(curriculum.repertoire.clone(), self.rng.next_u64());
            let rng = Pcg64Mcg::from_rng(&mut self.rng);
            let trial = Trial::begin(curriculum.drill, &mut arena, rng, curriculum.level)?;
            let mut moment = Moment { arena, trial, last_frame: None };
            for _ in 0..LONGEST_LEAD_UP {
                moment.advance();
                if moment.is_playing(curriculum.name) {
                    moment.trial.restart_clock();
                    return Ok(moment);
                }
            }
        }
        bail!(
            "the drill never has the robot play `{0}`; it should call `perform(\"{0}\", ..)`",
            curriculum.name
        )
    }
}
