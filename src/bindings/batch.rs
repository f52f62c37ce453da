//! Environments that step together, on threads of their own.

use anyhow::{Result, ensure};
use rayon::ThreadPool;
use rayon::prelude::*;
use serde::Deserialize;

use crate::env::simulation::Simulation;
use crate::motion::{Action, Observation};
use crate::motion_tools::film::draw_still;
use crate::motion_tools::play::Sample;
use crate::util::picture::rgb_pixels;
use crate::viewer::watched::present;
use crate::viewer::{Controls, Telemetry};

const MAX_ENVS: usize = 4096;
/// With fewer environments for each, waking the threads costs more than they save.
const ENVS_PER_THREAD: usize = 8;
const PICTURE: (u32, u32) = (640, 368);

/// Rows from the top, with a red, a green and a blue byte a pixel.
#[derive(Debug)]
pub struct Image {
    pub size: (u32, u32),
    pub pixels: Vec<u8>,
}

#[derive(Debug, Deserialize)]
pub struct BatchOptions {
    pub num_envs: usize,
    threads: Option<usize>,
}

/// One environment of a batch.
pub trait Slot: Send {
    fn sim(&mut self) -> &mut dyn Simulation;
    /// The policy's latest input.
    fn observation(&self) -> &Observation;
}

pub struct Batch<S> {
    pub slots: Vec<S>,
    pool: Option<ThreadPool>,
    page: Option<Telemetry>,
}

impl<S: Slot> Batch<S> {
    pub fn new(options: &BatchOptions, slot: impl Fn() -> Result<S>) -> Result<Self> {
        let &BatchOptions { num_envs, threads } = options;
        ensure!((1..=MAX_ENVS).contains(&num_envs), "num_envs must be 1 to {MAX_ENVS}");
        ensure!(threads != Some(0), "threads must be at least 1");
        let cores = std::thread::available_parallelism()?.get();
        let threads = threads.unwrap_or(cores.min(num_envs / ENVS_PER_THREAD)).min(num_envs);
        let pool =
            (threads > 1).then(|| rayon::ThreadPoolBuilder::new().num_threads(threads).build());
        let slots = (0..num_envs).map(|_| slot()).collect::<Result<_>>()?;
        Ok(Self { slots, pool: pool.transpose()?, page: None })
    }

    /// Calls `work` with the index of each slot that `mask` selects.
    pub fn for_each(
        &mut self,
        mask: &[bool],
        work: impl Fn(usize, &mut S) -> Result<()> + Sync,
    ) -> Result<()> {
        let work = |(index, slot)| if mask[index] { work(index, slot) } else { Ok(()) };
        match &self.pool {
            Some(pool) => pool.install(|| self.slots.par_iter_mut().enumerate().try_for_each(work)),
            None => self.slots.iter_mut().enumerate().try_for_each(work),
        }
    }

    pub fn observations(&self) -> Vec<f32> {
        Vec::from_iter(self.slots.iter().map(|slot| slot.observation().as_slice())).concat()
    }

    pub fn render(&mut self, index: usize) -> Result<Image> {
        let sim = self.slots[index].sim();
        let (truth, world) = (sim.truth_of(0), sim.agent().world());
        let sample = Sample { seconds: world.game().clock(), truth, angles: *world.angles() };
        let robot_type = world.robot_type();
        let pixels = rgb_pixels(PICTURE, |canvas| draw_still(canvas, robot_type, &sample))?;
        Ok(Image { size: PICTURE, pixels })
    }

    /// Shows the first slot's frame on a page, in real time. The first call prints its address.
    pub fn show(&mut self, title: &str) -> Result<()> {
        let page = open_page(&mut self.page, Controls::TRIAL)?;
        page.set_caption(title, "");
        present(self.slots[0].sim(), page)
    }
}

/// The page cannot pause, as the caller could not be interrupted meanwhile.
pub fn open_page(page: &mut Option<Telemetry>, controls: Controls) -> Result<&mut Telemetry> {
    let controls = Controls { pause: false, trainer: false, ..controls };
    Ok(match page {
        Some(page) => page,
        None => page.insert(Telemetry::default().watched(controls, 0)?),
    })
}

pub const OBSERVATIONS: usize = 66;

/// A slot's observation until its policy has played.
pub fn blank_observation() -> Observation {
    Observation::from_iter([0.0; OBSERVATIONS])
}

/// A slot's action, from rows of equal width.
pub fn action_of(actions: &[f32], slots: usize, index: usize) -> Action {
    let width = actions.len() / slots;
    actions[index * width..][..width].iter().copied().collect()
}
