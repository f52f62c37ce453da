//! Rabona's own way to play.

mod assignment;
mod attack;
mod evaluator;
#[cfg_attr(not(feature = "lab"), allow(dead_code, reason = "only the lab writes team files"))]
mod formation;
mod interception;
mod keeper;
mod model;
mod opponents;
mod parameters;
mod playbook;
#[cfg_attr(not(feature = "lab"), allow(dead_code, reason = "only the lab writes team files"))]
mod point;
mod race;
mod roaming;
mod rules;
#[cfg_attr(not(feature = "lab"), allow(dead_code, reason = "only the lab writes team files"))]
mod set_plays;
mod shoot_out;
mod support;
pub(crate) mod values;

use std::sync::Arc;

use attack::Attack;
pub use formation::Formation;
use interception::Interceptor;
use opponents::OpponentEstimate;
pub(crate) use playbook::Playbook;
use rabona_kinematics::{Pose, Robot, Vec2};
use rabona_protocol::{Phase, Unum};
use rules::Restrictions;
pub(crate) use set_plays::SetPlays;
use shoot_out::ShootOut;
use support::Support;
#[cfg(feature = "lab")]
pub(crate) use {keeper::guard_goal, parameters::TacticsParameters};

use crate::soccer::{Behaviour, Intent, Play, Skills, Twist, World};

/// A beam has missed if it leaves us farther off than this, in metres.
const BEAM_TOLERANCE: f64 = 0.25;
/// The time for a beam to take effect and show in the pose estimate.
const BEAM_SECONDS: f64 = 1.0;
/// A ball that nobody in the team has seen for this long is lost.
const LOST_BALL_SECONDS: f64 = 1.5;
/// A player that searches steps back at this speed, and turns at this rate, in m/s and rad/s.
const SEARCH_BACKING: f64 = 0.3;
const SEARCH_TURNING: f64 = 1.5;

/// A player's job at the moment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Duty {
    /// It takes its kick-off position, waits for its turn in a shoot-out, or the game is over.
    #[default]
    Waiting,
    /// It is in goal.
    Keeper,
    /// It is the one that plays the ball.
    OnBall,
    /// It has a place in the formation.
    Support,
}

#[derive(Clone, Copy, Debug)]
enum Format {
    Match,
    /// The keeper in the older shoot-out, of one kicker against one keeper.
    PenaltyKeeper,
    ShootOut(ShootOut),
}

/// One player's share of the tactics.
///
/// A behaviour of one's own can wrap it, let it [`think`](Behaviour::think), and then give other
/// orders for one [`duty`](Self::duty): the last order of a cycle counts.
#[derive(Clone, Debug)]
pub struct Tactics {
    playbook: Arc<Playbook>,
    /// The one that the playbook's lengths and formation have been fitted to.
    robot: Robot,
    format: Format,
    duty: Duty,
    restrictions: Restrictions,
    opponents: OpponentEstimate,
    attack: Attack,
    support: Support,
    interceptor: Interceptor,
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
        Self {
            playbook: Arc::new(Playbook { formation, ..Playbook::default() }),
            robot: Robot::default(),
            format: Format::Match,
            duty: Duty::default(),
            restrictions: Restrictions::default(),
            opponents: OpponentEstimate::default(),
            attack: Attack::default(),
            support: Support::default(),
            interceptor: Interceptor::default(),
            beamed_at: f64::NEG_INFINITY,
        }
    }

    /// Stays in goal even when alone: in a shoot-out, leaving the box concedes a goal.
    pub fn penalty_keeper() -> Self {
        Self { format: Format::PenaltyKeeper, ..Self::default() }
    }

    /// For the shoot-out since 2023, with both teams' keepers and kickers on the pitch. Number 1
    /// keeps goal, and any other number kicks.
    pub fn shoot_out() -> Self {
        Self { format: Format::ShootOut(ShootOut::default()), ..Self::default() }
    }

    /// What the player decided on when it last thought.
    pub fn duty(&self) -> Duty {
        self.duty
    }

    /// Whether a team file has changed its formation, its set plays, its values or a parameter.
    #[doc(hidden)]
    pub fn is_configured(&self) -> bool {
        let playbook @ Playbook { robot, parameters, formation, set_plays, .. } = self.playbook();
        !formation.is_shipped()
            || *parameters != parameters::TacticsParameters::shipped(*robot)
            || *set_plays != SetPlays::default()
            || !playbook.has_shipped_values()
    }

    pub(crate) fn playbook(&self) -> &Playbook {
        &self.playbook
    }

    pub(crate) fn with_playbook(self, playbook: Playbook) -> Self {
        Self {
            attack: Attack::new(&playbook),
            playbook: playbook.into(),
            robot: Robot::default(),
            ..self
        }
    }

    #[cfg(feature = "lab")]
    pub(crate) fn with_parameters(self, parameters: TacticsParameters) -> Self {
        let playbook = Playbook { parameters, ..self.playbook().clone() };
        self.with_playbook(playbook)
    }

    /// A behaviour is built before its robot is known, so this waits for the first cycle.
    fn fit_to(&mut self, robot: Robot) {
        let playbook = self.playbook().clone().for_robot(robot);
        let parameters = playbook.parameters.in_metres_of(robot);
        (self.playbook, self.robot) = (Playbook { parameters, ..playbook }.into(), robot);
        self.attack = Attack::new(&self.playbook);
    }

    fn intent(&self, world: &World, skills: &Skills) -> Intent {
        let (is_out, keeper) = (self.duty == Duty::OnBall, &self.playbook.parameters.keeper);
        let stays_in_goal = world.unum() == Some(Unum::KEEPER)
            && (skills.is_playing() || !keeper::should_come_out(world, is_out, keeper));
        let keeps_off = (stays_in_goal || !self.restrictions.may_touch())
            && world.team_mates().any(|mate| mate.is_recent());
        if keeps_off { Intent::KeepingOff } else { Intent::Available }
    }

    fn choose_duty(&self, world: &World, intent: Intent) -> Duty {
        let (play, is_keeper) = (world.game().play(), world.unum() == Some(Unum::KEEPER));
        let wins_race =
            || race::is_ours(world, self.duty == Duty::OnBall, &self.playbook.parameters.race);
        match self.format {
            _ if world.game().mode().allows_beam() || play == Play::Over => Duty::Waiting,
            Format::PenaltyKeeper => Duty::Keeper,
            Format::ShootOut(turns) if is_keeper && turns.is_their_turn() => Duty::Keeper,
            // The kicker's first touch starts open play, and a second would end the turn.
            Format::ShootOut(_) if !is_keeper && shoot_out::is_our_penalty(world) => Duty::OnBall,
            Format::ShootOut(_) => Duty::Waiting,
            Format::Match if intent != Intent::KeepingOff && wins_race() => Duty::OnBall,
            Format::Match if is_keeper => Duty::Keeper,
            Format::Match => Duty::Support,
        }
    }

    /// Stands, and beams to the starting position whenever the referee allows it.
    fn line_up(&mut self, world: &World, skills: &mut Skills) {
        skills.stand();
        let Some(unum) = world.unum().filter(|_| world.game().mode().allows_beam()) else { return };
        let Playbook { parameters, formation, .. } = &*self.playbook;
        let takes_kick_off = world.game().play() == Play::Theirs(Phase::Goal)
            && Some(unum) == formation.kick_off_taker(world.team_size());
        let place = match self.format {
            Format::ShootOut(_) => shoot_out::start(world, unum, &parameters.keeper),
            _ if takes_kick_off => Vec2::new(-parameters.restart.run_up, 0.0),
            _ => formation.kick_off(unum, world.pitch()),
        };
        let is_there = world.is_localised()
            && !world.is_down()
            && world.pose().position.distance(place) < BEAM_TOLERANCE;
        if !is_there && (world.now() - self.beamed_at).abs() > BEAM_SECONDS {
            self.beamed_at = world.now();
            let ahead = match self.format {
                Format::ShootOut(_) => world.pitch().their_goal(),
                _ => Vec2::zero(),
            };
            skills.beam(Pose::facing(place, ahead));
        }
    }
}

