//! Who plays the ball. Every player makes the same estimate from what the radio has told it.

use std::f64::consts::PI;

use rabona_kinematics::frames::Field;
use rabona_kinematics::{Vec2, wrap_angle};

use super::parameters::RaceParameters;
use crate::soccer::{ArrivalModel, Intent, World};

#[derive(Clone, Copy)]
struct Racer {
    /// From the player to the ball.
    way: Vec2<Field>,
    heading: Option<f64>,
    is_down: bool,
    is_on_ball: bool,
}

impl Racer {
    /// Its time without any turning, which needs no trigonometry and settles most comparisons.
    fn least_seconds(self, parameters: &RaceParameters) -> f64 {
        let RaceParameters { speed, get_up_seconds, .. } = *parameters;
        ArrivalModel { speed, get_up_seconds }.seconds(self.way.length(), self.is_down)
            - if self.is_on_ball { parameters.hysteresis } else { 0.0 }
    }

    /// Its time to play the ball in the direction `attack`.
    fn seconds(self, attack: f64, parameters: &RaceParameters) -> f64 {
        let bearing = self.way.angle();
        let turn = self.heading.map_or(1.0, |heading| wrap_angle(bearing - heading).abs());
        self.least_seconds(parameters)
            + parameters.turn_seconds * turn * self.way.length().min(1.0)
            + parameters.orbit_seconds * wrap_angle(bearing - attack).abs()
    }
}

/// Whether no team mate can play the ball sooner than we can.
pub fn is_ours(world: &World, is_on_ball: bool, parameters: &RaceParameters) -> bool {
    let ball = world.ball().destination();
    let we = Racer {
        way: ball - world.pose().position,
        heading: Some(world.pose().heading),
        is_down: world.is_down(),
        is_on_ball,
    };
    let rivals = || {
        let mates = world.team_mates();
        mates.filter(|mate| mate.is_recent() && mate.intent != Intent::KeepingOff).map(|mate| {
            Racer {
                // It is assumed to run on until its next report is due.
                way: ball - mate.position - mate.velocity * mate.age.min(world.report_interval()),
                heading: mate.heading,
                is_down: mate.is_down,
                is_on_ball: mate.intent == Intent::OnBall,
            }
        })
    };
    let longest_turning = PI * (parameters.turn_seconds + parameters.orbit_seconds);
    let unbeatable = we.least_seconds(parameters) - longest_turning;
    if rivals().any(|rival| rival.least_seconds(parameters) < unbeatable) {
        return false;
    }
    let attack = (world.pitch().their_goal() - ball).angle();
    let ours = we.seconds(attack, parameters);
    rivals().all(|rival| {
        ours <= rival.least_seconds(parameters) || ours <= rival.seconds(attack, parameters)
    })
}
