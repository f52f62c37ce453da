//! The goals and the areas before them. Each area is named by the team that defends it.

use rabona_kinematics::frames::Field;
use rabona_kinematics::{Vec2, Vec3};
use rabona_protocol::Side;

use crate::mujoco::state::{LEAGUE, PITCH};

/// Whether a point lies in either goal.
pub fn is_in_goal(point: Vec3<Field>) -> bool {
    (0.0..=PITCH.goal_depth).contains(&(point.x().abs() - PITCH.length / 2.0))
        && point.y().abs() <= PITCH.goal_width / 2.0
        && (0.0..=PITCH.goal_height).contains(&point.z())
}

pub fn is_in_goal_area(side: Side, point: Vec2<Field>) -> bool {
    PITCH.in_our_box(side.view(point))
}

pub fn is_in_penalty_area(side: Side, point: Vec2<Field>) -> bool {
    let from_goal = side.view(point) - PITCH.our_goal();
    LEAGUE.penalty_area.is_some_and(|[length, width]| {
        (0.0..=length).contains(&from_goal.x()) && from_goal.y().abs() <= width / 2.0
    })
}

/// Where a goal kick is taken.
pub fn goal_area_centre(side: Side) -> Vec2<Field> {
    side.view(PITCH.our_goal() + Vec2::new(PITCH.box_length / 2.0, 0.0))
}

/// Where the ball is dropped after a goal kick that has failed: at positive y for both teams.
pub fn goal_area_corner(side: Side) -> Vec2<Field> {
    Vec2::new(side.attack_sign() * (PITCH.box_length - PITCH.length / 2.0), PITCH.box_width / 2.0)
}
