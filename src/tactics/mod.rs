//! Rabona's own way to play.

mod assignment;
mod attack;
mod evaluator;
mod formation;
mod keeper;
mod race;
mod rules;
mod support;

use std::sync::Arc;

use attack::Attack;
pub use formation::Formation;
use rabona_kinematics::{Pose, Vec2};
use rabona_protocol::{Phase, Unum};
use rules::Rules;
use support::Support;

use crate::agent::Behaviour;
use crate::skills::Skills;
use crate::world::{Intent, Play, Posture, World};

/// A beam has missed if it leaves us farther off, in metres. It takes this long to tell, in seconds.
const BEAM_TOLERANCE: f64 = 0.25;
const BEAM_SECONDS: f64 = 1.0;
/// From here the taker of our kick-off starts, in metres behind the ball.
const RUN_UP: f64 = 0.6;
/// The taker of a set play keeps this far from the ball afterwards, in metres.
const BARRED_DISTANCE: f64 = 0.7;
/// A ball that nobody has seen for so many seconds is not where we believe.
const LOST_BALL_SECONDS: f64 = 1.5;

/// What a player is there for at the moment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Duty {
    /// It takes its kick-off position, or the game is over.
    #[default]
    Waiting,
    /// It is in goal.
    Keeper,
    /// It is the one that plays the ball.
    OnBall,
    /// It has a place in the formation.
    Support,
}

/// One player's share of the tactics.
///
/// A behaviour of one's own can wrap it, let it [`think`](Behaviour::think), and then give other
/// orders for one [`duty`](Self::duty): the last order of a cycle counts.
#[derive(Clone, Debug)]
pub struct Tactics {
    formation: Arc<Formation>,
    is_penalty_keeper: bool,
    duty: Duty,
    rules: Rules,
    attack: Attack,
    support: Support,
    beamed_at: f64,
}

impl Default for Tactics {
    fn default() -> Self {
        Self::new(Formation::default())
    }
}

impl Tactics {
    /// Plays in this formation.
    pub fn new(formation: Formation) -> Self {
        let (duty, rules, attack, support) = Default::default();
        Self {
            formation: formation.into(),
            is_penalty_keeper: false,
            duty,
            rules,
            attack,
            support,
            beamed_at: f64::NEG_INFINITY,
        }
    }

    /// Stays in goal even when alone: in a shoot-out, leaving the box concedes.
    pub fn penalty_keeper() -> Self {
        Self { is_penalty_keeper: true, ..Self::default() }
    }

    /// What the player decided on when it last thought.
    pub fn duty(&self) -> Duty {
        self.duty
    }

    fn choose_duty(&self, world: &World, intent: Intent) -> Duty {
        if world.game().mode().allows_beam() || world.game().play() == Play::Over {
            Duty::Waiting
        } else if self.is_penalty_keeper {
            Duty::Keeper
        } else if intent != Intent::KeepingOff && race::is_ours(world, self.duty == Duty::OnBall) {
            Duty::OnBall
        } else if world.unum() == Some(Unum::KEEPER) {
            Duty::Keeper
        } else {
            Duty::Support
        }
    }

    fn line_up(&mut self, world: &World, skills: &mut Skills) {
        skills.stand();
        let Some(unum) = world.unum().filter(|_| world.game().mode().allows_beam()) else { return };
        let is_taker = world.game().play() == Play::Theirs(Phase::Goal)
            && Some(unum) == self.formation.kick_off_taker();
        let place = if is_taker {
            Vec2::new(-RUN_UP, 0.0)
        } else {
            self.formation.kick_off(unum, world.pitch())
        };
        let is_there = world.is_localised()
            && world.posture() == Posture::Upright
            && world.pose().position.distance(place) < BEAM_TOLERANCE;
        if !is_there && (world.now() - self.beamed_at).abs() > BEAM_SECONDS {
            self.beamed_at = world.now();
            skills.beam(Pose::facing(place, Vec2::zero()));
        }
    }
}

impl Behaviour for Tactics {
    fn think(&mut self, world: &World, skills: &mut Skills) {
        self.rules.follow(world, self.duty == Duty::OnBall);
        let is_alone = !world.team_mates().any(|mate| mate.is_recent());
        let stays_in_goal = world.unum() == Some(Unum::KEEPER)
            && (skills.is_playing() || !keeper::should_come_out(world, self.duty == Duty::OnBall));
        let keeps_off = !is_alone && (self.rules.is_barred() || stays_in_goal);
        let intent = if keeps_off { Intent::KeepingOff } else { Intent::Available };
        self.duty = self.choose_duty(world, intent);
        skills.report(if self.duty == Duty::OnBall { Intent::OnBall } else { intent });

        skills.limit_speed(f64::INFINITY);
        let is_lost = !world.is_localised() || world.ball().age() > LOST_BALL_SECONDS;
        let to_ball = world.ball().position() - world.pose().position;
        let role = match self.duty {
            Duty::Waiting => {
                self.line_up(world, skills);
                "waiting"
            }
            _ if is_lost && !self.is_penalty_keeper => {
                search(world, skills);
                "searching"
            }
            Duty::Keeper => {
                keeper::guard(world, skills);
                "keeper"
            }
            Duty::OnBall => {
                self.attack.play(world, skills, &self.rules);
                "on the ball"
            }
            Duty::Support if self.rules.is_barred() && to_ball.length() < BARRED_DISTANCE => {
                let here = world.pose();
                let position = here.position - to_ball.with_length(BARRED_DISTANCE);
                skills.go_to(Pose { position, ..here });
                "keeping off"
            }
            Duty::Support => self.support.play(world, skills, &self.formation),
        };
        skills.show_role(role);
    }
}

/// The head's sweep leaves only the ground under the body unseen, so the robot steps and turns.
fn search(world: &World, skills: &mut Skills) {
    let backwards = if world.ball().age() < 2.0 * LOST_BALL_SECONDS { -0.3 } else { 0.0 };
    skills.walk(crate::motion::Twist::new(backwards, 0.0, 1.5));
}
