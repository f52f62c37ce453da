//! What counts as one kick, as out and as a goal, in a match and in a shoot-out.

use rabona_kinematics::frames::Field;
use rabona_kinematics::{Vec2, Vec3};
use rabona_protocol::Side;

use crate::field::PITCH;
use crate::state::SimulationState;

/// Contacts of one player within this many seconds are one kick.
pub const ONE_KICK_SECONDS: f64 = 0.1;

pub fn is_on_pitch(ball: Vec2<Field>) -> bool {
    let margin = PITCH.ball_radius + 0.001;
    ball.x().abs() < PITCH.length / 2.0 + margin && ball.y().abs() < PITCH.width / 2.0 + margin
}

/// The team that has just scored. The server tests the ball's position before the step against a
/// volume in each goal. A ball that is fast enough to skip it is traced back to the goal line.
pub fn scorer(state: &SimulationState, ball_before: Vec3<Field>) -> Option<Side> {
    let is_in_frame = |point: Vec3<Field>, height: f64| {
        point.y().abs() < PITCH.goal_width / 2.0 && point.z() < height
    };
    Side::BOTH.into_iter().find(|side| {
        let depth = |point: Vec3<Field>| side.view(point).x() - PITCH.length / 2.0;
        let is_sensed = (0.0..PITCH.goal_depth).contains(&depth(ball_before))
            && is_in_frame(ball_before, PITCH.goal_height + PITCH.ball_radius);
        let (ball, velocity) = (state.ball_position(), Vec3::from_raw(state.ball().velocity()));
        let (beyond, speed) = (depth(ball) - PITCH.ball_radius, side.view(velocity).x());
        is_sensed
            || (0.0..speed).contains(&beyond)
                && is_in_frame(ball - velocity * (beyond / speed), PITCH.goal_height)
    })
}
