//! Dribbling. `eval` takes the ball down the pitch and round a corner, and training changes its
//! direction at random.

use std::f64::consts::{FRAC_PI_2, PI};
use std::ops::Range;

use anyhow::Result;
use rabona_kinematics::frames::Field;
use rabona_kinematics::{Pose, Vec2};
use rabona_simulator::BallHolding;
use rand::RngExt;
use rand_pcg::Pcg64Mcg;

use super::common::incidents::Incidents;
use super::common::rewards::{
    SmoothedVelocity, along_way, reward_near_collision, reward_posture, speeding,
};
use super::common::starts::{place_or_roll_ball, start_near};
use crate::analysis::torso_tracker::{FRAME_SECONDS, SPEED_FRAMES};
use crate::env::config::Numbers;
use crate::env::drill::Drill;
use crate::env::episode::Episode;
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
    Task::new(DRIBBLE, MEASURES, 40, |sim, _, rng| episode(sim, rng)).trained(Training::new(
        DRIBBLE,
        DribbleDrill::default(),
        OBJECTIVE,
    ))
}

const RUN_SECONDS: f64 = 6.0;
/// A corner is taken once the ball has gone this far the new way, in metres.
const CORNER_DISTANCE: f64 = 2.0;
const CORNER_LIMIT: f64 = 8.0;
struct DribbleMonitor {
    incidents: Incidents,
    widest_gap: f64,
    /// For how long the ball has been where the ball-holding rule counts, and the longest so far.
    holding: f64,
    longest_holding: f64,
}

impl DribbleMonitor {
    fn advance(&mut self, sim: &mut dyn Simulation) -> Result<Vec2<Field>> {
        let Truth { torso, ball, .. } = self.incidents.advance(sim)?;
        let gap = torso.origin().xy().distance(ball.xy());
        self.widest_gap = self.widest_gap.max(gap);
        self.holding =
            if gap < BallHolding::default().radius { self.holding + FRAME_SECONDS } else { 0.0 };
        self.longest_holding = self.longest_holding.max(self.holding);
        Ok(ball.xy())
    }
}

fn episode(sim: &mut dyn Simulation, rng: &mut Pcg64Mcg) -> Result<Measures> {
    let sizes = Numbers::of_eval(DRIBBLE, sim.robot())?;
    let line = Pose::new(-11.0, rng.random_range(-2.0..2.0), rng.random_range(-0.1..0.1));
    let start =
        line.from_local(Vec2::from_angle(rng.random_range(-0.8..0.8)) * -sizes.number("distance")?);
    sim.reset(Pose::facing(start, line.position), line.position)?;
    let (incidents, mut measures) = (Incidents::new(sim.robot()), Measures::default());
    let mut monitor =
        DribbleMonitor { incidents, widest_gap: 0.0, holding: 0.0, longest_holding: 0.0 };

    sim.skills().dribble(line.heading);
    let path: Vec<_> =
        (0..frames(RUN_SECONDS)).map(|_| monitor.advance(sim)).collect::<Result<_>>()?;
    let [from, mut ball] = [SPEED_FRAMES, 0].map(|before| path[path.len() - 1 - before]);
    let ball_speed =
        (ball - from).rotated(-line.heading).x() / (SPEED_FRAMES as f64 * FRAME_SECONDS);
    measures.add("forward_m_s", ball_speed.min(monitor.incidents.tracker.speed().unwrap_or(0.0)));

    let heading = line.heading + if rng.random() { FRAC_PI_2 } else { -FRAC_PI_2 };
    let (corner, mut seconds) = (Pose { position: ball, heading }, 0.0);
    sim.skills().dribble(heading);
    while corner.to_local(ball).x() < CORNER_DISTANCE && seconds < CORNER_LIMIT {
        ball = monitor.advance(sim)?;
        seconds += FRAME_SECONDS;
    }
    let DribbleMonitor { incidents, widest_gap, longest_holding, .. } = monitor;
    let is_kept =
        widest_gap < sizes.number("lost_gap")? && longest_holding < BallHolding::default().seconds;
    measures.add("corner_s", seconds);
    measures.add("widest_gap_m", widest_gap);
    measures.add("holding_s", longest_holding);
    measures.add("success_rate", incidents.is_clean() && is_kept && seconds < CORNER_LIMIT);
    incidents.report(&mut measures);
    Ok(measures)
}

/// `dash` needs the ball within this angle of the direction, as seen from the robot. In radians.
const WIDEST_DASH: f64 = 1.0;
/// The direction changes when the ball is within this many metres of leaving the pitch.
const LOOK_AHEAD: f64 = 4.0;
/// A flat-out episode goes straight for this many seconds, and then round a corner at its top speed.
const FLAT_OUT_SECONDS: Range<f64> = 3.5..5.5;
const CORNER: Range<f64> = 1.3..1.8;

#[derive(Clone, Debug, Default)]
pub struct DribbleDrill {
    direction: f64,
    next_turn_at: f64,
    is_flat_out: bool,
    has_reached_ball: bool,
    velocity: SmoothedVelocity,
}

