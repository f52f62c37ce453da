//! A robot walks up to the ball from somewhere near, and kicks it down the pitch.

use anyhow::Result;
use rabona_kinematics::frames::Field;
use rabona_kinematics::{Pose, Vec2};
use rand::RngExt;
use rand_pcg::Pcg64Mcg;

use super::{Measures, Purpose, Summary, frames};
use crate::lab::arena::Arena;
use crate::lab::gauge::{Event, FRAME_SECONDS, Gauge};

pub const MEASURES: &[(&str, Summary)] = &[
    ("distance_m", Summary::Median),
    ("error_deg", Summary::Median),
    ("walk_up_s", Summary::Median),
    ("success_rate", Summary::Mean),
    ("falls", Summary::Total),
    ("self_collisions", Summary::Total),
    ("reach_m", Summary::Hidden),
];

const WALK_UP_LIMIT: f64 = 10.0;
/// A robot that is still up this long after its kick has kept its balance, in seconds.
const AFTERMATH_SECONDS: f64 = 0.8;
/// A kick is a success if the ball goes this far, and no farther off its line.
const SHORTEST_KICK: f64 = 1.0;
const WIDEST_KICK: f64 = 15_f64.to_radians();
/// In `reach_m`, a metre to the side costs this many.
const SIDEWAYS_COST: f64 = 2.0;

pub fn trial(arena: &mut dyn Arena, purpose: Purpose, rng: &mut Pcg64Mcg) -> Result<Measures> {
    let line = Pose::<Field>::new(-11.0, rng.random_range(-3.0..3.0), rng.random_range(-0.15..0.15));
    let run_up = if purpose == Purpose::Measuring { 0.6..2.5 } else { 0.5..0.9 };
    let start = line.from_local(Vec2::from_angle(rng.random_range(-1.4..1.4)) * -rng.random_range(run_up));
    let heading = Pose::facing(start, line.position).heading + rng.random_range(-0.5..0.5);
    let mut truth = arena.reset(Pose { position: start, heading }, line.position)?;
    arena.skills().kick(line.heading);

    let (mut gauge, mut has_fallen, mut has_self_collision) = (Gauge::default(), false, false);
    let (mut walk_up, mut aftermath, mut has_kicked) = (0.0, 0.0, false);
    while walk_up < WALK_UP_LIMIT && aftermath < AFTERMATH_SECONDS {
        truth = arena.advance()?;
        has_fallen |= gauge.watch(&truth.torso) == Some(Event::Fell);
        has_self_collision |= truth.has_self_collision;
        match (has_kicked, arena.skills().is_kicking()) {
            (_, true) => has_kicked = true,
            (false, false) => walk_up += FRAME_SECONDS,
            (true, false) => aftermath += FRAME_SECONDS,
        }
    }
    has_fallen |= truth.torso.uprightness() < 0.8;
    arena.skills().stand();
    arena.follow_only_the_ball();
    let flight = if has_kicked { line.to_local(resting_place(arena, truth.ball.xy())?) } else { Vec2::zero() };

    let mut measures = Measures::default();
    let is_true = flight.length() > SHORTEST_KICK && flight.angle().abs() < WIDEST_KICK;
    measures.add("distance_m", flight.length());
    measures.add("error_deg", if flight.length() > 0.1 { flight.angle().abs().to_degrees() } else { 180.0 });
    measures.add("walk_up_s", walk_up);
    measures.add("success_rate", is_true && !has_self_collision);
    measures.add("falls", has_fallen);
    measures.add("self_collisions", has_self_collision);
    measures.add("reach_m", (flight.x() - SIDEWAYS_COST * flight.y().abs()).max(0.1 * flight.x()));
    Ok(measures)
}

/// Follows the ball until it is slower than 0.05 m/s.
fn resting_place(arena: &mut dyn Arena, mut ball: Vec2<Field>) -> Result<Vec2<Field>> {
    // Monitors are not told of moves under 5 mm, so single frames would not do.
    const STRIDE_SECONDS: f64 = 0.4;
    for _ in 0..(12.0 / STRIDE_SECONDS) as usize {
        let before = ball;
        for _ in 0..frames(STRIDE_SECONDS) {
            ball = arena.advance()?.ball.xy();
        }
        if ball.distance(before) < 0.05 * STRIDE_SECONDS {
            break;
        }
    }
    Ok(ball)
}
