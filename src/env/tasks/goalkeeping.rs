//! The keeper faces a shot on target: with our tactics in `eval`, and from a random place in training.

use std::sync::Arc;

use anyhow::Result;
use rabona_kinematics::frames::Field;
use rabona_kinematics::{Pose, Vec2, Vec3};
use rabona_protocol::Side;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::common::shot::{LONGEST_SHOT_SECONDS, Shot, ShotKind, is_goal, is_over_line};
use crate::analysis::torso_tracker::FRAME_SECONDS;
use crate::env::drill::Drill;
use crate::env::episode::Episode;
use crate::env::measures::{Measures, SUCCESS_RATE, Summary, frames};
use crate::env::simulation::{Setup, Simulation, new_scene};
use crate::env::task::{Prepared, Purpose, Task, Training, Tuning};
use crate::motion::size;
use crate::skills::{DIVE, GOALKEEPING, Repertoire};
use crate::tactics::{Tactics, guard_goal};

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
pub fn dive_task() -> Task {
    let tuning = Tuning::new(&[DIVE], include_str!("../../../tuning/dive.toml"));
    Task::new(DIVE, MEASURES, 100, episode)
        .for_keeper()
        .tuned(Tuning { prepare: Some(prepare), ..tuning })
}

/// The same episodes, for training the policy that plays in its place.
pub fn task() -> Task {
    Task::new(GOALKEEPING, MEASURES, 400, episode).for_keeper().trained(
        Training::new(GOALKEEPING, GoalkeepingDrill::default(), OBJECTIVE).without_flat_out(),
    )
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
        let (shot, goal) = (Shot::random(sim.robot(), rng)?, sim.pitch().our_goal());
        let place = goal + (shot.from - goal).with_length(0.7 * size(sim.robot()));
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
            if is_over_line(&sim.pitch(), truth.ball) {
                is_saved = !is_goal(&sim.pitch(), truth.ball);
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

/// `miss` counts no farther than this. All such lengths are in metres for the default robot.
const WIDEST_MISS: f64 = 0.7;
/// Beyond this distance from the torso, the ball's way in a frame comes near no part. In metres.
const NEAR: f64 = 1.5;
/// A ball that moves towards the line more slowly has been stopped, in m/s.
const STOPPED_SPEED: f64 = 0.05;

#[derive(Clone, Debug, Default)]
pub struct GoalkeepingDrill {
    /// From the middle of the goal, in metres.
    guard_distance: f64,
    /// The least distance so far between the ball and any part's centre.
    miss: f64,
}

impl GoalkeepingDrill {
    /// The keeper may still be stepping to its place when the shot is taken.
    fn take_shot(&mut self, sim: &mut dyn Simulation, rng: &mut Pcg64Mcg) -> Result<()> {
        let (shot, goal) = (Shot::random(sim.robot(), rng)?, sim.pitch().our_goal());
        let error = Vec2::new(rng.random_range(-0.15..0.15), rng.random_range(-0.2..0.2));
        let place =
            goal + (shot.from - goal).with_length(self.guard_distance) + error * size(sim.robot());
        sim.reset(Pose::facing(place, shot.from), shot.from)?;
        for _ in 0..rng.random_range(3..25) {
            self.give_orders(sim);
            sim.advance()?;
        }
        shot.take(sim);
        Ok(())
    }

    fn give_orders(&self, sim: &mut dyn Simulation) {
        let agent = sim.agent();
        guard_goal(&agent.world, &mut agent.skills, self.guard_distance);
    }
}

/// The least distance between any part's centre and the ball's way in the last frame.
fn miss(episode: &mut Episode<'_>) -> f64 {
    let (ball, way) = (episode.ball(), episode.ball_velocity() * FRAME_SECONDS);
    let (torso, world) = (episode.torso(), episode.world());
    let size = size(world.robot_type().robot());
    if ball.distance(torso.origin()) > NEAR * size {
        return WIDEST_MISS;
    }
    let model = world.robot_type().model();
    let skeleton = model.skeleton(world.angles());
    let distance = |centre: Vec3<Field>| {
        let back = (ball - centre).dot(way) / way.dot(way).max(f64::EPSILON);
        centre.distance(ball - way * back.clamp(0.0, 1.0))
    };
    let centres = model.parts().map(|(part, _)| torso.point(skeleton.pose(part).origin()));
    centres.map(|centre| distance(centre) / size).fold(WIDEST_MISS, f64::min)
}

impl Drill for GoalkeepingDrill {
    const MEASURES: &[&str] = &["goals", "miss"];
    const SECONDS: f64 = LONGEST_SHOT_SECONDS + 1.0;

    fn begin(&mut self, episode: &mut Episode<'_>) {
        self.miss = WIDEST_MISS;
        self.guard_distance = episode.draw("guard_distance");
        episode.with_simulation(|sim, rng| self.take_shot(sim, rng));
    }

    fn coach(&mut self, episode: &mut Episode<'_>) {
        episode.allow_fall();
        self.miss = self.miss.min(miss(episode));
        let is_stopped = episode.ball_velocity().x() > -STOPPED_SPEED && self.miss < WIDEST_MISS;
        let (is_late, pitch) = (episode.seconds() > LONGEST_SHOT_SECONDS, episode.sim.pitch());
        if is_over_line(&pitch, episode.ball()) || is_stopped || is_late {
            if is_goal(&pitch, episode.ball()) {
                episode.reward("goals", 1.0);
                episode.reward("miss", self.miss);
            }
            episode.terminate();
        }
        self.give_orders(episode.sim);
    }
}