impl DribbleDrill {
    fn steer(&mut self, episode: &mut Episode<'_>) {
        let line = Pose { position: episode.ball().xy(), heading: self.direction };
        let ahead = line.from_local(Vec2::new(LOOK_AHEAD, 0.0));
        if episode.sim.pitch().clamp(ahead, 0.0) != ahead {
            self.direction = (-line.position).angle();
        } else if episode.seconds() >= self.next_turn_at {
            let angles = match episode.random(0.0..1.0) {
                _ if std::mem::take(&mut self.is_flat_out) => CORNER,
                ..0.35 => 0.0..0.9,
                ..0.92 => 0.9..1.8,
                _ => 1.8..PI,
            };
            let turn = episode.random(angles) * episode.level();
            self.direction += if episode.chance(0.5) { turn } else { -turn };
        } else {
            return;
        }
        let is_limited = episode.happens("limited_share");
        let limit = if is_limited { episode.draw("speed_limit") } else { f64::INFINITY };
        episode.skills().limit_speed(limit);
        episode.cut_trajectory();
        self.next_turn_at = episode.seconds() + seconds_to_next_turn(episode);
    }
}

/// By how much a running robot has come too far over the ball, in metres.
fn overrun(episode: &mut Episode<'_>, velocity: Vec2<Field>) -> f64 {
    let lead = (episode.ball() - episode.torso().origin()).xy().dot(velocity.with_length(1.0));
    let (least, is_running) =
        (episode.number("least_lead"), velocity.length() > episode.number("overrun_speed"));
    if is_running { (least - lead).min(least).max(0.0) } else { 0.0 }
}

fn seconds_to_next_turn(episode: &mut Episode<'_>) -> f64 {
    let seconds = if episode.happens("brief_share") { "brief_seconds" } else { "seconds" };
    episode.draw(seconds)
}

impl Drill for DribbleDrill {
    const MEASURES: &[&str] = &[
        "seconds_up",
        "carry",
        "dash",
        "speeding",
        "stray",
        "gap",
        "near_loss",
        "overrun",
        "approach",
        "losses",
        "tilt",
        "stumble",
        "wobble",
        "crouch",
        "near_collision",
    ];
    const SECONDS: f64 = 7.0;

    fn begin(&mut self, episode: &mut Episode<'_>) {
        let line = Pose::new(-10.5, episode.random(-4.0..4.0), episode.random(-0.4..0.4));
        (self.direction, self.next_turn_at) = (line.heading, seconds_to_next_turn(episode));
        let distances = if episode.chance(0.5) { "distance" } else { "far_distance" };
        start_near(episode, line, distances);
        place_or_roll_ball(episode, line.position);
    }

    fn coach(&mut self, episode: &mut Episode<'_>) {
        let to_ball = (episode.ball() - episode.torso().origin()).xy().rotated(-self.direction);
        let gap = to_ball.length();
        let [reached, kept, nearly_lost, lost] =
            ["reached_gap", "kept_gap", "nearly_lost_gap", "lost_gap"]
                .map(|key| episode.number(key));
        let nearness = ((lost - gap) / (lost - kept)).clamp(0.0, 1.0);
        let ball = episode.ball_velocity().xy().rotated(-self.direction);
        let velocity = self.velocity.update(episode);
        let pace = episode.agent().playing().map_or(f64::INFINITY, |(_, command)| command.pace);
        let carry = ball.x().min(ball.x() * nearness).min(pace);
        let approach = along_way(episode, velocity).x().min(pace);
        // The robot's speed is steadier than the ball's, and the same on average.
        let dash = (velocity.rotated(-self.direction).x().min(pace)
            - episode.number("walking_speed"))
        .max(0.0);
        let is_behind_ball = to_ball.angle().abs() < WIDEST_DASH;
        episode.reward_rate("seconds_up", 1.0);
        episode.reward_rate("carry", carry);
        episode.reward_rate("dash", if is_behind_ball { dash * nearness } else { 0.0 });
        episode.reward_rate("speeding", speeding(velocity.length(), pace));
        episode.reward_rate("stray", ball.y().abs());
        // Before the ball is reached, these would make a fall cheaper than a slow approach.
        let kept_gap = if self.has_reached_ball { gap } else { 0.0 };
        episode.reward_rate("gap", (kept_gap - kept).max(0.0));
        episode.reward_rate("near_loss", (kept_gap - nearly_lost).max(0.0));
        let overrun = if gap < reached { overrun(episode, velocity) } else { 0.0 };
        episode.reward_rate("overrun", overrun);
        episode.reward_rate("approach", approach);
        reward_posture(episode);
        reward_near_collision(episode);

        self.has_reached_ball |= gap < reached;
        if self.has_reached_ball && gap > lost {
            episode.reward("losses", 1.0);
            episode.fail();
        }
        if episode.seconds() == 0.0 && episode.draw_flat_out() {
            (self.is_flat_out, self.next_turn_at) = (true, episode.random(FLAT_OUT_SECONDS));
        }
        self.steer(episode);
        episode.skills().dribble(self.direction);
    }
}
