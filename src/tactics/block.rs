//! Against an opponent who is at the ball first: stands in the way of its kick, and does not charge.

use rabona_kinematics::Pose;
use rabona_kinematics::frames::Field;

use super::parameters::BlockParameters;
use crate::soccer::{Play, World};

/// A faster ball has been played, in m/s.
const PLAYED_BALL: f64 = 2.0;
/// An older sighting does not tell who is nearer to the ball, in seconds.
const FRESH_SECONDS: f64 = 0.5;
/// A block goes on until the opponent's lead is this much less than it was to begin, in metres.
const HYSTERESIS: f64 = 0.1;

#[derive(Clone, Debug, Default)]
pub struct Block {
    /// Since when an opponent has been at the ball before us, and when that was last checked.
    times: Option<(f64, f64)>,
}

impl Block {
    /// Where to stand, if the ball is to be left to an opponent for now.
    pub fn pose(&mut self, world: &World, parameters: &BlockParameters) -> Option<Pose<Field>> {
        let (ball, now) = (world.ball().position(), world.now());
        let since = self.times.take().filter(|(_, checked)| now - checked < FRESH_SECONDS);
        let margin = parameters.margin - if since.is_some() { HYSTERESIS } else { 0.0 };
        let distance = world.pose().position.distance(ball);
        let reach = parameters.opponent_distance.min(distance - margin);
        let is_theirs = world.game().play() == Play::On
            && distance < parameters.range
            && world.ball().velocity().length() < PLAYED_BALL
            && world
                .opponents_in(|position| position.distance(ball) < reach)
                .any(|opponent| !opponent.is_down && opponent.age < FRESH_SECONDS);
        if !is_theirs {
            return None;
        }
        let since = since.map_or(now, |(since, _)| since);
        self.times = Some((since, now));
        let place = ball + (world.pitch().our_goal() - ball).capped(parameters.distance);
        (now - since < parameters.patience).then(|| Pose::facing(place, ball))
    }
}
