//! A course of straight runs, a turn, random targets and a walk-up to the ball.

use std::f64::consts::{FRAC_PI_2, PI};

use anyhow::Result;
use rabona_kinematics::frames::{Field, Ground};
use rabona_kinematics::{Pose, Vec2, wrap_angle};
use rand::RngExt;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64Mcg;

use super::common::gait::GaitDrill;
use super::routes;
use crate::analysis::torso_tracker::{Event, FRAME_SECONDS, SPEED_FRAMES, TorsoTracker};
use crate::env::config::Numbers;
use crate::env::measures::{Measures, SUCCESS_RATE, Summary, frames};
use crate::env::simulation::{Simulation, Truth};
use crate::env::task::{Purpose, Task, Training, Tuning};
use crate::env::weights::Weights;
use crate::skills::{LOCOMOTION, SKILLS, WALK};
use crate::soccer::Twist;

pub const MEASURES: &[(&str, Summary)] = &[
    ("forward_m_s", Summary::Median),
    ("backward_m_s", Summary::Median),
    ("sideways_m_s", Summary::Median),
    ("turn_deg_s", Summary::Median),
    ("chase_m_s", Summary::Median),
    ("arrival_s", Summary::Median),
    ("walk_up_s", Summary::Median),
    ("success_rate", Summary::Mean),
    ("falls", Summary::Total),
    ("self_collisions", Summary::Total),
    ("random_target_s", Summary::Total),
    ("random_target_falls", Summary::Total),
    ("wobble_deg", Summary::Median),
    ("lurch_deg", Summary::Median),
];

pub const OBJECTIVE: &[(&str, f64)] = &[
    ("forward_m_s", 1.0),
    ("backward_m_s", 0.5),
    ("sideways_m_s", 0.5),
    ("turn_deg_s", 0.002),
    ("chase_m_s", 1.0),
    ("arrival_s", -0.25),
    ("walk_up_s", -0.2),
    ("falls", -1.0),
    ("self_collisions", -0.5),
];

pub fn task() -> Task {
    let tuning = Tuning::new(&[WALK], include_str!("../../../tuning/walk.toml"));
    Task::new(WALK, MEASURES, 20, episode)
        .tuned(Tuning { has_pushes: true, ..tuning })
        .tuned_when_learned(|motions| motions.has_learned_gait().then(steering))
        .trained(Training::new(LOCOMOTION, GaitDrill::default(), OBJECTIVE))
}

/// The search for the parameters that steer a learned gait.
fn steering() -> Tuning {
    Tuning {
        measures: Some(steering_measures(|_| true)),
        course: Some(steering_course),
        has_pushes: true,
        is_for_policy: true,
        verdict_factor: 5,
        ..Tuning::new(&[SKILLS], include_str!("../../../tuning/learned-walk.toml"))
    }
}

/// Those of `routes`, and some of those that only this course has.
fn steering_measures(is_wanted: impl Fn(&str) -> bool) -> Vec<(&'static str, Summary)> {
    let further = MEASURES.iter().filter(|it| !routes::MEASURES.contains(it) && is_wanted(it.0));
    routes::MEASURES.iter().chain(further).copied().collect()
}

/// The episodes of `routes`, followed by this course if one of its own measures has a weight.
fn steering_course(weights: &Weights) -> Task {
    let is_weighted = |name: &str| weights.iter().any(|it| it.0 == name && it.1 != 0.0);
    let (measures, routes) = (steering_measures(is_weighted), routes::task());
    let has_course = measures.len() > routes.measures.len();
    Task::new(WALK, &measures, routes.default_episodes, move |sim, purpose, rng| {
        let mut measures = routes.play(sim, purpose, rng.random())?;
        if has_course {
            let (course, success) = (episode(sim, purpose, rng)?, measures.get(SUCCESS_RATE));
            measures.add_scaled(&course, 1.0);
            // The sum counts a success in each part, and the whole needs both.
            measures.add(
                SUCCESS_RATE,
                -success.unwrap_or(0.0).max(course.get(SUCCESS_RATE).unwrap_or(0.0)),
            );
        }
        Ok(measures)
    })
}

/// More than any gait can do, in m/s and rad/s.
const FLAT_OUT: f64 = 10.0;
/// Time limits for reaching a pose and for getting ready to kick, in seconds.
const ARRIVAL_LIMIT: f64 = 5.0;
const WALK_UP_LIMIT: f64 = 6.0;
/// Any distance that is left then is added to the time at this speed, in m/s.
const CRAWL: f64 = 0.2;
/// `lurch_deg` is a power mean of the tilt with this exponent, so it is close to the worst tilt.
/// It predicts falls, which are too rare for one episode to measure.
const LURCH_POWER: i32 = 6;
const SECONDS_BETWEEN_PUSHES: f64 = 2.0;

