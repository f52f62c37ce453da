//! Who plays the ball. Every player makes the same estimate from what the radio has told it.

use rabona_kinematics::frames::Field;
use rabona_kinematics::{Vec2, wrap_angle};

use super::parameters::RaceParameters;
use crate::world::{Intent, Posture, REPORT_INTERVAL, World};

struct Racer {
    position: Vec2<Field>,
    heading: Option<f64>,
    is_down: bool,
    is_on_ball: bool,
}

/// Whether no team mate can play the ball sooner than we can.
pub fn is_ours(world: &World, is_on_ball: bool, parameters: &RaceParameters) -> bool {
    let ball = world.ball().destination();
    let attack = (world.pitch().their_goal() - ball).angle();
    let seconds = |Racer { position, heading, is_down, is_on_ball }| {
        let way = ball - position;
        let (distance, bearing) = (way.length(), way.angle());
        let turn =
            heading.map_or(1.0, |heading| wrap_angle(bearing - heading).abs()) * distance.min(1.0);
        distance / parameters.speed
            + parameters.turn_seconds * turn
            + parameters.orbit_seconds * wrap_angle(bearing - attack).abs()
            + if is_down { parameters.get_up_seconds } else { 0.0 }
            - if is_on_ball { parameters.hysteresis } else { 0.0 }
    };
    let ours = seconds(Racer {
        position: world.pose().position,
        heading: Some(world.pose().heading),
        is_down: world.posture() != Posture::Upright,
        is_on_ball,
    });
    let mut rivals =
        world.team_mates().filter(|mate| mate.is_recent() && mate.intent != Intent::KeepingOff);
    rivals.all(|mate| {
        ours <= seconds(Racer {
            // It is assumed to run on until its next report is due.
            position: mate.position + mate.velocity * mate.age.min(REPORT_INTERVAL),
            heading: mate.heading,
            is_down: mate.is_down,
            is_on_ball: mate.intent == Intent::OnBall,
        })
    })
}
