//! What a gait is for in a game: getting to poses, and to the ball for a kick.

use std::f64::consts::PI;

use anyhow::Result;
use rabona_kinematics::frames::Field;
use rabona_kinematics::{Pose, Vec2, wrap_angle};
use rand::RngExt;
use rand_pcg::Pcg64Mcg;

use super::common::incidents::Incidents;
use crate::analysis::torso_tracker::{FRAME_SECONDS, TorsoTracker};
use crate::env::measures::{FALLS, Measures, SELF_COLLISIONS, SUCCESS_RATE, Summary, frames};
use crate::env::simulation::{Simulation, Truth};
use crate::env::task::{Purpose, Task};
use crate::soccer::Skills;

const TO_POSE: &str = "to_pose_s";
const TO_BALL: &str = "to_ball_s";
const MISHIT_RATE: &str = "mishit_rate";
pub const MEASURES: &[(&str, Summary)] = &[
    (TO_BALL, Summary::Mean),
    (TO_POSE, Summary::Mean),
    (MISHIT_RATE, Summary::Mean),
    (SUCCESS_RATE, Summary::Mean),
    (FALLS, Summary::Total),
    (SELF_COLLISIONS, Summary::Total),
];

/// Each round's distances to the pose, and from there to the ball, lie between these, in metres.
const ROUNDS: [[(f64, f64); 2]; 3] =
    [[(0.3, 1.2), (5.0, 8.0)], [(1.2, 3.0), (3.0, 5.0)], [(3.0, 7.0), (1.5, 3.0)]];
/// The ball lies up to this far off the way to the pose, and is to go up to that far off the way to it, in radians.
const WIDEST_BALL: f64 = 2.5;
const WIDEST_KICK: f64 = 2.0;
/// For each of the two ways, in seconds.
const TIME_LIMIT: f64 = 12.0;
/// A robot is at its pose within this distance and angle. The rest is added at a crawl, in m/s and rad/s.
const POSE_TOLERANCE: (f64, f64) = (0.15, 0.2);
const CRAWL: (f64, f64) = (0.2, 0.5);
/// A kick is mishit unless the ball has gone this far after this time, within this angle of its line.
const KICK_METRES: f64 = 1.5;
const KICK_SECONDS: f64 = 0.8;
const KICK_ANGLE: f64 = 20_f64.to_radians();
/// A push comes within this many seconds of the start of the way to a pose.
const PUSH_SECONDS: f64 = 1.5;

pub fn task() -> Task {
    Task::new("routes", MEASURES, 40, episode)
}

fn episode(sim: &mut dyn Simulation, purpose: Purpose, rng: &mut Pcg64Mcg) -> Result<Measures> {
    let push = if let Purpose::Tuning { push } = purpose { push } else { 0.0 };
    let (mut measures, mut incidents) = (Measures::default(), Incidents::new(sim.robot()));
    for distances in ROUNDS {
        let round = Round::random(distances, push, rng);
        let truth = sim.reset(round.start, round.kick.position)?;
        incidents.tracker = TorsoTracker::new(sim.robot());
        let mut runner = Runner { sim: &mut *sim, truth, incidents: &mut incidents };
        let share = 1.0 / ROUNDS.len() as f64;
        measures.add(TO_POSE, share * runner.go_to_pose(&round)?);
        let (seconds, is_true) = runner.kick(round.kick.heading)?;
        measures.add(TO_BALL, share * seconds);
        measures.add(MISHIT_RATE, share * f64::from(!is_true));
    }
    measures.add(SUCCESS_RATE, incidents.is_clean());
    incidents.report(&mut measures);
    Ok(measures)
}

/// It is drawn before the robot moves, so that all candidates meet the same.
struct Round {
    start: Pose<Field>,
    pose: Pose<Field>,
    /// The ball's place, and the direction of the kick.
    kick: Pose<Field>,
    /// A change of velocity in m/s, and the frame in which it comes.
    push: (Vec2<Field>, usize),
}

impl Round {
    fn random(distances: [(f64, f64); 2], push: f64, rng: &mut Pcg64Mcg) -> Self {
        let [to_pose, to_ball] = distances.map(|(least, most)| rng.random_range(least..most));
        let mut angle = |widest: f64| rng.random_range(-widest..widest);
        // The pose is near the centre spot, so both ways stay on the pitch.
        let (pose, bearing) = (Pose::new(angle(3.0), angle(1.0), angle(PI)), angle(PI));
        let start = pose.position - Vec2::from_angle(bearing) * to_pose;
        let bearing = bearing + angle(WIDEST_BALL);
        let ball = pose.position + Vec2::from_angle(bearing) * to_ball;
        Self {
            start: Pose { position: start, heading: angle(PI) },
            pose,
            kick: Pose { position: ball, heading: wrap_angle(bearing + angle(WIDEST_KICK)) },
            push: (Vec2::from_angle(angle(PI)) * push, rng.random_range(0..frames(PUSH_SECONDS))),
        }
    }
}

struct Runner<'a> {
    sim: &'a mut dyn Simulation,
    truth: Truth,
    incidents: &'a mut Incidents,
}

impl Runner<'_> {
    /// A robot that falls gets up by itself, and loses that time.
    fn advance(&mut self) -> Result<()> {
        self.truth = self.incidents.advance(self.sim)?;
        Ok(())
    }

    /// Plays until the robot's skills are in some state, and returns the seconds that it took.
    fn play_until(
        &mut self,
        is_over: fn(&Skills) -> bool,
        push: Option<(Vec2<Field>, usize)>,
    ) -> Result<f64> {
        for frame in 0..frames(TIME_LIMIT) {
            if let Some((change, _)) = push.filter(|&(_, when)| when == frame) {
                self.sim.push(0, change);
            }
            self.advance()?;
            if is_over(self.sim.skills()) {
                return Ok((frame + 1) as f64 * FRAME_SECONDS);
            }
        }
        Ok(TIME_LIMIT)
    }

    /// The seconds until it stands still. Stopping short gains nothing, as the truth decides.
    fn go_to_pose(&mut self, round: &Round) -> Result<f64> {
        self.sim.skills().go_to(round.pose);
        let push = Some(round.push).filter(|(change, _)| change.length() > 0.0);
        let seconds = self.play_until(Skills::is_done, push)?;
        let error = round.pose.relative(self.truth.torso.on_ground());
        let walk = (error.position.length() - POSE_TOLERANCE.0).max(0.0) / CRAWL.0;
        let turn = (error.heading.abs() - POSE_TOLERANCE.1).max(0.0) / CRAWL.1;
        Ok(seconds + (walk + turn).min(TIME_LIMIT))
    }

    /// The seconds until the swing begins, and whether the ball then goes where it should.
    fn kick(&mut self, direction: f64) -> Result<(f64, bool)> {
        self.sim.skills().kick(direction);
        let seconds = self.play_until(Skills::is_kicking, None)?;
        let line = Pose { position: self.truth.ball.xy(), heading: direction };
        (0..frames(KICK_SECONDS)).try_for_each(|_| self.advance())?;
        let flight = line.to_local(self.truth.ball.xy());
        Ok((seconds, flight.length() > KICK_METRES && flight.angle().abs() < KICK_ANGLE))
    }
}
