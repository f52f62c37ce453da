//! The gait for all speeds: a sprint, the walk's course, and some slow velocities.

use std::f64::consts::PI;

use anyhow::Result;
use rabona_kinematics::frames::Field;
use rabona_kinematics::{Pose, Vec2};
use rand::RngExt;
use rand_pcg::Pcg64Mcg;

use super::common::gait::GaitDrill;
use super::{sprint, walk};
use crate::env::measures::{FALLS, Measures, SELF_COLLISIONS, Summary, frames};
use crate::env::simulation::{Setup, Simulation};
use crate::env::task::{Purpose, Task, Training, for_seeds};
use crate::motion::Mobility;
use crate::skills::LOCOMOTION;
use crate::soccer::Twist;
use crate::util::statistics::median;

const SPRINT_MEASURES: &[(&str, Summary)] = &[
    ("sprint_m_s", Summary::Median),
    ("five_metres_s", Summary::Median),
    ("stopping_m", Summary::Median),
    ("sprint_success_rate", Summary::Mean),
    (VELOCITY_ERROR, Summary::Median),
];
/// The largest error among this many ordered velocities of up to this speed, in m/s.
const VELOCITY_ERROR: &str = "velocity_error_m_s";
const VELOCITIES: u32 = 3;
const SLOW_SPEED: f64 = 0.9;
/// The robot gets this long to reach each, and is then timed for as long again.
const HOLDING_SECONDS: f64 = 1.2;
/// Planning divides by a gait's figures, so even one that cannot walk gets at least this.
const LEAST_FIGURE: f64 = 0.5;

pub fn task() -> Task {
    let objective = [
        walk::OBJECTIVE,
        &[("sprint_m_s", 1.0), ("sprint_success_rate", 1.0), (VELOCITY_ERROR, -2.0)],
    ]
    .concat();
    Task::new(LOCOMOTION, &[SPRINT_MEASURES, walk::MEASURES].concat(), 40, episode)
        .trained(Training::new(LOCOMOTION, GaitDrill::default(), &objective))
}

fn episode(sim: &mut dyn Simulation, purpose: Purpose, rng: &mut Pcg64Mcg) -> Result<Measures> {
    let sprint = sprint::episode(sim, rng)?;
    let mut measures = walk::episode(sim, purpose, rng)?;
    for (name, value) in sprint.iter() {
        match name {
            "forward_m_s" => measures.add("sprint_m_s", value),
            "success_rate" => measures.add("sprint_success_rate", value),
            "five_metres_s" | "stopping_m" | FALLS | SELF_COLLISIONS => measures.add(name, value),
            _ => {}
        }
    }
    measures.add(VELOCITY_ERROR, velocity_error(sim, rng)?);
    Ok(measures)
}

fn velocity_error(sim: &mut dyn Simulation, rng: &mut Pcg64Mcg) -> Result<f64> {
    sim.reset(Pose::new(-5.0, 0.0, 0.0), Vec2::zero())?;
    let mut worst = 0.0;
    for _ in 0..VELOCITIES {
        let linear =
            Vec2::from_angle(rng.random_range(-PI..PI)) * rng.random_range(0.1..SLOW_SPEED);
        sim.skills().walk(Twist { linear, turn: 0.0 });
        let mut hold = || -> Result<Vec2<Field>> {
            (0..frames(HOLDING_SECONDS)).try_for_each(|_| sim.advance().map(drop))?;
            Ok(sim.truth_of(0).torso.origin().xy())
        };
        let (start, end) = (hold()?, hold()?);
        let velocity = Pose { position: start, heading: 0.0 }.to_local(end) / HOLDING_SECONDS;
        worst = velocity.distance(linear).max(worst);
    }
    Ok(worst)
}

/// The medians of this many episodes on the twin.
pub fn measure_mobility(setup: &Setup, episodes: u32, seed: u64) -> Result<Mobility> {
    let task = task();
    let episodes =
        for_seeds(episodes, seed, &|seed| task.play_on_twin(setup, Purpose::Measuring, seed))?;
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
