//! The ball is taken down the pitch, and then round a corner.

use std::f64::consts::FRAC_PI_2;

use anyhow::Result;
use rabona_kinematics::frames::Field;
use rabona_kinematics::{Pose, Vec2};
use rabona_simulator::BallHolding;
use rand::RngExt;
use rand_pcg::Pcg64Mcg;

use crate::analysis::torso_tracker::{Event, FRAME_SECONDS, SPEED_FRAMES, TorsoTracker};
use crate::env::drills::DribbleDrill;
use crate::env::measures::{Measures, Summary, frames};
use crate::env::simulation::{Simulation, Truth};
use crate::env::task::{Task, Training};
use crate::skills::DRIBBLE;

const MEASURES: &[(&str, Summary)] = &[
    ("forward_m_s", Summary::Median),
    ("corner_s", Summary::Median),
    ("widest_gap_m", Summary::Median),
    ("holding_s", Summary::Median),
    ("success_rate", Summary::Mean),
    ("falls", Summary::Total),
    ("self_collisions", Summary::Total),
];

const OBJECTIVE: &[(&str, f64)] =
    &[("forward_m_s", 1.0), ("success_rate", 1.0), ("corner_s", -0.1), ("falls", -1.0)];

pub fn task() -> Task {
    let defaults = include_str!("../../../training/dribble.toml");
    Task::new(DRIBBLE, MEASURES, 40, |sim, _, rng| episode(sim, rng)).trained(Training::new(
        DribbleDrill::default(),
        defaults,
        OBJECTIVE,
    ))
}

const RUN_SECONDS: f64 = 6.0;
/// A corner is taken once the ball has gone this far the new way, in metres.
const CORNER_DISTANCE: f64 = 2.0;
const CORNER_LIMIT: f64 = 8.0;
/// A ball that gets farther from the torso has been lost, in metres.
const LOST_GAP: f64 = 1.0;

#[derive(Default)]
struct DribbleMonitor {
    tracker: TorsoTracker,
    has_fallen: bool,
    has_self_collision: bool,
    widest_gap: f64,
    /// For how long the ball has been where the ball-holding rule counts, and the longest so far.
    holding: f64,
    longest_holding: f64,
}

impl DribbleMonitor {
    fn advance(&mut self, sim: &mut dyn Simulation) -> Result<Vec2<Field>> {
        let Truth { torso, ball, has_self_collision, .. } = sim.advance()?;
        let gap = torso.origin().xy().distance(ball.xy());
        self.has_fallen |= self.tracker.watch(&torso) == Some(Event::Fell);
        self.has_self_collision |= has_self_collision;
        self.widest_gap = self.widest_gap.max(gap);
        self.holding =
            if gap < BallHolding::default().radius { self.holding + FRAME_SECONDS } else { 0.0 };
        self.longest_holding = self.longest_holding.max(self.holding);
        Ok(ball.xy())
    }
}

fn episode(sim: &mut dyn Simulation, rng: &mut Pcg64Mcg) -> Result<Measures> {
    let line = Pose::new(-11.0, rng.random_range(-2.0..2.0), rng.random_range(-0.1..0.1));
    let start = line.from_local(Vec2::from_angle(rng.random_range(-0.8..0.8)) * -0.4);
    sim.reset(Pose::facing(start, line.position), line.position)?;
    let (mut monitor, mut measures) = (DribbleMonitor::default(), Measures::default());

    sim.skills().dribble(line.heading);
    let path: Vec<_> =
        (0..frames(RUN_SECONDS)).map(|_| monitor.advance(sim)).collect::<Result<_>>()?;
    let [from, mut ball] = [SPEED_FRAMES, 0].map(|before| path[path.len() - 1 - before]);
    let ball_speed =
        (ball - from).rotated(-line.heading).x() / (SPEED_FRAMES as f64 * FRAME_SECONDS);
    measures.add("forward_m_s", ball_speed.min(monitor.tracker.speed().unwrap_or(0.0)));

    let heading = line.heading + if rng.random() { FRAC_PI_2 } else { -FRAC_PI_2 };
    let (corner, mut seconds) = (Pose { position: ball, heading }, 0.0);
    sim.skills().dribble(heading);
    while corner.to_local(ball).x() < CORNER_DISTANCE && seconds < CORNER_LIMIT {
        ball = monitor.advance(sim)?;
        seconds += FRAME_SECONDS;
    }
    let DribbleMonitor { has_fallen, has_self_collision, widest_gap, longest_holding, .. } =
        monitor;
    let is_legal = !has_self_collision && longest_holding < BallHolding::default().seconds;
    measures.add("corner_s", seconds);
    measures.add("widest_gap_m", widest_gap);
    measures.add("holding_s", longest_holding);
    measures.add(
        "success_rate",
        is_legal && !has_fallen && widest_gap < LOST_GAP && seconds < CORNER_LIMIT,
    );
    measures.add("falls", has_fallen);
    measures.add("self_collisions", has_self_collision);
    Ok(measures)
}
