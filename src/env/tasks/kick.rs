//! A kick on request: the approach, the swing, and the steps after it. The `approach` and the `kick`
//! policy are both trained in its drill, each while the other plays its part.

use std::f64::consts::PI;

use anyhow::Result;
use rabona_kinematics::frames::Field;
use rabona_kinematics::{Pose, Vec2, Vec3};
use rabona_protocol::GRAVITY;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::common::incidents::Incidents;
use super::common::rewards::{
    SmoothedVelocity, along_way, crouch, reward_near_collision, speeding, stumble,
};
use super::common::starts::{Pass, start_near};
use crate::analysis::torso_tracker::FRAME_SECONDS;
use crate::env::config::Numbers;
use crate::env::drill::Drill;
use crate::env::episode::Episode;
use crate::env::measures::{Measures, Summary, frames};
use crate::env::simulation::{Setup, Simulation, new_scene};
use crate::env::task::{Purpose, Task, Training, Tuning, for_seeds};
use crate::skills::{KICK, KICK_SKILLS, KickRequest, Kicking, Repertoire};
use crate::soccer::Flight;
use crate::util::statistics::{median, rounded};

const MEASURES: &[(&str, Summary)] = &[
    ("distance_m", Summary::Median),
    ("error_deg", Summary::Median),
    ("height_m", Summary::Median),
    ("high_from_m", Summary::Median),
    ("high_until_m", Summary::Median),
    ("walk_up_s", Summary::Median),
    ("strike_s", Summary::Median),
    ("request_error_pct", Summary::Median),
    ("request_error_deg", Summary::Median),
    ("success_rate", Summary::Mean),
    ("falls", Summary::Total),
    ("self_collisions", Summary::Total),
    ("reach_m", Summary::Hidden),
];

const OBJECTIVE: &[(&str, f64)] = &[
    ("reach_m", 0.2),
    ("request_error_pct", -0.03),
    ("request_error_deg", -0.05),
    ("strike_s", -0.5),
    ("falls", -0.5),
    ("self_collisions", -1.0),
];

pub fn task() -> Task {
    Task::new(KICK, MEASURES, 40, episode)
        .tuned(tuning(KICK))
        .tuned_when_learned(learned_tuning)
        .trained(Training::new(KICK, KickDrill::default(), OBJECTIVE))
}

/// The task for the keyframe kick of this name.
pub fn task_of(name: &'static str) -> Task {
    let episode = move |sim: &mut dyn Simulation, purpose, rng: &mut Pcg64Mcg| {
        let repertoire = sim.skills().repertoire().with_only_kick(name);
        sim.agent().set_repertoire(repertoire.into());
        kick_as_in(KICK, sim, purpose, LONGEST, rng)
    };
    Task::new(name, &single_kick_measures(), 40, episode).tuned(tuning(name))
}

/// Those of a task without the second kick, on request.
pub fn single_kick_measures() -> Vec<(&'static str, Summary)> {
    MEASURES.iter().filter(|(name, _)| !name.starts_with("request_")).copied().collect()
}

fn tuning(name: &'static str) -> Tuning {
    let defaults = include_str!("../../../tuning/kick.toml");
    let defaults = if name == KICK { defaults } else { &defaults.replace("\"kick.", "\"*.") };
    Tuning {
        is_kick: true,
        measures: Some(single_kick_measures()),
        ..Tuning::new(&[name], defaults)
    }
}

/// The search for the tolerances within which a learned kick starts.
fn learned_tuning(motions: &Repertoire) -> Option<Tuning> {
    let mut defaults = include_str!("../../../tuning/learned-kick.toml").to_owned();
    if !motions.policies.kicks_in_stride() {
        // A kick from a stance has tolerances of its own.
        defaults = defaults.replace("skills.kick.stride_", "skills.adapter.kick.tolerance_");
    }
    let tuning = Tuning {
        is_for_policy: true,
        verdict_factor: 10,
        ..Tuning::new(&[KICK_SKILLS], &defaults)
    };
    motions.policy_for(KICK).map(|_| tuning)
}

/// The median flight of the keyframe kick of this name, on the twin.
pub fn measure_flight(setup: &Setup, name: &str, episodes: u32) -> Result<Flight> {
    let setup = setup.with(&setup.repertoire.with_only_kick(name).into());
    measure_request(&setup, LONGEST, episodes, 0)
}

