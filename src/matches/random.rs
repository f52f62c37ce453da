//! A baseline opponent, which ignores the ball.

use rabona_kinematics::Pose;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::soccer::{Behaviour, Skills, Twist, World};
use crate::team::Team;
use crate::util::statistics::derive_seed;

/// Beams to a random place, and then walks at a new random velocity every few seconds.
#[derive(Clone, Debug)]
struct RandomWalk {
    seed: u64,
    rng: Option<Pcg64Mcg>,
    /// The time at which it next changes its velocity.
    next_change: f64,
    has_lined_up: bool,
}

pub fn random_team(seed: u64) -> Team {
    Team::new(
        "Random".parse().expect("the name is plain"),
        RandomWalk { seed, rng: None, next_change: 0.0, has_lined_up: false },
    )
}

impl Behaviour for RandomWalk {
    fn think(&mut self, world: &World, skills: &mut Skills) {
        let Some(unum) = world.unum() else { return };
        let rng = self.rng.get_or_insert_with(|| {
            Pcg64Mcg::seed_from_u64(derive_seed(self.seed, unum.get().into()))
        });
        let is_lining_up = world.game().mode().allows_beam();
        if !std::mem::replace(&mut self.has_lined_up, is_lining_up) && is_lining_up {
            // Each has a lane of its own, so that no two land on each other.
            let pitch = world.pitch();
            skills.beam(Pose::new(
                rng.random_range(2.0 - pitch.length / 2.0..-1.0 - pitch.circle_radius),
                1.5 * (f64::from(unum.get()) - 6.0),
                0.0,
            ));
        } else if !is_lining_up && world.now() >= self.next_change {
            self.next_change = world.now() + rng.random_range(1.0..4.0);
            let position = world.pose().position;
            if world.pitch().clamp(position, 0.0) == position {
                skills.walk(Twist::new(
                    rng.random_range(-0.4..0.8),
                    rng.random_range(-0.3..0.3),
                    rng.random_range(-1.0..1.0),
                ));
            } else {
                skills.go_to(Pose::new(0.0, 0.0, 0.0));
            }
        }
    }
}