impl Behaviour for Tactics {
    fn think(&mut self, world: &World, skills: &mut Skills) {
        let (robot, size) = (world.robot_type().robot(), world.team_size().into());
        if robot != self.robot || self.playbook.formation.team_size() < size {
            self.fit_to(robot);
        }
        if world.game().is_shoot_out() && matches!(self.format, Format::Match) {
            self.format = Format::ShootOut(ShootOut::default());
        }
        self.restrictions.update(world, self.duty == Duty::OnBall);
        self.opponents.update(world);
        if let Format::ShootOut(turns) = &mut self.format {
            turns.update(world.game().play());
        }
        let intent = self.intent(world, skills);
        self.duty = self.choose_duty(world, intent);
        skills.report(if self.duty == Duty::OnBall { Intent::OnBall } else { intent });

        skills.limit_speed(f64::INFINITY);
        let is_lost = !world.is_localised() || world.ball().age() > LOST_BALL_SECONDS;
        let to_ball = world.ball().position() - world.pose().position;
        let clearance = self.playbook.parameters.restart.double_touch_clearance;
        let role = match (self.duty, self.format) {
            (Duty::Waiting, _) => {
                self.line_up(world, skills);
                "waiting"
            }
            (_, Format::Match) | (Duty::OnBall, _) if is_lost => {
                search(world, skills);
                "searching"
            }
            (Duty::Keeper, format) => {
                let keeper = &self.playbook.parameters.keeper;
                let distance = match format {
                    Format::ShootOut(_) => keeper.penalty_distance,
                    Format::Match | Format::PenaltyKeeper => keeper.guard_distance,
                };
                keeper::guard(world, skills, distance, keeper);
                "keeper"
            }
            (Duty::OnBall, _) => {
                self.attack.play(
                    world,
                    skills,
                    &self.restrictions,
                    &self.opponents,
                    &self.playbook,
                );
                "on the ball"
            }
            (Duty::Support, _)
                if !self.restrictions.may_touch() && to_ball.length() < clearance =>
            {
                let here = world.pose();
                let position = here.position - to_ball.with_length(clearance);
                skills.go_to(Pose { position, ..here });
                "keeping off"
            }
            (Duty::Support, _) => {
                let parameters = &self.playbook.parameters.interception;
                if self.restrictions.may_touch()
                    && let Some(meeting) = self.interceptor.update(world, parameters)
                {
                    meeting.play(world, skills, parameters);
                    "intercepting"
                } else {
                    self.support.play(world, skills, &self.playbook)
                }
            }
        };
        skills.show_role(role);
    }
}

/// Turns on the spot. It first steps back, as the head cannot see the ground under the body.
fn search(world: &World, skills: &mut Skills) {
    let backwards =
        if world.ball().age() < 2.0 * LOST_BALL_SECONDS { -SEARCH_BACKING } else { 0.0 };
    skills.walk(Twist::new(backwards, 0.0, SEARCH_TURNING));
}
