//! A robot falls in mid-walk, from a push or a stumble, and gets up.

use std::f64::consts::PI;
use std::sync::Arc;

use anyhow::Result;
use rabona_kinematics::frames::Ground;
use rabona_kinematics::{Pose, Vec2, Vec3};
use rabona_protocol::Side;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::analysis::torso_tracker::{Event, FRAME_SECONDS, TorsoTracker};
use crate::env::drill::Drill;
use crate::env::episode::Episode;
use crate::env::measures::{Measures, Summary, frames};
use crate::env::simulation::{Scene, Setup, Simulation, new_scene};
use crate::env::stumble::stumble;
use crate::env::task::{Prepared, Purpose, Task, Training, Tuning};
use crate::skills::{GET_UP_BACK, GET_UP_FRONT, GET_UP_SIDE, Repertoire};
use crate::soccer::{Lying, Posture, Twist};
use crate::util::statistics::{derive_seed, mean};

const MEASURES: &[(&str, Summary)] = &[
    ("recovery_s", Summary::Median),
    ("success_rate", Summary::Mean),
    ("pushed_recovery_s", Summary::Median),
    ("pushed_success_rate", Summary::Mean),
    ("recovered_rate", Summary::Mean),
    ("self_collisions", Summary::Total),
    ("from_front", Summary::Total),
    ("from_back", Summary::Total),
    ("from_side", Summary::Total),
    ("lurch_deg", Summary::Median),
    ("seconds_saved", Summary::Hidden),
    ("rise", Summary::Hidden),
];

const NAME: &str = "get-up";
const OBJECTIVE: &[(&str, f64)] = &[("success_rate", 1.0), ("seconds_saved", 0.3), ("rise", 1.0)];

const FILES: [&str; 3] = [GET_UP_FRONT, GET_UP_BACK, GET_UP_SIDE];

pub fn task() -> Task {
    let training = Training::new(NAME, GetUpDrill, OBJECTIVE).without_flat_out();
    Task::new(NAME, MEASURES, 100, episode).tuned(tuning(&FILES)).trained(training)
}

/// The task for one of the three get-ups alone: only the falls that begin with it count.
pub fn task_of(name: &str) -> Option<Task> {
    let landings = ["from_front", "from_back", "from_side"];
    let (file, landing) = FILES.into_iter().zip(landings).find(|(file, _)| *file == name)?;
    let episode = move |sim: &mut dyn Simulation, purpose, rng: &mut Pcg64Mcg| {
        for _ in 0..LANDING_ATTEMPTS {
            let cause = if sim.can_push() && rng.random() { Cause::Push } else { Cause::Stumble };
            let measures = fall(sim, cause, purpose, rng)?;
            if measures.get(landing) == Some(1.0) {
                return Ok(measures);
            }
        }
        Ok(Measures::default())
    };
    Some(Task::new(file, &single_fall_measures(), 40, episode).tuned(tuning(&[file])))
}

fn single_fall_measures() -> Vec<(&'static str, Summary)> {
    MEASURES.iter().filter(|(name, _)| !name.starts_with("pushed_")).copied().collect()
}

