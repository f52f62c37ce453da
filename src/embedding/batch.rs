//! A [`VectorEnv`] whose caller picks the rows to reset and to step, on threads of its own.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Result, ensure};
use serde::Deserialize;

use super::learner::Learner;
use super::task::{Outcome, OutsideDrill, RobotState, Start};
use super::threads::{Process, Threads};
use crate::env::config::TaskConfig;
use crate::env::environment::{Env, EnvConfig, Step};
use crate::env::task::Training;
use crate::env::vector::VectorEnv;
use crate::env::weights::Weights;
use crate::launch;
use crate::motion::Action;
use crate::motion_tools::film::draw_still;
use crate::motion_tools::play::Sample;
use crate::skills::SPRINT;
use crate::soccer::Goal;
use crate::util::picture::rgb_pixels;
use crate::viewer::watched::present;
use crate::viewer::{Controls, LivePage, Telemetry};

const MAX_ENVS: usize = 4096;
/// With fewer environments for each, waking the threads costs more than they save.
const ENVS_PER_THREAD: usize = 8;
const PICTURE: (u32, u32) = (640, 368);

/// A width and a height, and rows from the top with a red, a green and a blue byte a pixel.
pub type Image = ((u32, u32), Vec<u8>);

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
        let own = || Training::of_own_drill(Box::new(OutsideDrill { skill, start: None }));
        let training = learner.training.clone().unwrap_or_else(own);
        let defaults = training.defaults(skill, setup.robot())?;
        let TaskConfig { mut weights, push, flat_out, .. } = defaults.config;
        for (term, &weight) in &self.weights {
            weights.set(term, weight, &defaults.reward_terms)?;
        }
        let push = self.push.unwrap_or(if self.server.is_some() { 0.0 } else { push });
        ensure!((0.0..=5.0).contains(&push), "push must be 0 to 5 m/s");
        ensure!(
            self.server.is_none() || push == 0.0,
            "a server cannot push a robot, so push must be 0"
        );
        let task = TaskConfig { weights, push, flat_out, ..TaskConfig::default() };
        let mut config = EnvConfig::new(skill, &training, task, setup)?;
        config.level = checked_level(self.level)?;
        Ok(config)
    }
}

fn checked_level(level: f64) -> Result<f64> {
    ensure!((0.0..=1.0).contains(&level), "level must be 0 to 1");
    Ok(level)
}

/// Lone robots that learn one skill. A `mask` picks the rows that a call is about.
pub struct Batch {
    envs: VectorEnv,
    config: Arc<EnvConfig>,
    /// A row for each robot. While another skill plays, it keeps the policy's last input.
    observations: Vec<f32>,
    threads: Threads,
    /// The one that has started its servers or its page, if it has any.
    host: Option<Process>,
    page: Option<Telemetry>,
}

impl Batch {
    /// From [`Options`].
    pub fn new(learner: &Learner, options: &str) -> Result<Self> {
        let options: Options = serde_json::from_str(options)?;
        let (&Options { num_envs, threads, .. }, config) =
            (&options, Arc::new(options.config(learner)?));
        ensure!((1..=MAX_ENVS).contains(&num_envs), "num_envs must be 1 to {MAX_ENVS}");
        let threads = Threads::new(threads, num_envs, ENVS_PER_THREAD)?;
        let open = |command| launch::open(Some(command), &config.setup, 0);
        let env = |_| Env::new(config.clone(), options.server.as_deref().map(open).transpose()?, 0);
        let envs = VectorEnv { envs: (0..num_envs).map(env).collect::<Result<_>>()? };
        let observations = vec![0.0; num_envs * learner.shape().0];
        let host = options.server.is_some().then(Process::current);
        Ok(Self { envs, config, observations, threads, host, page: None })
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
        let step = if self.config.policy == SPRINT { step_to_handover } else { step };
        self.for_each(mask, |row, env, observation| {
            let outcome = step(env, action_of(actions, mask.len(), row))?;
            observe(env, observation).map(|()| outcome)
        })
    }

    /// Starts episodes of a user's task. [`Self::command`] and [`Self::apply`] then take turns.
    pub fn place(&mut self, mask: &[bool], starts: &[Start], seeds: &[u64]) -> Result<()> {
        let skill = self.config.policy;
        let task = |start| OutsideDrill { skill, start: Some(start) };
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
        self.host.iter().try_for_each(Process::ensure_current)?;
        self.threads.for_each(&mut self.envs.envs, &mut self.observations, mask, work)
    }

    /// Every robot's latest observation.
    pub fn observations(&self) -> &[f32] {
        &self.observations
    }

    /// Each robot's truth as of the last frame.
    pub fn states(&mut self) -> impl Iterator<Item = RobotState> {
        self.envs.envs.iter_mut().map(|env| RobotState::new(*env.truth(0), env.simulation()))
    }

    /// The sum of each reward term in a row's episode, before its weight.
    pub fn terms(&self, row: usize) -> Vec<(&'static str, f64)> {
        self.envs.envs[row].statistics.terms.iter().collect()
    }

    /// The weight of each reward term.
    pub fn weights(&self) -> Vec<(String, f64)> {
        self.config.task.weights.iter().map(|(term, weight)| (term.to_owned(), weight)).collect()
    }

    /// Replaces all weights from the next step on.
    pub fn set_weights(&mut self, weights: &[(String, f64)]) -> Result<()> {
        let EnvConfig { policy, training, setup, .. } = &*self.config;
        let (terms, mut checked) =
            (training.defaults(policy, setup.robot())?.reward_terms, Weights::default());
        weights.iter().try_for_each(|(term, weight)| checked.set(term, *weight, &terms))?;
        Arc::make_mut(&mut self.config).task.weights = checked;
        self.envs.configure(&self.config);
        Ok(())
    }

    /// How hard the coming episodes are.
    pub fn level(&self) -> f64 {
        self.config.level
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
        self.host.get_or_insert_with(Process::current);
        page.set_caption(self.config.policy, "");
        present(self.envs.envs[0].simulation(), page)
    }
}

/// The page cannot pause, as the caller could not be interrupted meanwhile.
pub fn open_page(controls: Controls) -> Result<Telemetry> {
    let page = LivePage::serve(Controls { pause: false, trainer: false, ..controls }, 0)?;
    Ok(Telemetry::default().shown_on(page))
}

fn outcome(step: &Step) -> Outcome {
    (step.transitions[0].total, step.terminated, step.truncated)
}

fn step(env: &mut Env, action: Action) -> Result<Outcome> {
    env.step(&[action]).map(outcome)
}

/// Truncates the episode where another gait takes over. That would play for seconds, whose rewards
/// would come in one step, undiscounted, and teach the policy to hand over.
fn step_to_handover(env: &mut Env, action: Action) -> Result<Outcome> {
    let (reward, terminated, truncated) = env.apply(std::slice::from_ref(&action)).map(outcome)?;
    env.simulation().observe()?;
    if terminated || truncated || env.observation(0).is_some() {
        return Ok((reward, terminated, truncated));
    }
    if !env.simulation().agent().world().is_down() {
        return Ok((reward, false, true));
    }
    // The robot gives up before the task counts a fall, which is still the policy's.
    step(env, action).map(|(rest, terminated, truncated)| (reward + rest, terminated, truncated))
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
