//! From standing, flat out down the pitch, a change of direction, and a stop.

use anyhow::Result;
use rabona_kinematics::{Pose, Vec2, wrap_angle};
use rand::RngExt;
use rand_pcg::Pcg64Mcg;

use super::{Measures, Summary, frames};
use crate::env::arena::Arena;
use crate::env::torso_tracker::{Event, FRAME_SECONDS, TorsoTracker};

pub const MEASURES: &[(&str, Summary)] = &[
    ("forward_m_s", Summary::Median),
    ("five_metres_s", Summary::Median),
    ("steering_error_deg", Summary::Median),
    ("stopping_m", Summary::Median),
    ("success_rate", Summary::Mean),
    ("falls", Summary::Total),
    ("self_collisions", Summary::Total),
];

/// In seconds: the run, the time for the turn, that in which its result is judged, and the stop.
const STAGES: [f64; 4] = [4.4, 0.8, 0.6, 4.0];
const TURN: f64 = 30_f64.to_radians();

pub fn trial(arena: &mut dyn Arena, rng: &mut Pcg64Mcg) -> Result<Measures> {
    let start = Pose::new(-13.5, rng.random_range(-2.0..2.0), rng.random_range(-0.1..0.1));
    let turned = start.heading + if rng.random() { TURN } else { -TURN };
    let mut truth = arena.reset(start, Vec2::new(0.0, 9.5))?;
    let (mut measures, mut tracker) = (Measures::default(), TorsoTracker::default());
    let (mut has_fallen, mut has_self_collision) = (false, false);
    let mut ends = Vec::new();
    for (heading, seconds) in
        [Some(start.heading), Some(turned), Some(turned), None].into_iter().zip(STAGES)
    {
        match heading {
            Some(heading) => arena.skills().sprint(heading),
            None => arena.skills().stand(),
        }
        for _ in 0..frames(seconds) {
            truth = arena.advance()?;
            has_fallen |= tracker.watch(&truth.torso) == Some(Event::Fell);
            has_self_collision |= truth.has_self_collision;
            if truth.torso.origin().xy().distance(start.position) < 5.0 {
                measures.add("five_metres_s", FRAME_SECONDS);
            }
        }
        if ends.is_empty() {
            measures.add("forward_m_s", tracker.speed().unwrap_or(0.0));
        }
        ends.push(truth.torso.origin().xy());
    }
    measures.add(
        "steering_error_deg",
        wrap_angle((ends[2] - ends[1]).angle() - turned).abs().to_degrees(),
    );
    measures.add("stopping_m", ends[3].distance(ends[2]));
    measures.add("success_rate", !has_fallen && !has_self_collision && arena.skills().is_done());
    measures.add("falls", has_fallen);
    measures.add("self_collisions", has_self_collision);
    Ok(measures)
}
