//! The last steps to a kick in stride, alone or against an opponent.

use crate::motion::{PolicyCommand, Term};
use crate::skills::locomotion::LocomotionTarget;
use crate::skills::names::{APPROACH, DUEL, KICK};
use crate::skills::skill::{Situation, Skill};
use crate::soccer::{Order, Play};

/// It hands back this much farther from the ball than it takes over, in metres, and for a ball
/// that is this much faster or farther round, in m/s and radians.
const HYSTERESIS: f64 = 0.8;
/// The gait turns to a ball that is farther off the heading, in radians.
const WIDEST_BEARING: f64 = 1.4;
/// A robot that has to turn farther for its kick comes in more slowly, or it would overshoot. In radians.
const WIDEST_FAST_TURN: f64 = 1.1;

#[derive(Debug)]
pub struct Approach;

impl Skill for Approach {
    fn may_start(&self, situation: &Situation<'_>) -> bool {
        let least = situation.parameters.kick.least_approach_pace;
        is_within_reach(situation, APPROACH)
            && !matches!(situation.target, Some(LocomotionTarget::Along { max_speed, .. }) if max_speed < least)
    }

    fn command(&self, situation: &Situation<'_>) -> Option<PolicyCommand> {
        let &Order::Kick { kick, direction } = situation.order else { return None };
        Some(PolicyCommand {
            aim: situation.aim(direction),
            amount: kick.flight.request,
            fastest_ball: Some(situation.embodiment.kicking().fastest_ball),
            ..situation.gait_command(situation.parameters.kick.approach_pace)
        })
    }

    /// With the ball's path, it learns to meet a rolling ball.
    fn trained_terms(&self) -> &'static [Term] {
        &[Term::BallPath]
    }

    fn entry_speed(&self, situation: &Situation<'_>, room: f64, turn: f64) -> Option<f64> {
        let kick = &situation.parameters.kick;
        is_ordered(situation).then(|| {
            let speed = (WIDEST_FAST_TURN / turn.abs()).min(1.0) * kick.approach_pace;
            situation.handling.slowing_to(speed, room - kick.approach_distance)
        })
    }

    fn replaced_motion(&self) -> Option<&'static str> {
        Some(KICK)
    }
}

/// The approach with an opponent at the ball.
#[derive(Debug)]
pub struct Duel;

impl Skill for Duel {
    fn may_start(&self, situation: &Situation<'_>) -> bool {
        let (world, range) = (situation.world, situation.parameters.kick.duel_distance);
        let ball = world.ball().position();
        is_within_reach(situation, DUEL)
            && world.game().play() == Play::On
            && world.opponents_in(|position| position.distance(ball) < range).next().is_some()
    }

    fn command(&self, situation: &Situation<'_>) -> Option<PolicyCommand> {
        Approach.command(situation)
    }

    fn observation(&self) -> &'static [Term] {
        Term::WITH_OPPONENT
    }

    fn trained_terms(&self) -> &'static [Term] {
        Approach.trained_terms()
    }

    fn replaced_motion(&self) -> Option<&'static str> {
        Some(KICK)
    }
}

fn is_ordered(situation: &Situation<'_>) -> bool {
    matches!(situation.order, Order::Kick { kick, .. } if kick.is_learned())
        && situation.learned.kicks_in_stride()
}

/// Whether the policy of this name can lead to the ball from here.
fn is_within_reach(situation: &Situation<'_>, name: &str) -> bool {
    if !is_ordered(situation) {
        return false;
    }
    let (world, range) = (situation.world, situation.parameters.kick.approach_distance);
    let is_playing = situation.is_playing(APPROACH) || situation.is_playing(DUEL);
    let margin = if is_playing { HYSTERESIS } else { 0.0 };
    let to_ball = world.pose().to_local(world.ball().position());
    let fastest = situation.embodiment.kicking().fastest_ball + margin;
    situation.distance().is_some_and(|distance| distance < range + margin)
        && to_ball.length() < range + HYSTERESIS
        && to_ball.angle().abs() < WIDEST_BEARING + margin
        && (world.ball().velocity().length() < fastest
            || situation.learned.meets_rolling_balls(name))
}
