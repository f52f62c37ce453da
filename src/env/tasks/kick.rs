//! A robot walks up to the ball from somewhere near, and kicks it down the pitch.

use std::ops::Range;

use anyhow::Result;
use rabona_kinematics::frames::Field;
use rabona_kinematics::{Pose, Vec2, Vec3};
use rabona_protocol::Pitch;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;

use crate::analysis::torso_tracker::{Event, FRAME_SECONDS, TorsoTracker};
use crate::env::drills::KickDrill;
use crate::env::measures::{Measures, Summary, frames};
use crate::env::simulation::{Setup, Simulation, new_scene};
use crate::env::task::{Purpose, Task, Training, Tuning};
use crate::skills::{KICK, KICK_SKILLS, KickRequest, Repertoire};
use crate::soccer::Flight;
use crate::util::statistics::{derive_seed, median, rounded};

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
    let defaults = include_str!("../../../training/kick.toml");
    Task::new(KICK, MEASURES, 40, episode)
        .tuned(tuning(KICK))
        .tuned_when_learned(learned_tuning)
        .trained(Training::new(KickDrill::default(), defaults, OBJECTIVE))
}

/// The task for the keyframe kick of this name.
pub fn task_of(name: &'static str) -> Task {
    let episode = move |sim: &mut dyn Simulation, purpose, rng: &mut Pcg64Mcg| {
        let repertoire = sim.skills().repertoire().with_only_kick(name);
        sim.agent().set_repertoire(repertoire.into());
        kick(sim, purpose, LONGEST, rng)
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
    if !motions.kicks_in_stride() {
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
    let lofted = [4.0, 7.0, 10.0, 12.5, 15.0, 17.5, longest].map(over);
    let low =
        setup.repertoire.kicks_in_stride().then(|| KickRequest { is_low: true, ..over(longest) });
    let requests = lofted.into_iter().chain(low);
    let flights = requests.map(|request| measure_request(setup, request, episodes, seed));
    let mut flights = flights.collect::<Result<Vec<_>>>()?;
    // A request that the robot can hardly meet is its longest kick over again.
    let reach = flights[lofted.len() - 1].distance - LEAST_FLIGHT_DIFFERENCE;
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
    let episode = |index: u32| {
        let seed = derive_seed(seed, index.into());
        let (sim, rng) = (&mut *new_scene(setup, seed), &mut Pcg64Mcg::seed_from_u64(seed));
        kick(sim, Purpose::Measuring, request, rng)
    };
    let kicks: Vec<_> = (0..episodes).into_par_iter().map(episode).collect::<Result<_>>()?;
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
/// A successful kick goes at least so many metres, within this angle of its line.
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
    let mut measures = kick(sim, purpose, LONGEST, rng)?;
    if is_learned {
        let request = rng.random_range(3.0..17.0);
        let second = kick(sim, purpose, over(request), rng)?;
        let of_second = |name| second.get(name).unwrap_or(0.0);
        measures.add("request_error_pct", 100.0 * (of_second("distance_m") / request - 1.0).abs());
        measures.add("request_error_deg", of_second("error_deg"));
    }
    Ok(measures)
}

/// Where a robot stands before a kick.
pub struct RunUp {
    /// From the ball, in metres.
    pub distances: Range<f64>,
    /// The largest angle between its way to the ball and the line of the kick, in radians.
    pub widest: f64,
    /// `strike_s` starts when the torso is this near to the ball, in metres.
    pub striking_range: f64,
}

fn kick(
    sim: &mut dyn Simulation,
    purpose: Purpose,
    request: KickRequest,
    rng: &mut Pcg64Mcg,
) -> Result<Measures> {
    // A kick that is tuned only on short walk-ups is mishit when the robot arrives at speed.
    kick_after(
        RunUp { distances: 0.6..2.5, widest: 1.4, striking_range: 0.5 },
        sim,
        purpose,
        request,
        rng,
    )
}

pub fn kick_after(
    RunUp { distances, widest, striking_range }: RunUp,
    sim: &mut dyn Simulation,
    purpose: Purpose,
    request: KickRequest,
    rng: &mut Pcg64Mcg,
) -> Result<Measures> {
    let line =
        Pose::<Field>::new(-11.0, rng.random_range(-3.0..3.0), rng.random_range(-0.15..0.15));
    let bearing = Vec2::from_angle(rng.random_range(-widest..widest));
    let start = line.from_local(bearing * -rng.random_range(distances));
    let heading = Pose::facing(start, line.position).heading + rng.random_range(-0.5..0.5);
    let mut truth = sim.reset(Pose { position: start, heading }, line.position)?;
    sim.agent().request_kick(line.heading, request);

    let (mut tracker, mut has_fallen, mut has_self_collision) =
        (TorsoTracker::default(), false, false);
    let (mut walk_up, mut aftermath, mut has_kicked) = (0.0, 0.0, false);
    let (mut path, mut strike) = (Vec::new(), 0.0);
    while walk_up < WALK_UP_LIMIT && aftermath < AFTERMATH_SECONDS {
        truth = sim.advance()?;
        path.push(truth.ball);
        let is_near = truth.torso.origin().xy().distance(line.position) < striking_range;
        if (is_near || strike > 0.0) && truth.ball.xy().distance(line.position) < STRUCK_DISTANCE {
            strike += FRAME_SECONDS;
        }
        has_fallen |= tracker.watch(&truth.torso) == Some(Event::Fell);
        has_self_collision |= truth.has_self_collision;
        match (has_kicked, sim.skills().is_kicking()) {
            (_, true) => has_kicked = true,
            (false, false) => walk_up += FRAME_SECONDS,
            (true, false) => aftermath += FRAME_SECONDS,
        }
    }
    has_fallen |= truth.torso.uprightness() < 0.8;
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
    let crossbar = Pitch::LEAGUE.goal_height - 2.0 * Pitch::LEAGUE.ball_radius;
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
    measures.add("success_rate", is_true && !has_self_collision);
    measures.add("falls", has_fallen);
    measures.add("self_collisions", has_self_collision);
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
