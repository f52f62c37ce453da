//! The keeper, with our tactics, faces a shot on target along the ground.

use std::sync::Arc;

use anyhow::Result;
use rabona_kinematics::frames::Field;
use rabona_kinematics::{Pose, Vec2};
use rabona_protocol::Pitch;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::env::arena::{Arena, ROLL_METRES_PER_SPEED, Setup, Stepwise, TwinArena};
use crate::env::measures::{Measures, Summary, frames};
use crate::env::task::{Prepared, Purpose, Task, Tuning};
use crate::motion::DIVE;
use crate::motion::Repertoire;
use crate::tactics::Tactics;

const MEASURES: &[(&str, Summary)] =
    &[("success_rate", Summary::Mean), ("self_collisions", Summary::Total)];

pub fn task() -> Task {
    let tuning = Tuning::new(&[DIVE], include_str!("../../../tuning/dive.toml"));
    Task::new(DIVE, MEASURES, 100, |arena, _, rng| Shot::prepare(arena, rng)?.take(arena))
        .tuned(Tuning { prepare: Some(prepare), ..tuning })
}

/// For the keeper to take its place.
const READYING_SECONDS: f64 = 2.4;
/// For the shot to end.
const SHOT_SECONDS: f64 = 3.0;

/// A keeper that is ready, and the shot that comes.
#[derive(Clone, Debug)]
struct Shot {
    tactics: Tactics,
    from: Vec2<Field>,
    velocity: Vec2<Field>,
}

impl Shot {
    fn prepare(arena: &mut dyn Arena, rng: &mut Pcg64Mcg) -> Result<Self> {
        let (goal, width) = (Pitch::LEAGUE.our_goal(), Pitch::LEAGUE.goal_width - 0.15);
        let outwards = Vec2::from_angle(rng.random_range(-0.7..0.7));
        let from = goal + outwards * rng.random_range(6.0..10.0);
        let way = goal + Vec2::new(0.0, width * rng.random_range(-0.5..0.5)) - from;
        let velocity =
            way.with_length((way.length() + rng.random_range(1.0..5.0)) / ROLL_METRES_PER_SPEED);
        arena.reset(Pose::facing(goal + outwards * 0.7, from), from)?;
        let mut tactics = Tactics::penalty_keeper();
        for _ in 0..frames(READYING_SECONDS) {
            arena.advance_with(&mut tactics)?;
        }
        Ok(Self { tactics, from, velocity })
    }

    fn take(mut self, arena: &mut dyn Arena) -> Result<Measures> {
        arena.roll_ball(self.from, self.velocity)?;
        let (pitch, mut measures) = (Pitch::LEAGUE, Measures::default());
        let (mut ball, mut has_self_collision) = (self.from, false);
        for _ in 0..frames(SHOT_SECONDS) {
            let truth = arena.advance_with(&mut self.tactics)?;
            (ball, has_self_collision) =
                (truth.ball.xy(), has_self_collision || truth.has_self_collision);
            if ball.x() < pitch.our_goal().x() {
                break;
            }
        }
        let is_goal = ball.x() < pitch.our_goal().x() && ball.y().abs() < pitch.goal_width / 2.0;
        measures.add("success_rate", !is_goal);
        measures.add("self_collisions", has_self_collision);
        Ok(measures)
    }
}

/// Candidates go on from the moment of the shot.
fn prepare(_: &str, setup: &Setup, _: Purpose, seed: u64) -> Result<Prepared<Arc<Repertoire>>> {
    let mut ready = TwinArena::new(setup.clone(), seed);
    let shot = Shot::prepare(&mut ready, &mut Pcg64Mcg::seed_from_u64(seed))?;
    Ok(Arc::new(move |candidate| {
        let mut arena = ready.clone();
        arena.set_repertoire(candidate);
        shot.clone().take(&mut arena)
    }))
}