/// A learned kick's flights for the requests that tactics choose among.
pub fn measure_requests(setup: &Setup, episodes: u32, seed: u64) -> Result<Vec<Flight>> {
    let longest = setup.repertoire.longest_kick();
    let scale = setup.repertoire.embodiment.kicking().longest / Kicking::DEFAULT.longest;
    let shorter = [4.0, 7.0, 10.0, 12.5, 15.0, 17.5].map(|distance| rounded(scale * distance, 1));
    let low = setup
        .repertoire
        .policies
        .kicks_in_stride()
        .then(|| KickRequest { is_low: true, ..over(longest) });
    let requests = shorter.into_iter().chain([longest]).map(over).chain(low);
    let flights = requests.map(|request| measure_request(setup, request, episodes, seed));
    let mut flights = flights.collect::<Result<Vec<_>>>()?;
    // A request that the robot can hardly meet is its longest kick over again.
    let reach = flights[shorter.len()].distance - LEAST_FLIGHT_DIFFERENCE;
    flights.retain(|flight| flight.request == longest || flight.request < reach);
    Ok(flights)
}

const fn over(distance: f64) -> KickRequest {
    KickRequest { distance, is_low: false }
}

/// The median flight of the robot's kick on a request, on the twin.
fn measure_request(
    setup: &Setup,
    request: KickRequest,
    episodes: u32,
    seed: u64,
) -> Result<Flight> {
    let episode = |seed| {
        let (sim, rng) = (&mut *new_scene(setup, seed), &mut Pcg64Mcg::seed_from_u64(seed));
        kick_as_in(KICK, sim, Purpose::Measuring, request, rng)
    };
    let kicks = for_seeds(episodes, seed, &episode)?;
    let figure = |name| {
        let values = Vec::from_iter(kicks.iter().filter_map(|kick| kick.get(name)));
        rounded(median(&values).unwrap_or(0.0), 3)
    };
    Ok(Flight {
        request: request.distance,
        is_low: request.is_low,
        distance: figure("distance_m"),
        spread: figure("error_deg").to_radians(),
        high_from: figure("high_from_m"),
        high_until: figure("high_until_m"),
    })
}

pub const LONGEST: KickRequest = over(f64::INFINITY);
/// In metres.
const LEAST_FLIGHT_DIFFERENCE: f64 = 0.5;
const WALK_UP_LIMIT: f64 = 10.0;
/// A robot that is still up this long after its kick has kept its balance, in seconds.
const AFTERMATH_SECONDS: f64 = 0.8;
/// A successful kick goes at least this many metres, within this angle of its line.
const SHORTEST_KICK: f64 = 1.0;
const WIDEST_KICK: f64 = 15_f64.to_radians();
/// `reach_m` is the distance along the line, less this many times the distance beside it.
const SIDEWAYS_COST: f64 = 2.0;

/// `strike_s` ends when the ball has moved this far, in metres.
const STRUCK_DISTANCE: f64 = 0.1;

/// The longest kick, and then one over a distance on request if the robot has learned that.
fn episode(sim: &mut dyn Simulation, purpose: Purpose, rng: &mut Pcg64Mcg) -> Result<Measures> {
    let is_learned = sim.skills().has_learned(KICK);
    // The short episodes of tuning end the simulation's use after one kick.
    let purpose = if is_learned { Purpose::Measuring } else { purpose };
    let mut measures = kick_as_in(KICK, sim, purpose, LONGEST, rng)?;
    if is_learned {
        let requests = Numbers::of_eval(KICK, sim.robot())?.range("request")?;
        let request = rng.random_range(requests);
        let second = kick_as_in(KICK, sim, purpose, over(request), rng)?;
        let of_second = |name| second.get(name).unwrap_or(0.0);
        measures.add("request_error_pct", 100.0 * (of_second("distance_m") / request - 1.0).abs());
        measures.add("request_error_deg", of_second("error_deg"));
    }
    Ok(measures)
}

