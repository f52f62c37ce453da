//! What counts as one kick, as out and as a goal, in a match and in a shoot-out.

use nalgebra::vector;
use rabona_kinematics::frames::Field;
use rabona_kinematics::{Vec2, Vec3};
use rabona_protocol::Side;

use crate::simspark::field::PITCH;
use crate::simspark::state::SimulationState;

/// Contacts of one player within this many seconds are one kick.
pub const ONE_KICK_SECONDS: f64 = 0.1;

pub fn is_on_pitch(ball: Vec2<Field>) -> bool {
    let margin = PITCH.ball_radius + 0.001;
    ball.x().abs() < PITCH.length / 2.0 + margin && ball.y().abs() < PITCH.width / 2.0 + margin
}

/// The team that has just scored.
pub fn scorer(state: &SimulationState, ball_before: Vec3<Field>) -> Option<Side> {
    let (ball, velocity) = (state.ball_position(), Vec3::from_raw(state.ball().velocity()));
    Side::BOTH.into_iter().find(|&side| {
        touches_goal_sensor(side.view(ball_before)) || has_crossed_goal_line(side, ball, velocity)
    })
}

/// The server's first test, of the ball before the step: a box in the goal, which keeps a ball's
/// radius from the goal line, the posts and the net, but not from the crossbar. `ball` is in the
/// attackers' frame.
fn touches_goal_sensor(ball: Vec3<Field>) -> bool {
    let radius = PITCH.ball_radius;
    let centre = Vec3::new((PITCH.length + PITCH.goal_depth) / 2.0, 0.0, PITCH.goal_height / 2.0);
    let half_size = vector![
        PITCH.goal_depth / 2.0 - radius,
        PITCH.goal_width / 2.0 - radius,
        PITCH.goal_height / 2.0
    ];
    ((ball - centre).raw().abs() - half_size).map(|gap| gap.max(0.0)).norm() < radius
}

/// The server's second test, for a ball that is wholly beyond the goal line: it is traced along its
/// velocity for as far as it is beyond. The server ignores the sign of x there, so at the left goal
/// it traces forwards.
fn has_crossed_goal_line(attacker: Side, ball: Vec3<Field>, velocity: Vec3<Field>) -> bool {
    let beyond = attacker.view(ball).x() - PITCH.length / 2.0 - PITCH.ball_radius;
    (0.0..attacker.view(velocity).x()).contains(&beyond) && {
        let crossing = ball - velocity * (beyond / velocity.x());
        crossing.y().abs() < PITCH.goal_width / 2.0 && crossing.z() < PITCH.goal_height
    }
}
