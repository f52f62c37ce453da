//! Shots on target at our goal, for the keeper's tasks.

use anyhow::Result;
use rabona_kinematics::frames::Field;
use rabona_kinematics::{Robot, Vec2, Vec3};
use rabona_protocol::{CYCLE, League, Pitch, TrainerCommand};
use rabona_simulator::Settings;
use rand::RngExt;
use rand_pcg::Pcg64Mcg;

use crate::env::config::Numbers;
use crate::env::simulation::{Scene, Simulation, empty_scene};
use crate::motion::size;
use crate::skills::GOALKEEPING;

/// A shot that takes longer to the goal is not drawn, in seconds.
pub const LONGEST_SHOT_SECONDS: f64 = 3.0;
/// Shots come from within this angle of straight ahead, in radians.
const WIDEST_BEARING: f64 = 0.7;
/// They are aimed at least this far inside the posts, in metres.
const POST_MARGIN: f64 = 0.075;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ShotKind {
    Ground,
    /// It may bounce on the way.
    Lofted,
    /// Either of them, from nearby.
    Close,
}

#[derive(Clone, Copy, Debug)]
pub struct Shot {
    pub kind: ShotKind,
    pub from: Vec2<Field>,
    velocity: Vec3<Field>,
    pitch: Pitch,
}

impl Shot {
    /// A shot that would go into the empty goal. `[eval]` in `goalkeeping.toml` has its sizes.
    pub fn random(robot: Robot, rng: &mut Pcg64Mcg) -> Result<Self> {
        let sizes = Numbers::of_eval(GOALKEEPING, robot)?;
        let (kind, distances) = match rng.random_range(0.0..1.0) {
            ..0.3 => (ShotKind::Ground, "ground_distance"),
            ..0.8 => (ShotKind::Lofted, "lofted_distance"),
            _ => (ShotKind::Close, "close_distance"),
        };
        let mut settings = Settings::default();
        settings.referee = false;
        let empty = empty_scene(robot, settings);
        let pitch = League::of(robot).pitch;
        let (goal, width) = (pitch.our_goal(), pitch.goal_width);
        let outwards = Vec2::from_angle(rng.random_range(-WIDEST_BEARING..WIDEST_BEARING));
        let from = goal + outwards * rng.random_range(sizes.range(distances)?);
        let is_lofted = kind == ShotKind::Lofted || kind == ShotKind::Close && rng.random();
        loop {
            let aside = (width - 2.0 * POST_MARGIN * size(robot)) * rng.random_range(-0.5..0.5);
            let way = goal + Vec2::new(0.0, aside) - from;
            let (speed, elevation) = match is_lofted {
                true => (
                    rng.random_range(sizes.range("speed")?),
                    rng.random_range(sizes.range("elevation")?),
                ),
                false => (
                    (way.length() + rng.random_range(1.0..5.0))
                        / sizes.number("metres_per_speed")?,
                    0.0,
                ),
            };
            let velocity = way.with_length(elevation.cos()).with_z(elevation.sin()) * speed;
            let shot = Self { kind, from, velocity, pitch };
            if shot.scores(empty.clone()) {
                return Ok(shot);
            }
        }
    }

    pub fn take(&self, sim: &mut dyn Simulation) {
        sim.command(self.command());
    }

    fn command(&self) -> TrainerCommand {
        let position = Some(self.from.with_z(self.pitch.ball_radius));
        TrainerCommand::MoveBall { position, velocity: Some(self.velocity) }
    }

    fn scores(&self, mut empty: Box<dyn Scene>) -> bool {
        empty.command(self.command());
        for _ in 0..(LONGEST_SHOT_SECONDS / CYCLE).round() as u32 {
            if empty.apply(&mut |_| None).is_err()
                || is_over_line(&self.pitch, empty.snapshot().ball)
            {
                break;
            }
        }
        is_goal(&self.pitch, empty.snapshot().ball)
    }
}

pub fn is_over_line(pitch: &Pitch, ball: Vec3<Field>) -> bool {
    ball.x() < pitch.our_goal().x()
}

/// For a ball that has only just come over the line.
pub fn is_goal(pitch: &Pitch, ball: Vec3<Field>) -> bool {
    is_over_line(pitch, ball)
        && ball.y().abs() < pitch.goal_width / 2.0
        && ball.z() < pitch.goal_height
}