/// One kick, from where the `[eval]` of the task of this name has the robot stand.
pub fn kick_as_in(
    task: &str,
    sim: &mut dyn Simulation,
    purpose: Purpose,
    request: KickRequest,
    rng: &mut Pcg64Mcg,
) -> Result<Measures> {
    let sizes = Numbers::of_eval(task, sim.robot())?;
    let (distances, widest) = (sizes.range("distance")?, sizes.number("widest_bearing")?);
    let striking_range = sizes.number("striking_range")?;
    let line =
        Pose::<Field>::new(-11.0, rng.random_range(-3.0..3.0), rng.random_range(-0.15..0.15));
    let bearing = Vec2::from_angle(rng.random_range(-widest..widest));
    let start = line.from_local(bearing * -rng.random_range(distances));
    let heading = Pose::facing(start, line.position).heading + rng.random_range(-0.5..0.5);
    let mut truth = sim.reset(Pose { position: start, heading }, line.position)?;
    sim.agent().request_kick(line.heading, request);

    let mut incidents = Incidents::new(sim.robot());
    let (mut walk_up, mut aftermath, mut has_kicked) = (0.0, 0.0, false);
    let (mut path, mut strike) = (Vec::new(), 0.0);
    while walk_up < WALK_UP_LIMIT && aftermath < AFTERMATH_SECONDS {
        truth = incidents.advance(sim)?;
        path.push(truth.ball);
        let is_near = truth.torso.origin().xy().distance(line.position) < striking_range;
        if (is_near || strike > 0.0) && truth.ball.xy().distance(line.position) < STRUCK_DISTANCE {
            strike += FRAME_SECONDS;
        }
        match (has_kicked, sim.skills().is_kicking()) {
            (_, true) => has_kicked = true,
            (false, false) => walk_up += FRAME_SECONDS,
            (true, false) => aftermath += FRAME_SECONDS,
        }
    }
    incidents.falls = u32::from(incidents.falls > 0 || truth.torso.uprightness() < 0.8);
    sim.skills().stand();
    if purpose != Purpose::Measuring
        && let Some(scene) = sim.scene()
    {
        scene.follow_only_the_ball();
    }
    let flight = if has_kicked {
        line.to_local(follow(sim, truth.ball.xy(), &mut path)?)
    } else {
        Vec2::zero()
    };
    let crossbar = sim.pitch().goal_height - 2.0 * sim.pitch().ball_radius;
    let high = || {
        path.iter().filter(|ball| ball.z() > crossbar).map(|ball| ball.xy().distance(line.position))
    };

    let mut measures = Measures::default();
    let is_true = flight.length() > SHORTEST_KICK && flight.angle().abs() < WIDEST_KICK;
    measures.add("distance_m", flight.length());
    measures.add(
        "error_deg",
        if flight.length() > 0.1 { flight.angle().abs().to_degrees() } else { 180.0 },
    );
    measures.add("height_m", path.iter().map(|ball| ball.z()).fold(0.0, f64::max));
    measures.add("high_from_m", high().next().unwrap_or(0.0));
    measures.add("high_until_m", high().next_back().unwrap_or(0.0));
    measures.add("walk_up_s", walk_up);
    measures.add("strike_s", if has_kicked { strike } else { WALK_UP_LIMIT });
    measures.add("success_rate", is_true && !incidents.has_self_collision);
    incidents.report(&mut measures);
    measures.add("reach_m", (flight.x() - SIDEWAYS_COST * flight.y().abs()).max(0.1 * flight.x()));
    Ok(measures)
}

/// Adds to the ball's path until it is slower than 0.05 m/s, and returns where that is.
fn follow(
    sim: &mut dyn Simulation,
    mut ball: Vec2<Field>,
    path: &mut Vec<Vec3<Field>>,
) -> Result<Vec2<Field>> {
    // A monitor is not told of moves under 5 mm, so the speed is taken over several frames.
    const STRIDE_SECONDS: f64 = 0.4;
    for _ in 0..(12.0 / STRIDE_SECONDS) as usize {
        let before = ball;
        for _ in 0..frames(STRIDE_SECONDS) {
            let seen = sim.advance()?.ball;
            path.push(seen);
            ball = seen.xy();
        }
        if ball.distance(before) < 0.05 * STRIDE_SECONDS {
            break;
        }
    }
    Ok(ball)
}

/// A faster ball has been kicked, in m/s.
const KICKED_SPEED: f64 = 1.5;
/// `loft` counts up to this launch angle, as its tangent.
const STEEPEST_LOFT: f64 = 0.5;

