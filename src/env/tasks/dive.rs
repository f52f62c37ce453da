//! The keeper, with our tactics, faces a shot on target along the ground.

use std::sync::Arc;

use anyhow::Result;
use rabona_kinematics::frames::Field;
use rabona_kinematics::{Pose, Vec2};
use rabona_protocol::Pitch;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::{Measures, Rehearsal, Summary, frames};
use crate::env::arena::{Arena, TwinArena};
use crate::motion::Repertoire;
use crate::tactics::Tactics;

pub const MEASURES: &[(&str, Summary)] =
    &[("success_rate", Summary::Mean), ("self_collisions", Summary::Total)];

/// A ball that is pushed along the ground goes this many metres for each m/s.
const ROLL: f64 = 0.7;
/// In seconds: for the keeper to take its place, and for a shot to end.
const READYING_SECONDS: f64 = 2.4;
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
        let velocity = way.with_length((way.length() + rng.random_range(1.0..5.0)) / ROLL);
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

pub fn trial(arena: &mut dyn Arena, rng: &mut Pcg64Mcg) -> Result<Measures> {
    Shot::prepare(arena, rng)?.take(arena)
}

/// Candidates go on from the moment of the shot.
pub fn rehearsal(repertoire: &Arc<Repertoire>, seed: u64) -> Rehearsal {
    let mut ready = TwinArena::new(repertoire.clone(), seed);
    let shot = Shot::prepare(&mut ready, &mut Pcg64Mcg::seed_from_u64(seed))
        .expect("the twin has no faults");
    Arc::new(move |candidate| {
        let mut arena = ready.clone();
        arena.skills().set_repertoire(candidate.clone());
        shot.clone().take(&mut arena).expect("the twin has no faults")
    })
}