#[derive(Clone, Copy)]
enum Leg {
    Run { measure: &'static str, bearing: f64, seconds: f64 },
    Turn { sign: f64 },
}

struct Course<'a> {
    sim: &'a mut dyn Simulation,
    truth: Truth,
    tracker: TorsoTracker,
    measures: Measures,
    ball: Vec2<Field>,
    has_self_collision: bool,
    /// The sum of the squared angles between the torso's axis in one frame and the next.
    wobble: f64,
    frames: f64,
    /// The sum of the torso's tilts, each to the power of [`LURCH_POWER`].
    lurch: f64,
    /// Frames after a push in which the tilt is not counted.
    excused_frames: usize,
}

pub fn episode(sim: &mut dyn Simulation, purpose: Purpose, rng: &mut Pcg64Mcg) -> Result<Measures> {
    let (target_rounds, push) = match purpose {
        Purpose::Measuring => (6, 0.0),
        Purpose::Tuning { push } => (3, push),
    };
    let ball = sim.aside(rng.random_range(-12.0..12.0));
    let truth =
        sim.reset(Pose::new(rng.random_range(-3.0..3.0), -1.0, rng.random_range(-PI..PI)), ball)?;
    let tracker = TorsoTracker::new(sim.robot());
    let mut course = Course {
        sim,
        truth,
        tracker,
        measures: Measures::default(),
        ball,
        has_self_collision: false,
        wobble: 0.0,
        frames: 0.0,
        lurch: 0.0,
        excused_frames: 0,
    };
    course.measures.add("falls", 0);

    let mut sign = || if rng.random() { 1.0 } else { -1.0 };
    let mut legs = [
        Leg::Run { measure: "forward_m_s", bearing: 0.0, seconds: 4.4 },
        Leg::Run { measure: "backward_m_s", bearing: PI, seconds: 4.0 },
        Leg::Run { measure: "sideways_m_s", bearing: sign() * FRAC_PI_2, seconds: 3.2 },
        Leg::Turn { sign: sign() },
    ];
    legs.shuffle(rng);
    for leg in legs {
        match leg {
            Leg::Run { measure, bearing, seconds } => course.run(measure, bearing, seconds)?,
            Leg::Turn { sign } => course.turn(sign)?,
        }
    }
    let falls = |course: &Course<'_>| course.measures.get("falls").unwrap_or(0.0);
    let earlier_falls = falls(&course);
    for _ in 0..target_rounds {
        // Each round draws the same numbers whatever the robot does, so that gaits compare fairly.
        let rng = &mut <Pcg64Mcg as rand::SeedableRng>::from_rng(rng);
        let share = 1.0 / f64::from(target_rounds);
        let speed = (course.chase(push, rng)? + course.chase(0.0, rng)?) / 2.0;
        let seconds = course.arrive(rng)?;
        course.measures.add("chase_m_s", share * speed);
        course.measures.add("arrival_s", share * seconds);
    }
    course.measures.add("random_target_falls", falls(&course) - earlier_falls);
    course.walk_up(rng)?;

    let Course { mut measures, has_self_collision, wobble, lurch, frames, .. } = course;
    measures.add("self_collisions", has_self_collision);
    measures.add("success_rate", !has_self_collision && measures.get("falls") == Some(0.0));
    measures.add("wobble_deg", (wobble / frames).sqrt().to_degrees());
    measures.add("lurch_deg", (lurch / frames).powf(1.0 / f64::from(LURCH_POWER)).to_degrees());
    Ok(measures)
}

