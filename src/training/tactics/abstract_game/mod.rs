//! A game of points that costs a small fraction of one on the twin.
//!
//! The teams' real behaviours play it, with their measured speeds and kicks and the real ball's flight.
//! Everything else is a rate or a chance of the [`Model`].

mod contact;
mod mind;
mod model;
mod referee;
mod runner;

use rabona_kinematics::Vec2;
use rabona_kinematics::frames::Field;
use rabona_protocol::{Pitch, PlayerId, Side};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use self::mind::{Call, Mind, Truth};
use self::model::CYCLES_PER_STEP;
pub use self::model::{Model, STEP_SECONDS};
use self::referee::Referee;
use self::runner::Runner;
use super::frame::Frame;
use crate::agent::Agent;
use crate::matches::conditions::Conditions;
use crate::robots::{profile, with_body};
use crate::soccer::{Ball, Kick, Profile};
use crate::team::Team;

/// Players notice a kick or a call of the referee within this range of seconds.
const REACTION_SECONDS: std::ops::Range<f64> = 0.1..0.4;
/// The standard deviation of the logarithm of the progress in one step towards a kick.
const PACE_SPREAD: f64 = 0.6;

pub struct AbstractGame {
    model: Model,
    pitch: Pitch,
    profile: &'static Profile,
    rng: Pcg64Mcg,
    now: f64,
    referee: Referee,
    ball: Ball,
    /// Where the ball was last touched.
    touched_at: Vec2<Field>,
    // These three are by player.
    runners: Vec<Runner>,
    minds: Vec<Mind>,
    calls: Vec<Call>,
    /// The speed and the elevation of each kick that has been played.
    launches: Vec<(Kick, (f64, f64))>,
}

impl AbstractGame {
    /// Before the kick-off. The teams are left, then right.
    pub fn new(teams: [&Team; 2], conditions: &Conditions, model: Model) -> Self {
        let (pitch, profile) = (teams[0].pitch(), profile(conditions.robot));
        let (mut runners, mut minds) = (Vec::new(), Vec::new());
        for (side, team) in Side::BOTH.into_iter().zip(teams) {
            for unum in conditions.numbers(side) {
                let mind = with_body!(conditions.robot, R => {
                    let Agent { world, skills, behaviour, .. } = team.agent_of::<R>(team.robot_type(unum));
                    Mind { world, skills, behaviour, due: 0.0 }
                });
                let place = side.view(pitch.our_goal());
                runners.push(Runner::new(PlayerId { side, unum }, place, mind.skills.top_speed()));
                minds.push(mind);
            }
        }
        let mut game = Self {
            model,
            pitch,
            profile,
            rng: Pcg64Mcg::seed_from_u64(conditions.settings.seed),
            now: 0.0,
            referee: Referee::new(pitch, &profile.rules),
            ball: Ball::new(&profile.ball, pitch.ball_radius),
            touched_at: Vec2::zero(),
            calls: vec![Call::default(); runners.len()],
            runners,
            minds,
            launches: Vec::new(),
        };
        game.put_ball(Vec2::zero());
        game
    }

    pub fn frame(&self) -> Frame {
        Frame {
            now: self.now,
            mode: self.referee.mode,
            score: self.referee.score,
            ball: self.ball.position(),
            ball_speed: self.ball.velocity().length(),
            destination: self.ball.destination(),
            robots: self
                .runners
                .iter()
                .map(|it| (it.id.side, (it.position, it.is_down())))
                .collect(),
        }
    }

    pub fn step(&mut self) {
        // Whoever comes first in a step has an edge, so that is left to chance.
        let (count, first) = (self.runners.len(), self.rng.random_range(0..self.runners.len()));
        for index in (first..count).chain(0..first) {
            if self.minds[index].due <= self.now {
                let Self { now, ball, referee, runners, calls, minds, rng, .. } = self;
                let truth = Truth { now: *now, ball, referee, runners, calls };
                minds[index].perceive(&runners[index], &truth, rng);
                self.calls[index] = self.minds[index].command(&mut self.runners[index]);
            }
            let pace =
                || (PACE_SPREAD * self.rng.sample::<f64, _>(rand_distr::StandardNormal)).exp();
            self.runners[index].advance(&self.ball, &self.model, self.profile.reach.stance, pace);
            if self.runners[index].line_up.is_some() {
                self.play_ball(index);
            }
        }
        self.collide();
        for _ in 0..CYCLES_PER_STEP {
            if self.ball.fly() {
                self.stop_ball();
                self.referee.judge(&self.ball).into_iter().for_each(|spot| self.put_ball(spot));
            }
        }
        self.referee.advance().into_iter().for_each(|spot| self.put_ball(spot));
        self.now += STEP_SECONDS;
    }

    fn put_ball(&mut self, spot: Vec2<Field>) {
        self.ball.launch(spot.with_z(self.pitch.ball_radius), Default::default(), true);
        self.alert();
    }

    /// Has everybody think soon.
    fn alert(&mut self) {
        for mind in &mut self.minds {
            mind.due = mind.due.min(self.now + self.rng.random_range(REACTION_SECONDS));
        }
    }
}
