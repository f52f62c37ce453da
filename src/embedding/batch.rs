//! A [`VectorEnv`] whose caller picks the rows to reset and to step, on threads of its own.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Result, ensure};
use rabona_kinematics::frames::{Field, Torso};
use rabona_kinematics::{Pose, Transform, Vec2, Vec3};
use rayon::ThreadPool;
use rayon::prelude::*;
use serde::Deserialize;

use super::learner::Learner;
use crate::env::config::TaskConfig;
use crate::env::drill::Drill;
use crate::env::environment::{Env, EnvConfig};
use crate::env::episode::Episode;
use crate::env::task::Training;
use crate::env::vector::VectorEnv;
use crate::launch;
use crate::motion::Action;
use crate::motion_tools::film::draw_still;
use crate::motion_tools::play::Sample;
use crate::soccer::{Goal, World};
use crate::util::picture::rgb_pixels;
use crate::viewer::watched::present;
use crate::viewer::{Controls, LivePage, Telemetry};

const MAX_ENVS: usize = 4096;
/// With fewer environments for each, waking the threads costs more than they save.
const ENVS_PER_THREAD: usize = 8;
const PICTURE: (u32, u32) = (640, 368);

/// A width and a height, and rows from the top with a red, a green and a blue byte a pixel.
pub type Image = ((u32, u32), Vec<u8>);
/// A step's reward, and whether it has terminated or truncated the episode.
pub type Outcome = (f64, bool, bool);
/// The robot's pose, and the ball's position and velocity.
pub type Start = (Pose<Field>, Vec2<Field>, Vec2<Field>);

/// The truth about a robot and its ball. Velocities are means over the last frame.
#[derive(Clone, Copy, Debug)]
pub struct RobotState {
    pub torso: Transform<Torso, Field>,
    pub velocity: Vec3<Field>,
    pub spin: Vec3<Field>,
    pub ball: Vec3<Field>,
    pub ball_velocity: Vec3<Field>,
    pub has_self_collision: bool,
}

#[derive(Debug, Deserialize)]
struct Options {
    num_envs: usize,
    threads: Option<usize>,
    server: Option<String>,
    weights: BTreeMap<String, f64>,
    level: f64,
    push: Option<f64>,
}

impl Options {
    fn config(&self, learner: &Learner) -> Result<EnvConfig> {
        let (skill, setup) = (learner.skill, learner.setup());
        let own = || Training::of_own_drill(Box::new(OutsideTask { skill, start: None }));
        let training = learner.training.clone().unwrap_or_else(own);
        let defaults = training.defaults(skill, setup.robot())?;
        let TaskConfig { mut weights, push, .. } = defaults.config;
        for (term, &weight) in &self.weights {
            weights.set(term, weight, &defaults.reward_terms)?;
        }
        let push = self.push.unwrap_or(if self.server.is_some() { 0.0 } else { push });
        ensure!((0.0..=5.0).contains(&push), "push must be 0 to 5 m/s");
        ensure!(
            self.server.is_none() || push == 0.0,
            "a server cannot push a robot, so push must be 0"
        );
        let task = TaskConfig { weights, push, ..TaskConfig::default() };
        let mut config = EnvConfig::new(skill, &training, task, setup)?;
        config.level = checked_level(self.level)?;
        Ok(config)
    }
}

fn checked_level(level: f64) -> Result<f64> {
    ensure!((0.0..=1.0).contains(&level), "level must be 0 to 1");
    Ok(level)
}

/// The drill of a task whose goals, rewards and ends the caller decides.
#[derive(Clone)]
struct OutsideTask {
    skill: &'static str,
    start: Option<Start>,
}

impl Drill for OutsideTask {
    const MEASURES: &'static [&'static str] = &[];
    const SECONDS: f64 = f64::INFINITY;

    fn begin(&mut self, episode: &mut Episode<'_>) {
        match self.start {
            Some((pose, ball, velocity)) => {
                episode.reset(pose, ball);
                episode.roll_ball(ball, velocity);
            }
            None => episode.skills().perform(self.skill, Goal::default()),
        }
    }

    fn coach(&mut self, _: &mut Episode<'_>) {}
}

/// Lone robots that learn one skill. A `mask` picks the rows that a call is about.
pub struct Batch {
    envs: VectorEnv,
    config: Arc<EnvConfig>,
    /// A row for each robot. While another skill plays, it keeps the policy's last input.
    observations: Vec<f32>,
    pool: Option<ThreadPool>,
    page: Option<Telemetry>,
}

impl Batch {
    /// From [`Options`].
    pub fn new(learner: &Learner, options: &str) -> Result<Self> {
        let options: Options = serde_json::from_str(options)?;
        let (&Options { num_envs, threads, .. }, config) =
            (&options, Arc::new(options.config(learner)?));
        ensure!((1..=MAX_ENVS).contains(&num_envs), "num_envs must be 1 to {MAX_ENVS}");
        ensure!(threads != Some(0), "threads must be at least 1");
        let cores = std::thread::available_parallelism()?.get();
        let threads = threads.unwrap_or(cores.min(num_envs / ENVS_PER_THREAD)).min(num_envs);
        let pool =
            (threads > 1).then(|| rayon::ThreadPoolBuilder::new().num_threads(threads).build());
        let open = |command| launch::open(Some(command), &config.setup, 0);
        let env = |_| Env::new(config.clone(), options.server.as_deref().map(open).transpose()?, 0);
        let envs = VectorEnv { envs: (0..num_envs).map(env).collect::<Result<_>>()? };
        let observations = vec![0.0; num_envs * learner.shape().0];
        Ok(Self { envs, config, observations, pool: pool.transpose()?, page: None })
    }