impl Course<'_> {
    fn pose(&self) -> Pose<Field> {
        self.truth.torso.on_ground()
    }

    /// Plays a frame, and says whether the robot is still up. If not, it is stood up again.
    fn advance(&mut self) -> Result<bool> {
        let before = std::mem::replace(&mut self.truth, self.sim.advance()?);
        if self.tracker.watch(&self.truth.torso) == Some(Event::Fell) {
            self.measures.add("falls", 1);
            self.truth = self.sim.reset(self.pose(), self.ball)?;
            self.tracker = TorsoTracker::new(self.sim.robot());
            return Ok(false);
        }
        self.has_self_collision |= self.truth.has_self_collision;
        let turn = (before.torso.inverse() * self.truth.torso).uprightness();
        self.wobble += 2.0 * (1.0 - turn);
        self.frames += 1.0;
        self.excused_frames = self.excused_frames.saturating_sub(1);
        if self.excused_frames == 0 {
            self.lurch += self.truth.torso.uprightness().clamp(0.9, 1.0).acos().powi(LURCH_POWER);
        }
        Ok(true)
    }

    /// Walks flat out towards a bearing, holding the heading.
    fn run(&mut self, measure: &'static str, bearing: f64, seconds: f64) -> Result<()> {
        let heading = self.sim.agent().world().pose().heading;
        let mut start = self.pose();
        for frames_left in (0..frames(seconds)).rev() {
            let turn = 2.0 * wrap_angle(heading - self.sim.agent().world().pose().heading);
            self.sim.skills().walk(Twist { linear: Vec2::from_angle(bearing) * FLAT_OUT, turn });
            if !self.advance()? {
                self.measures.add(measure, 0);
                return Ok(());
            }
            if frames_left == SPEED_FRAMES {
                start = Pose { heading, ..self.pose() };
            }
        }
        // Only a run in about the right direction counts.
        let drift = wrap_angle(start.to_local(self.pose().position).angle() - bearing).abs();
        let share = (drift - 10_f64.to_radians()).max(0.0).cos();
        self.measures.add(measure, share * self.tracker.speed().unwrap_or(0.0));
        Ok(())
    }

    fn turn(&mut self, sign: f64) -> Result<()> {
        const SETTLING_SECONDS: f64 = 1.0;
        const SECONDS: f64 = 1.6;
        self.sim.skills().walk(Twist::new(0.0, 0.0, sign * FLAT_OUT));
        let mut turned = 0.0;
        for frame in 0..frames(SETTLING_SECONDS + SECONDS) {
            let before = self.pose().heading;
            if !self.advance()? {
                break;
            }
            if frame >= frames(SETTLING_SECONDS) {
                turned += sign * wrap_angle(self.pose().heading - before);
            }
        }
        self.measures.add("turn_deg_s", turned.to_degrees() / SECONDS);
        Ok(())
    }

    /// A random pose at about this distance, well inside the pitch.
    fn target(&self, distance: f64, rng: &mut Pcg64Mcg) -> Pose<Field> {
        let offset = Vec2::<Ground>::from_angle(rng.random_range(-PI..PI)) * distance;
        let position = self.sim.pitch().clamp(self.pose().from_local(offset), 2.0);
        Pose { position, heading: wrap_angle(self.pose().heading + rng.random_range(-PI..PI)) }
    }

    /// Heads for a far target for a few seconds. Returns the speed towards it, in m/s.
    fn chase(&mut self, push: f64, rng: &mut Pcg64Mcg) -> Result<f64> {
        let (target, seconds) = (self.target(6.0, rng), rng.random_range(0.8..3.6));
        let distance = self.pose().position.distance(target.position);
        let first_push = rng.random_range(0..frames(SECONDS_BETWEEN_PUSHES));
        let mut pushes = [(); 2]
            .map(|()| {
                Vec2::from_angle(rng.random_range(-PI..PI)) * push * rng.random_range(0.5..1.0)
            })
            .into_iter();
        self.sim.skills().go_to(target);
        for frame in 0..frames(seconds) {
            if frame % frames(SECONDS_BETWEEN_PUSHES) == first_push && push > 0.0 {
                self.sim.push(0, pushes.next().unwrap_or_default());
                self.excused_frames = frames(1.2);
            }
            self.measures.add("random_target_s", FRAME_SECONDS);
            if !self.advance()? {
                return Ok(0.0);
            }
        }
        Ok((distance - self.pose().position.distance(target.position)) / seconds)
    }

    /// Goes to a near pose and stops. Returns the seconds that it took.
    fn arrive(&mut self, rng: &mut Pcg64Mcg) -> Result<f64> {
        let target = self.target(rng.random_range(0.2..1.5), rng);
        self.sim.skills().go_to(target);
        let mut seconds = 0.0;
        // It must also stay at rest for a moment.
        let mut standing = 0.0;
        while seconds < ARRIVAL_LIMIT && standing < 0.3 {
            self.measures.add("random_target_s", FRAME_SECONDS);
            if !self.advance()? {
                seconds = ARRIVAL_LIMIT;
            } else if self.sim.skills().is_done() {
                standing += FRAME_SECONDS;
            } else {
                seconds += FRAME_SECONDS;
            }
        }
        Ok(seconds + (self.pose().position.distance(target.position) - 0.1).max(0.0) / CRAWL)
    }

    /// Approaches a near ball until a kick begins, which tests the precision of the steps.
    fn walk_up(&mut self, rng: &mut Pcg64Mcg) -> Result<()> {
        let distances = Numbers::of_eval(WALK, self.sim.robot())?.range("ball_distance")?;
        self.ball = self.pose().from_local(
            Vec2::from_angle(rng.random_range(-0.6..0.6)) * rng.random_range(distances),
        );
        let direction = self.pose().heading + rng.random_range(-1.8..1.8);
        self.sim.roll_ball(self.ball, Vec2::zero());
        let mut seconds = 0.0;
        while seconds < WALK_UP_LIMIT && !self.sim.skills().is_kicking() {
            // The ball must first be seen in its new place.
            if seconds > 0.2 {
                self.sim.skills().kick(direction);
            }
            seconds = if self.advance()? { seconds + FRAME_SECONDS } else { WALK_UP_LIMIT };
        }
        let nudge = self.truth.ball.xy().distance(self.ball).min(0.4);
        self.measures.add("walk_up_s", seconds + nudge / CRAWL);
        Ok(())
    }
}
