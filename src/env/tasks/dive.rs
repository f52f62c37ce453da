//! The keeper, with our tactics, faces a shot on target.

use std::sync::Arc;

use anyhow::Result;
use rabona_kinematics::Pose;
use rabona_protocol::{Pitch, Side};
use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;

use crate::env::drills::GoalkeepingDrill;
use crate::env::measures::{Measures, SUCCESS_RATE, Summary, frames};
use crate::env::shot::{LONGEST_SHOT_SECONDS, Shot, ShotKind, is_goal, is_over_line};
use crate::env::simulation::{Setup, Simulation, new_scene};
use crate::env::task::{Prepared, Purpose, Task, Training, Tuning};
use crate::skills::{DIVE, GOALKEEPING, Repertoire};
use crate::tactics::Tactics;

/// `success_rate` is over the ground shots and the lofted ones.
const MEASURES: &[(&str, Summary)] = &[
    (SUCCESS_RATE, Summary::Mean),
    ("ground_save_rate", Summary::Mean),
    ("lofted_save_rate", Summary::Mean),
    ("close_save_rate", Summary::Mean),
    ("self_collisions", Summary::Total),
];
const OBJECTIVE: &[(&str, f64)] =
    &[(SUCCESS_RATE, 1.0), ("close_save_rate", 1.0), ("self_collisions", -0.2)];
/// For the keeper to take its place.
const READYING_SECONDS: f64 = 2.4;
/// A ball that the keeper has only slowed down may take this much longer to the line.
const TRICKLING_SECONDS: f64 = 1.0;

/// Tunes the keyframe dive.
pub fn task() -> Task {
    let tuning = Tuning::new(&[DIVE], include_str!("../../../tuning/dive.toml"));
    Task::new(DIVE, MEASURES, 100, episode).tuned(Tuning { prepare: Some(prepare), ..tuning })
}

/// The same episodes, for training the policy that plays in its place.
pub fn goalkeeping_task() -> Task {
    let defaults = include_str!("../../../training/goalkeeping.toml");
    Task::new(GOALKEEPING, MEASURES, 400, episode)
        .trained(Training::new(GoalkeepingDrill::default(), defaults, OBJECTIVE).without_flat_out())
        .yielding_name()
}

fn episode(sim: &mut dyn Simulation, _: Purpose, rng: &mut Pcg64Mcg) -> Result<Measures> {
    ReadyKeeper::new(sim, rng)?.face_shot(sim)
}

/// A keeper that is in its place, and the shot that comes.
#[derive(Clone, Debug)]
struct ReadyKeeper {
    tactics: Tactics,
    shot: Shot,
}

impl ReadyKeeper {
    fn new(sim: &mut dyn Simulation, rng: &mut Pcg64Mcg) -> Result<Self> {
        let (shot, goal) = (Shot::random(rng), Pitch::LEAGUE.our_goal());
        let place = goal + (shot.from - goal).with_length(0.7);
        sim.reset(Pose::facing(place, shot.from), shot.from)?;
        let mut tactics = Tactics::penalty_keeper().with_parameters(sim.tactics());
        for _ in 0..frames(READYING_SECONDS) {
            sim.advance_with(&mut tactics)?;
        }
        Ok(Self { tactics, shot })
    }

    fn face_shot(mut self, sim: &mut dyn Simulation) -> Result<Measures> {
        self.shot.take(sim);
        let (mut is_saved, mut has_self_collision) = (true, false);
        for _ in 0..frames(LONGEST_SHOT_SECONDS + TRICKLING_SECONDS) {
            let truth = sim.advance_with(&mut self.tactics)?;
            has_self_collision |= truth.has_self_collision;
            if is_over_line(truth.ball) {
                is_saved = !is_goal(truth.ball);
                break;
            }
        }
        let rates: &[_] = match self.shot.kind {
            ShotKind::Ground => &[SUCCESS_RATE, "ground_save_rate"],
            ShotKind::Lofted => &[SUCCESS_RATE, "lofted_save_rate"],
            ShotKind::Close => &["close_save_rate"],
        };
        let mut measures = Measures::default();
        rates.iter().for_each(|rate| measures.add(rate, is_saved));
        measures.add("self_collisions", has_self_collision);
        Ok(measures)
    }
}

/// Candidates go on from the moment of the shot.
fn prepare(_: &str, setup: &Setup, _: Purpose, seed: u64) -> Result<Prepared<Arc<Repertoire>>> {
    let mut ready = new_scene(setup, seed);
    let keeper = ReadyKeeper::new(ready.as_mut(), &mut Pcg64Mcg::seed_from_u64(seed))?;
    Ok(Arc::new(move |candidate| {
        let mut sim = ready.clone();
        sim.set_repertoire(Side::Left, candidate);
        keeper.clone().face_shot(sim.as_mut())
    }))
}