fn tuning(files: &[&'static str]) -> Tuning {
    let tuning = Tuning::new(files, include_str!("../../../tuning/get-up.toml"));
    // A fall takes longer to bring about than to get up from, so prepared falls are used again.
    Tuning {
        prepare: Some(prepare),
        fresh_generations: 3,
        measures: Some(single_fall_measures()),
        ..tuning
    }
}

/// The server removes a robot that lies for 15 s.
const PATIENCE_SECONDS: f64 = 12.0;
/// `seconds_saved` and `rise` look this far past the start of the get-up.
const HORIZON_SECONDS: f64 = 2.5;
/// A robot that has not landed a certain way in this many falls has no use for that get-up.
const LANDING_ATTEMPTS: u64 = 40;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Cause {
    Stumble,
    Push,
    /// A stumble in a sprint, after which the robot slides and tumbles. Only training has it.
    Trip,
}

/// One fall from a stumble, which works on any server, and one from a push if the simulation can push.
fn episode(sim: &mut dyn Simulation, purpose: Purpose, rng: &mut Pcg64Mcg) -> Result<Measures> {
    let mut measures = fall(sim, Cause::Stumble, purpose, rng)?;
    if sim.can_push() {
        let pushed = fall(sim, Cause::Push, purpose, rng)?;
        for (name, own_name) in
            [("recovery_s", "pushed_recovery_s"), ("success_rate", "pushed_success_rate")]
        {
            pushed.get(name).into_iter().for_each(|value| measures.add(own_name, value));
        }
    }
    Ok(measures)
}

fn fall(
    sim: &mut dyn Simulation,
    cause: Cause,
    purpose: Purpose,
    rng: &mut Pcg64Mcg,
) -> Result<Measures> {
    loop {
        let mut fall = Fall::provoke(sim, cause, rng)?;
        while !fall.has_fallen && fall.motions.is_empty() && fall.frames < frames(HORIZON_SECONDS) {
            fall.watch(sim)?;
        }
        // Now and then a robot catches itself, and that is no fall.
        if fall.has_fallen || sim.agent().world().posture() != Posture::Upright {
            return fall.finish(sim, purpose);
        }
    }
}

/// Makes the robot fall until it is about to play `file`. Candidates go on from that state.
fn prepare(
    file: &str,
    setup: &Setup,
    purpose: Purpose,
    seed: u64,
) -> Result<Prepared<Arc<Repertoire>>> {
    let lead_up = |attempt: u64| -> Result<Option<(Box<dyn Scene>, Fall)>> {
        let seed = derive_seed(seed, attempt);
        let mut sim = new_scene(setup, seed);
        let rng = &mut Pcg64Mcg::seed_from_u64(seed);
        let cause = if rng.random() { Cause::Push } else { Cause::Stumble };
        let mut fall = Fall::provoke(sim.as_mut(), cause, rng)?;
        while fall.is_first_try() && !fall.is_over() {
            let before = (sim.clone(), fall.clone());
            fall.watch(sim.as_mut())?;
            match fall.motions.last() {
                Some(lying) if lying.get_up() == file => return Ok(Some(before)),
                Some(Lying::Front | Lying::Back) => break,
                _ => {}
            }
        }
        Ok(None)
    };
    let start =
        (0..LANDING_ATTEMPTS).find_map(|attempt| lead_up(attempt).transpose()).transpose()?;
    Ok(Arc::new(move |candidate| {
        let Some((mut sim, fall)) = start.clone() else { return Ok(Measures::default()) };
        sim.set_repertoire(Side::Left, candidate);
        fall.finish(sim.as_mut(), purpose)
    }))
}

#[derive(Clone, Debug, Default)]
struct Fall {
    tracker: TorsoTracker,
    /// The posture of each motion that has been played.
    motions: Vec<Lying>,
    attempts_before: u32,
    frames: usize,
    /// For each frame since the first motion began, how near to standing the robot was, up to 1.
    rise: Vec<f64>,
    has_fallen: bool,
    recovery: Option<f64>,
    /// The worst tilt since the get-up ended, in radians.
    lurch: f64,
    has_self_collision: bool,
}

impl Fall {
    fn provoke(sim: &mut dyn Simulation, cause: Cause, rng: &mut Pcg64Mcg) -> Result<Self> {
        let start = Pose::new(
            rng.random_range(-8.0..8.0),
            rng.random_range(-5.0..5.0),
            rng.random_range(-PI..PI),
        );
        sim.reset(start, sim.aside(rng.random_range(-12.0..12.0)))?;
        sim.skills().walk(Twist::new(
            rng.random_range(-0.6..1.0),
            rng.random_range(-0.3..0.3),
            rng.random_range(-1.0..1.0),
        ));
        if cause == Cause::Trip {
            sim.skills().sprint(start.heading);
        }
        for _ in 0..frames(rng.random_range(0.8..1.6)) {
            sim.advance()?;
        }
        let towards = Vec2::<Ground>::from_angle(rng.random_range(-PI..PI));
        let push = rng.random_range(0.15..0.5);
        let stumble =
            Arc::new(stumble(sim.skills().repertoire(), towards, rng.random_range(0.1..0.4)));
        let mut fall = Self { tracker: TorsoTracker::new(sim.robot()), ..Self::default() };
        let shove = Vec2::from_raw(towards.rotated(sim.agent().world().pose().heading).raw());
        for _ in 0..frames(PATIENCE_SECONDS) {
            if sim.agent().world().posture() != Posture::Upright {
                break;
            }
            match cause {
                Cause::Stumble | Cause::Trip => sim.skills().play(stumble.clone(), false),
                Cause::Push => sim.push(0, shove * push),
            }
            fall.has_fallen |= fall.tracker.watch(&sim.advance()?.torso) == Some(Event::Fell);
        }
        fall.attempts_before = sim.agent().body.sequencer().recovery().attempts;
        // Walking off at once tests the hand-over from the get-up to the gait.
        sim.skills()
            .go_to(Pose { heading: rng.random_range(-PI..PI), ..Pose::new(0.0, -8.0, 0.0) });
        Ok(fall)
    }

    fn watch(&mut self, sim: &mut dyn Simulation) -> Result<()> {
        let truth = sim.advance()?;
        self.frames += 1;
        self.has_self_collision |= truth.has_self_collision;
        match self.tracker.watch(&truth.torso) {
            Some(Event::Fell) => self.has_fallen = true,
            Some(Event::Recovered(seconds)) => self.recovery = Some(seconds),
            None => {}
        }
        if matches!(self.motions.last(), Some(Lying::Front | Lying::Back))
            && !sim.agent().body.sequencer().recovery().is_getting_up()
        {
            self.lurch = self.lurch.max(truth.torso.uprightness().min(1.0).acos());
        }
        let recovery = sim.agent().body.sequencer().recovery();
        if let (attempts, Some(lying)) = (recovery.attempts, recovery.from)
            && attempts != self.attempts_before
        {
            self.attempts_before = attempts;
            self.motions.push(lying);
        }
        if !self.motions.is_empty() {
            self.rise.push(truth.rise(sim.robot()));
        }
        Ok(())
    }

    /// Whether there has been only one get-up, not counting a roll off the side before it.
    fn is_first_try(&self) -> bool {
        matches!(self.motions[..], [] | [_] | [Lying::Side(_), Lying::Front | Lying::Back])
    }

    fn is_over(&self) -> bool {
        self.recovery.is_some() || self.frames > frames(PATIENCE_SECONDS)
    }

    fn finish(mut self, sim: &mut dyn Simulation, purpose: Purpose) -> Result<Measures> {
        let is_hopeless =
            |fall: &Self| !fall.is_first_try() || fall.rise.len() > frames(HORIZON_SECONDS + 1.0);
        while !self.is_over() && (purpose == Purpose::Measuring || !is_hopeless(&self)) {
            self.watch(sim)?;
        }
        let first_try = self.recovery.filter(|_| self.is_first_try());
        if first_try.is_none() {
            tracing::debug!(
                "not at the first try: {:?}, up after {:?} s",
                self.motions,
                self.recovery
            );
        }
        let mut measures = Measures::default();
        self.recovery.into_iter().for_each(|seconds| measures.add("recovery_s", seconds));
        measures.add("success_rate", first_try.is_some() && !self.has_self_collision);
        measures.add("recovered_rate", self.recovery.is_some());
        measures.add("self_collisions", self.has_self_collision);
        measures.add("lurch_deg", if first_try.is_some() { self.lurch.to_degrees() } else { 45.0 });
        measures.add("from_front", self.motions.first() == Some(&Lying::Front));
        measures.add("from_back", self.motions.first() == Some(&Lying::Back));
        measures.add("from_side", matches!(self.motions.first(), Some(Lying::Side(_))));
        measures.add(
            "seconds_saved",
            first_try.map_or(0.0, |seconds| (HORIZON_SECONDS - seconds).max(0.0)),
        );
        self.rise.resize(frames(HORIZON_SECONDS), f64::from(first_try.is_some()));
        measures.add("rise", mean(&self.rise));
        Ok(measures)
    }
}

/// Trains one policy for all sides, from falls as in `eval`.
#[derive(Clone, Debug)]
struct GetUpDrill;

impl Drill for GetUpDrill {
    const MEASURES: &[&str] = &["height", "rise", "standing", "wobble"];
    const SECONDS: f64 = 4.0;

    fn begin(&mut self, episode: &mut Episode<'_>) {
        let cause = match episode.happens("tripped_share") {
            true => Cause::Trip,
            false if episode.sim.can_push() && episode.happens("pushed_share") => Cause::Push,
            false => Cause::Stumble,
        };
        episode.with_simulation(|sim, rng| Fall::provoke(sim, cause, rng));
        episode.skills().stand();
    }

    fn coach(&mut self, episode: &mut Episode<'_>) {
        episode.allow_fall();
        let (robot, truth) = (episode.sim.robot(), episode.sim.truth_of(0));
        let is_over = !episode.agent().body.sequencer().recovery().is_getting_up();
        let is_standing = is_over && episode.world().posture() == Posture::Upright;
        episode.reward_rate("height", truth.torso.origin().z());
        episode.reward_rate("rise", truth.rise(robot).powi(2));
        episode.reward_rate("standing", is_standing.into());
        episode.reward_rate("wobble", truth.rise(robot) * episode.spin().length());
        let lift = episode.number("lift") * (1.0 - episode.level()) * FRAME_SECONDS;
        if let Some(scene) = episode.sim.scene().filter(|_| !is_over) {
            scene.add_velocity(0, Vec3::new(0.0, 0.0, lift));
        }
    }
}
