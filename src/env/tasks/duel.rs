//! A robot and an opponent go for one ball, each with our tactics. The first one learns.

use std::f64::consts::PI;

use anyhow::Result;
use rabona_kinematics::frames::Field;
use rabona_kinematics::{Pose, Vec2};
use rand_pcg::Pcg64Mcg;

use super::common::rewards::crouch;
use super::common::starts::{Pass, place_or_roll_ball};
use crate::analysis::torso_tracker::FRAME_SECONDS;
use crate::env::config::Numbers;
use crate::env::drill::Drill;
use crate::env::episode::Episode;
use crate::env::measures::{FALLS, Measures, SELF_COLLISIONS, SUCCESS_RATE, Summary};
use crate::env::runner::EpisodeRunner;
use crate::env::simulation::Simulation;
use crate::env::task::{Task, Training};
use crate::motion::size;
use crate::robots::profile;
use crate::skills::DUEL;
use crate::soccer::Behaviour;
use crate::tactics::{Tactics, TacticsParameters};

const MEASURES: &[(&str, Summary)] = &[
    ("ground_m", Summary::Mean),
    (SUCCESS_RATE, Summary::Mean),
    ("fouls", Summary::Total),
    (FALLS, Summary::Total),
    (SELF_COLLISIONS, Summary::Total),
];

const OBJECTIVE: &[(&str, f64)] =
    &[("ground_m", 0.1), ("fouls", -2.0), (FALLS, -0.5), (SELF_COLLISIONS, -0.5)];

pub fn task() -> Task {
    Task::new(DUEL, MEASURES, 400, |sim, _, rng| episode(sim, rng))
        .trained(Training::new(DUEL, DuelDrill::default(), OBJECTIVE).without_flat_out())
        .against_opponent()
}

/// The opponent has the same skills, but no `duel`.
fn episode(sim: &mut dyn Simulation, rng: &mut Pcg64Mcg) -> Result<Measures> {
    let opponent = sim.agent_of(1);
    opponent.set_repertoire(opponent.skills.repertoire().without_policy(DUEL).into());
    let numbers = Numbers::of_eval(DUEL, sim.robot())?;
    let terms = EpisodeRunner::play(&DuelDrill::default(), sim, rng, numbers)?;
    let (term, mut measures) = (|name| terms.get(name).unwrap_or(0.0), Measures::default());
    measures.add("ground_m", term("ground"));
    measures.add(SUCCESS_RATE, term("ground") > 0.0 && term("fouls") == 0.0);
    for name in ["fouls", FALLS, SELF_COLLISIONS] {
        measures.add(name, term(name) > 0.0);
    }
    Ok(measures)
}

const OPPONENT: usize = 1;
/// At the rate of a match, weighing the kicks would take half of the CPU.
const REPLAN_SECONDS: f64 = 0.3;
const MOST_REDRAWS: u32 = 100;
/// In radians.
const WIDEST_BEARING: f64 = 2.0;
/// A ball that gains this speed in a frame has been struck, in m/s.
const STRUCK_SPEED: f64 = 1.0;
/// One that will rest this far from where it was first struck has been played, in metres.
const PLAYED_DISTANCE: f64 = 2.5;
/// The episode then goes on for this many seconds, as many fouls and falls come after the kick.
const AFTERMATH_SECONDS: f64 = 0.6;
/// `closing` counts within this distance of the opponent, and beyond this speed. In metres and m/s.
const CONTACT_DISTANCE: f64 = 0.5;
const HARMLESS_SPEED: f64 = 0.2;

#[derive(Clone, Debug, Default)]
pub struct DuelDrill {
    /// By robot. One without just stands.
    tactics: [Option<Tactics>; 2],
    opponent_speed: Option<f64>,
    is_opponent_dribbling: bool,
    /// Where the ball would come to rest if nobody touched it.
    spot: Vec2<Field>,
    ball_speed: Option<f64>,
    struck_at: Option<Vec2<Field>>,
    seconds_since_played: f64,
    /// How often the robots' starts were too near to each other.
    redraws: u32,
}

/// Where the ball will come to rest.
fn destination(episode: &mut Episode<'_>) -> Vec2<Field> {
    let world = episode.world();
    let (model, radius) = (&profile(world.robot_type().robot()).ball, world.pitch().ball_radius);
    model.rest_point(radius, episode.ball(), episode.ball_velocity())
}

fn contestant(mut parameters: TacticsParameters) -> Tactics {
    parameters.attack.replan_seconds = parameters.attack.replan_seconds.max(REPLAN_SECONDS);
    Tactics::default().with_parameters(parameters)
}

fn contact_distance(episode: &Episode<'_>) -> f64 {
    CONTACT_DISTANCE * size(episode.sim.robot())
}

/// The speed at which the learner runs into an opponent who is nearer to the ball. It foretells
/// charging fouls, which are too rare to learn from.
fn closing(episode: &mut Episode<'_>) -> f64 {
    let [ours, theirs] = [0, OPPONENT].map(|robot| episode.robot(robot).torso().origin().xy());
    let ball = episode.ball().xy();
    let is_liable = ours.distance(theirs) < contact_distance(episode)
        && ours.distance(ball) > theirs.distance(ball);
    let speed = episode.velocity().xy().dot((theirs - ours).with_length(1.0));
    if is_liable { (speed - HARMLESS_SPEED).max(0.0) } else { 0.0 }
}