#[derive(Clone, Debug, Default)]
pub struct KickDrill {
    direction: f64,
    request: KickRequest,
    is_pass: bool,
    /// The distance that the approach was made for. Swings that share an approach draw their own.
    approached_for: f64,
    /// The ball starts to roll when the robot is within this distance of it.
    rolls_within: Option<f64>,
    /// Until the robot is within this distance of the ball, it is given this other direction.
    first_plan: Option<(f64, f64)>,
    velocity: SmoothedVelocity,
    ball_speed: f64,
    /// Where the ball lay as the swing began.
    spot: Vec2<Field>,
    seconds_since_swing: Option<f64>,
    frames_in_flight: u32,
    /// Where it goes after the kick, unless it follows the ball.
    next_place: Option<Pose<Field>>,
}

/// Mostly `longest` itself, and else a uniform distance below it.
fn draw_request(episode: &mut Episode<'_>, longest: f64) -> KickRequest {
    let first = episode.number("first_shortest_request");
    let shortest = first + (KickRequest::SHORTEST - first) * episode.level();
    if episode.draw_flat_out() {
        return KickRequest { distance: longest, is_low: false };
    }
    if !episode.happens("longest_share") {
        return KickRequest {
            distance: episode.random(shortest.min(longest)..longest),
            is_low: false,
        };
    }
    let repertoire = episode.skills().repertoire();
    let can_be_low = repertoire.policies.kicks_in_stride() && longest == repertoire.longest_kick();
    KickRequest { distance: longest, is_low: can_be_low && episode.happens("low_share") }
}

fn is_in_stride(episode: &mut Episode<'_>) -> bool {
    episode.skills().repertoire().policies.kicks_in_stride()
}

impl KickDrill {
    /// Draws the request, and what will happen on the way.
    fn plan_approach(&mut self, episode: &mut Episode<'_>) {
        let longest = episode.skills().repertoire().longest_kick();
        self.request = draw_request(episode, longest);
        self.approached_for = self.request.distance;
        let is_deflected = episode.happens_at_level("rolling_share") && !self.is_pass;
        self.rolls_within = is_deflected.then(|| episode.draw("rolls_within"));
        self.ball_speed = episode.ball_velocity().length();
        self.first_plan = episode.happens_at_level("replanned_share").then(|| {
            (episode.draw("replanned_within"), self.direction + episode.random(-1.5..1.5))
        });
        let is_limited = episode.happens_at_level("limited_share");
        let limit = if is_limited { episode.draw("speed_limit") } else { f64::INFINITY };
        episode.skills().limit_speed(limit);
    }

    fn approach(&mut self, episode: &mut Episode<'_>) {
        let (ball, ball_speed) = (episode.ball().xy(), episode.ball_velocity().length());
        let gap = episode.torso().origin().xy().distance(ball);
        let velocity = self.velocity.update(episode);
        let pace = episode.agent().playing().map_or(f64::INFINITY, |(_, command)| command.pace);
        let progress = along_way(episode, velocity).x();
        episode.reward_rate("walk_up", 1.0);
        episode.reward_rate("progress", progress.min(pace));
        episode.reward_rate("speeding", speeding(velocity.length(), pace));
        episode.reward("nudge", (ball_speed - self.ball_speed).max(0.0));
        episode.reward_rate("lean", 1.0 - episode.torso().uprightness());
        let crouch = crouch(episode);
        episode.reward_rate("crouch", crouch);
        self.ball_speed = ball_speed.max(0.9 * self.ball_speed);

        if let Some(distance) = self.rolls_within.take_if(|distance| gap < *distance) {
            self.ball_speed = episode.random(0.0..0.4 + distance);
            let velocity = Vec2::from_angle(episode.random(-PI..PI)) * self.ball_speed;
            episode.roll_ball(ball, velocity);
            episode.cut_trajectory();
        }
        if self.first_plan.take_if(|(distance, _)| gap < *distance).is_some() {
            episode.cut_trajectory();
        }
        let direction = self.first_plan.map_or(self.direction, |(_, direction)| direction);
        episode.agent().request_kick(direction, self.request);
    }

