//! The gait for all speeds: a sprint, and then the walk's course.

use anyhow::Result;
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;

use super::{sprint, walk};
use crate::env::arena::{Arena, Setup};
use crate::env::drills::LocomotionDrill;
use crate::env::measures::{FALLS, Measures, SELF_COLLISIONS, Summary};
use crate::env::task::{Purpose, Task, Training};
use crate::motion::{LOCOMOTION, Mobility};
use crate::util::statistics::{derive_seed, median};

const SPRINT_MEASURES: &[(&str, Summary)] = &[
    ("sprint_m_s", Summary::Median),
    ("five_metres_s", Summary::Median),
    ("stopping_m", Summary::Median),
    ("sprint_success_rate", Summary::Mean),
];
/// Planning divides by a gait's figures, so even one that cannot walk gets at least this.
const LEAST_FIGURE: f64 = 0.5;

pub fn task() -> Task {
    let objective =
        [walk::OBJECTIVE, &[("sprint_m_s", 1.0), ("sprint_success_rate", 1.0)]].concat();
    let defaults = include_str!("../../../training/locomotion.toml");
    Task::new(LOCOMOTION, &[SPRINT_MEASURES, walk::MEASURES].concat(), 40, episode)
        .trained(Training::new(LocomotionDrill::all_speeds(), defaults, &objective))
        .yielding_name()
}

fn episode(arena: &mut dyn Arena, purpose: Purpose, rng: &mut Pcg64Mcg) -> Result<Measures> {
    let sprint = sprint::episode(arena, rng)?;
    let mut measures = walk::episode(arena, purpose, rng)?;
    for (name, value) in sprint.iter() {
        match name {
            "forward_m_s" => measures.add("sprint_m_s", value),
            "success_rate" => measures.add("sprint_success_rate", value),
            "five_metres_s" | "stopping_m" | FALLS | SELF_COLLISIONS => measures.add(name, value),
            _ => {}
        }
    }
    Ok(measures)
}

/// The medians of so many episodes on the twin.
pub fn measure_mobility(setup: &Setup, episodes: u32, seed: u64) -> Result<Mobility> {
    let task = task();
    let play =
        |index: u32| task.play_on_twin(setup, Purpose::Measuring, derive_seed(seed, index.into()));
    let episodes: Vec<_> = (0..episodes).into_par_iter().map(play).collect::<Result<_>>()?;
    let figure = |name| {
        let values = Vec::from_iter(episodes.iter().filter_map(|episode| episode.get(name)));
        median(&values).unwrap_or(0.0).max(LEAST_FIGURE)
    };
    let speed = figure("sprint_m_s");
    Ok(Mobility {
        speed,
        braking: (speed * speed / (2.0 * figure("stopping_m"))).max(LEAST_FIGURE),
        turning: figure("turn_deg_s").to_radians().max(LEAST_FIGURE),
    })
}