impl DuelDrill {
    /// Draws the kind of opponent, and both robots' places round a ball that is nearly at rest.
    fn draw_contest(&mut self, episode: &mut Episode<'_>) -> [Pose<Field>; 2] {
        let distances =
            if episode.happens("sprint_share") { "sprint_distance" } else { "distance" };
        let (is_blocking, distance) = (episode.happens("blocking_share"), episode.draw(distances));
        self.opponent_speed = episode.happens("slow_share").then(|| episode.draw("slow_speed"));
        self.is_opponent_dribbling = !is_blocking && episode.happens("dribbling_share");
        self.tactics[OPPONENT].take_if(|_| is_blocking);
        let theirs = match self.opponent_speed {
            _ if is_blocking => episode.draw("blocking_distance"),
            Some(speed) => {
                0.3 * size(episode.sim.robot()) + speed * distance * episode.random(0.1..0.6)
            }
            None => distance + episode.random(-0.9..0.9),
        };
        // Each comes from its own goal's side, or from a flank.
        let widest = if is_blocking { 0.4 } else { WIDEST_BEARING };
        let bearings =
            [PI + episode.random(-WIDEST_BEARING..WIDEST_BEARING), episode.random(-widest..widest)];
        [(bearings[0], distance), (bearings[OPPONENT], theirs)].map(|(bearing, distance)| {
            Pose::facing(self.spot + Vec2::from_angle(bearing) * distance, self.spot)
        })
    }

    /// Follows the ball through a frame, and says whether it has been played.
    fn is_played(&mut self, episode: &mut Episode<'_>, destination: Vec2<Field>) -> bool {
        let speed = episode.ball_velocity().xy().length();
        // The first frames have the speed with which the drill starts the ball.
        let before = self.ball_speed.replace(speed).filter(|_| episode.seconds() > FRAME_SECONDS);
        if before.is_some_and(|before| speed > before + STRUCK_SPEED) {
            self.struck_at.get_or_insert(episode.ball().xy());
        }
        let least = PLAYED_DISTANCE * size(episode.sim.robot());
        self.struck_at.is_some_and(|place| place.distance(destination) > least)
    }
}

impl Drill for DuelDrill {
    const MEASURES: &[&str] = &["ground", "fouls", "closing", "lean", "crouch"];
    const SECONDS: f64 = 8.0;
    const ROBOTS: usize = 2;

    fn begin(&mut self, episode: &mut Episode<'_>) {
        let spot = Vec2::new(episode.random(-6.0..6.0), episode.random(-4.0..4.0));
        let tactics = [(); 2].map(|()| Some(contestant(episode.sim.tactics())));
        *self = Self { tactics, spot, redraws: self.redraws, ..Self::default() };
        let pass = episode.happens("pass_share").then(|| Pass::draw(episode, spot));
        let [ours, theirs] = match &pass {
            Some(pass) => [1.0, -1.0].map(|attack_sign| pass.receiver(episode, attack_sign)),
            None => self.draw_contest(episode),
        };
        if ours.position.distance(theirs.position) < contact_distance(episode) {
            self.redraws += 1;
            return match self.redraws < MOST_REDRAWS {
                true => self.begin(episode),
                false => episode.refuse("`[episode]` leaves the robots no room to start apart"),
            };
        }
        let poses = [(0, ours), (OPPONENT, theirs)];
        match pass {
            Some(pass) => pass.play(episode, &poses),
            None => {
                episode.with_simulation(|sim, _| sim.reset_robots(&poses, spot));
                place_or_roll_ball(episode, spot);
            }
        }
    }

    fn coach(&mut self, episode: &mut Episode<'_>) {
        let (closing, crouch) = (closing(episode), crouch(episode));
        episode.reward_rate("closing", closing);
        episode.reward_rate("lean", 1.0 - episode.torso().uprightness());
        episode.reward_rate("crouch", crouch);
        episode.reward("fouls", f64::from(episode.has_charged()));

        let destination = destination(episode);
        let is_played = self.is_played(episode, destination);
        self.seconds_since_played =
            if is_played { self.seconds_since_played + FRAME_SECONDS } else { 0.0 };
        let is_last_frame = episode.seconds() + 2.0 * FRAME_SECONDS > Self::SECONDS;
        if episode.has_charged() {
            episode.fail();
        } else if self.seconds_since_played > AFTERMATH_SECONDS || is_last_frame {
            episode.terminate();
        }
        // A fall ends it too.
        if episode.is_terminated() {
            episode.reward("ground", (destination - self.spot).x());
        }
        for (robot, tactics) in self.tactics.iter_mut().enumerate() {
            let agent = episode.sim.agent_of(robot);
            tactics.iter_mut().for_each(|tactics| tactics.think(&agent.world, &mut agent.skills));
        }
        let opponent = &mut episode.sim.agent_of(OPPONENT).skills;
        opponent.limit_speed(self.opponent_speed.unwrap_or(f64::INFINITY));
        if self.is_opponent_dribbling {
            opponent.dribble(0.0);
        }
    }
}