    fn swing(&mut self, episode: &mut Episode<'_>, seconds: f64) {
        match self.next_place {
            _ if episode.skills().is_kicking() => {
                episode.agent().request_kick(self.direction, self.request)
            }
            Some(place) => episode.skills().go_to(place),
            None => {}
        }
        episode.reward_rate("tilt", 1.0 - episode.torso().uprightness());
        // The swing itself leans farther than any step.
        if !episode.skills().is_kicking() {
            episode.reward_rate("stumble", stumble(episode));
        }
        let is_struck = episode.ball_velocity().length() > self.ball_speed.max(KICKED_SPEED);
        self.frames_in_flight += u32::from(self.frames_in_flight > 0 || is_struck);
        // By its second frame, the ball has left the foot.
        if self.frames_in_flight == 2 {
            self.reward_flight(episode);
        }
        if seconds > episode.number("swing_seconds") {
            episode.terminate();
        }
    }

    fn reward_flight(&self, episode: &mut Episode<'_>) {
        let Some(end) = episode.sim.scene().map(|scene| scene.predict_ball_rest()) else { return };
        let flight = Pose { position: self.spot, heading: self.direction }.to_local(end);
        let wanted = self.request.distance;
        // No kick reaches the longest request, so only its direction can be accurate.
        let is_longest = wanted == episode.skills().repertoire().longest_kick();
        let miss = match is_longest && is_in_stride(episode) {
            true => flight.angle().abs(),
            false => flight.distance(Vec2::new(wanted, 0.0)) / wanted,
        };
        let rise = episode.ball_velocity().z().max(0.0);
        let apex = episode.ball().z() + rise * rise / (2.0 * GRAVITY);
        episode.reward("reach", wanted - (flight.x() - wanted).abs());
        episode.reward("aside", flight.y().abs());
        episode.reward("accuracy", (-miss / 0.2).exp());
        episode.reward("too_high", (apex - self.request.height_limit()).max(0.0));
        if !self.request.is_low && wanted >= episode.number("least_lofted") {
            episode.reward("loft", rise.min(STEEPEST_LOFT * episode.ball_velocity().xy().length()));
        }
    }
}

impl Drill for KickDrill {
    const MEASURES: &[&str] = &[
        "reach",
        "aside",
        "accuracy",
        "too_high",
        "loft",
        "tilt",
        "walk_up",
        "momentum",
        "progress",
        "speeding",
        "nudge",
        "lean",
        "crouch",
        "stumble",
        "near_collision",
    ];
    const SECONDS: f64 = 5.0;

    fn begin(&mut self, episode: &mut Episode<'_>) {
        self.is_pass = is_in_stride(episode) && episode.happens_at_level("pass_share");
        let has_run_up = is_in_stride(episode) && episode.happens_at_level("run_up_share");
        // From here no kick meets a goal or a wall, and a sprint starts on the pitch.
        let is_sprint = !self.is_pass && has_run_up && episode.happens("sprint_share");
        let x = if self.is_pass || is_sprint { -7.0 } else { -10.0 };
        let line = Pose::new(x, episode.random(-3.0..3.0), episode.random(-0.15..0.15));
        self.direction = line.heading;
        match (self.is_pass, is_sprint, has_run_up) {
            (true, ..) => {
                let pass = Pass::draw(episode, line.position);
                let pose = pass.receiver(episode, 1.0);
                pass.play(episode, &[(0, pose)]);
            }
            (_, true, _) => start_near(episode, line, "sprint_distance"),
            (.., true) => start_near(episode, line, "run_up_distance"),
            _ => start_near(episode, line, "distance"),
        }
    }

    fn coach(&mut self, episode: &mut Episode<'_>) {
        let is_first_frame = episode.seconds() == 0.0;
        if episode.skills().is_kicking() && (is_first_frame || self.seconds_since_swing.is_none()) {
            (self.spot, self.frames_in_flight) = (episode.ball().xy(), 0);
            self.seconds_since_swing = Some(0.0);
            self.next_place = episode.happens("leaving_share").then(|| {
                let way = Vec2::from_angle(episode.random(-PI..PI)) * episode.random(0.5..4.0);
                Pose { position: self.spot + way, heading: self.direction }
            });
            episode.reward("momentum", episode.velocity().xy().rotated(-self.direction).x());
            if is_first_frame {
                self.request = draw_request(episode, self.approached_for);
            }
        } else if is_first_frame {
            self.plan_approach(episode);
        }
        reward_near_collision(episode);
        match self.seconds_since_swing {
            Some(seconds) => {
                self.seconds_since_swing = Some(seconds + FRAME_SECONDS);
                self.swing(episode, seconds);
            }
            None => self.approach(episode),
        }
    }
}
