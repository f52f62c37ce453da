//! Who plays the ball. Every player runs the same race in its head, over what the radio has told it.

use rabona_kinematics::frames::Field;
use rabona_kinematics::{Vec2, wrap_angle};

use crate::world::{Intent, Posture, World};

/// All in seconds: to get up, to turn or walk round the ball by a radian, and the lead that another
/// player needs to take the ball over.
pub const GETTING_UP: f64 = 2.0;
const PER_TURN: f64 = 0.25;
const PER_ORBIT: f64 = 0.35;
const CLAIM: f64 = 0.7;
/// Between two reports of a player, who is taken to run on meanwhile.
pub const RADIO_SECONDS: f64 = 0.44;
/// In m/s. It is the same for all, or the players would not agree on who wins.
const PACE: f64 = 1.8;

/// Whether no team mate can play the ball sooner than we can.
pub fn is_ours(world: &World, has_claim: bool) -> bool {
    let ball = world.ball().destination();
    let attack = (world.pitch().their_goal() - ball).angle();
    let seconds = |position: Vec2<Field>, heading: Option<f64>, is_down: bool, has_claim: bool| {
        let way = ball - position;
        let turn = heading.map_or(1.0, |heading| wrap_angle(way.angle() - heading).abs())
            * way.length().min(1.0);
        way.length() / PACE
            + PER_TURN * turn
            + PER_ORBIT * wrap_angle(way.angle() - attack).abs()
            + if is_down { GETTING_UP } else { 0.0 }
            - if has_claim { CLAIM } else { 0.0 }
    };
    let ours = seconds(
        world.pose().position,
        Some(world.pose().heading),
        world.posture() != Posture::Upright,
        has_claim,
    );
    let mut rivals =
        world.team_mates().filter(|mate| mate.is_recent() && mate.intent != Intent::KeepingOff);
    rivals.all(|mate| {
        let position = mate.position + mate.velocity * mate.age.min(RADIO_SECONDS);
        ours <= seconds(position, mate.heading, mate.is_down, mate.intent == Intent::OnBall)
    })
}