    /// Starts episodes of one of our tasks, each from its seed if it has one.
    pub fn reset(&mut self, mask: &[bool], seeds: &[Option<u64>]) -> Result<()> {
        self.for_each(mask, |row, env, observation| {
            seeds[row].into_iter().for_each(|seed| env.reseed(seed));
            env.reset()?;
            env.statistics = Default::default();
            observe(env, observation)
        })
        .map(drop)
    }

    /// Steps one of our tasks, with a row of `actions` for each robot.
    pub fn step(&mut self, mask: &[bool], actions: &[f32]) -> Result<Vec<Outcome>> {
        self.for_each(mask, |row, env, observation| {
            let step = env.step(&[action_of(actions, mask.len(), row)])?;
            let outcome = (step.transitions[0].total, step.terminated, step.truncated);
            observe(env, observation).map(|()| outcome)
        })
    }

    /// Starts episodes of a user's task. [`Self::command`] and [`Self::apply`] then take turns.
    pub fn place(&mut self, mask: &[bool], starts: &[Start], seeds: &[u64]) -> Result<()> {
        let skill = self.config.policy;
        let task = |start| OutsideTask { skill, start: Some(start) };
        self.for_each(mask, |row, env, _| env.reset_with(&task(starts[row]), seeds[row])).map(drop)
    }

    /// Gives the robots their goals, and has them observe.
    pub fn command(&mut self, mask: &[bool], goals: &[Goal]) -> Result<()> {
        let skill = self.config.policy;
        self.for_each(mask, |row, env, observation| {
            env.simulation().skills().perform(skill, goals[row]);
            observe(env, observation)
        })
        .map(drop)
    }

    /// Plays the cycle that has been observed. A robot that is getting up ignores its action.
    pub fn apply(&mut self, mask: &[bool], actions: &[f32]) -> Result<()> {
        let action = |row| [action_of(actions, mask.len(), row)];
        self.for_each(mask, |row, env, _| env.apply(&action(row)).map(drop)).map(drop)
    }

    /// The rows that the mask leaves out get the default.
    fn for_each<T: Default + Send>(
        &mut self,
        mask: &[bool],
        work: impl Fn(usize, &mut Env, &mut [f32]) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let (envs, observations) = (&mut self.envs.envs, &mut self.observations);
        let width = observations.len() / envs.len();
        let work =
            |(row, (env, input))| if mask[row] { work(row, env, input) } else { Ok(T::default()) };
        let Some(pool) = &self.pool else {
            return envs
                .iter_mut()
                .zip(observations.chunks_mut(width))
                .enumerate()
                .map(work)
                .collect();
        };
        let rows = envs.par_iter_mut().zip(observations.par_chunks_mut(width));
        pool.install(|| rows.enumerate().map(work).collect())
    }

    /// Every robot's latest observation.
    pub fn observations(&self) -> &[f32] {
        &self.observations
    }

    /// Visits each robot's truth as of the last frame, and its beliefs.
    pub fn visit_robots(&mut self, mut visit: impl FnMut(RobotState, &World)) {
        for env in &mut self.envs.envs {
            let truth = env.truth(0);
            let state = RobotState {
                torso: truth.now.torso,
                velocity: truth.velocity(),
                spin: truth.spin(),
                ball: truth.now.ball,
                ball_velocity: truth.ball_velocity(),
                has_self_collision: truth.now.has_self_collision,
            };
            visit(state, env.simulation().agent().world());
        }
    }

    /// The sum of each reward term in a row's episode, before its weight.
    pub fn terms(&self, row: usize) -> Vec<(&'static str, f64)> {
        self.envs.envs[row].statistics.terms.iter().collect()
    }

    /// The weight of each reward term.
    pub fn weights(&self) -> Vec<(String, f64)> {
        self.config.task.weights.iter().map(|(term, weight)| (term.to_owned(), weight)).collect()
    }

    /// Changes the curriculum level of the coming episodes.
    pub fn set_level(&mut self, level: f64) -> Result<()> {
        Arc::make_mut(&mut self.config).level = checked_level(level)?;
        self.envs.configure(&self.config);
        Ok(())
    }

    /// One robot from the side and from the front.
    pub fn render(&mut self, row: usize) -> Result<Image> {
        let sim = self.envs.envs[row].simulation();
        let (truth, world) = (sim.truth_of(0), sim.agent().world());
        let sample = Sample { seconds: world.game().clock(), truth, angles: *world.angles() };
        Ok((
            PICTURE,
            rgb_pixels(PICTURE, |canvas| draw_still(canvas, world.robot_type(), &sample))?,
        ))
    }

    /// Shows the first robot's frame on a page, in real time. The first call prints its address.
    pub fn show(&mut self) -> Result<()> {
        let page = match &mut self.page {
            Some(page) => page,
            none => none.insert(open_page(Controls::TRIAL)?),
        };
        page.set_caption(self.config.policy, "");
        present(self.envs.envs[0].simulation(), page)
    }
}

/// The page cannot pause, as the caller could not be interrupted meanwhile.
pub fn open_page(controls: Controls) -> Result<Telemetry> {
    let page = LivePage::serve(Controls { pause: false, trainer: false, ..controls }, 0)?;
    Ok(Telemetry::default().shown_on(page))
}

fn observe(env: &mut Env, row: &mut [f32]) -> Result<()> {
    env.simulation().observe()?;
    env.observation(0).into_iter().for_each(|observation| row.copy_from_slice(observation));
    Ok(())
}

fn action_of(actions: &[f32], rows: usize, row: usize) -> Action {
    let width = actions.len() / rows;
    actions[row * width..][..width].iter().copied().collect()
}
