//! Where the referee puts the players that it moves. Distances are in metres.

use arrayvec::ArrayVec;
use nalgebra::Vector2;
use rabona_kinematics::frames::Field;
use rabona_kinematics::{Vec2, Vec3};
use rabona_protocol::Side;

use crate::simspark::field::{AGENT_RADIUS, PITCH};
use crate::simspark::state::SimulationState;

/// How far beyond an area's edge, or from a circle's centre, offenders are put.
const CLEARANCE: f64 = 2.5;
/// No part of a robot is farther from its torso.
const REACH: f64 = 0.6;
/// Players are not placed nearer to the ball, unless they are only pushed off a restart.
pub const BALL_ROOM: f64 = 1.0;
pub const MOST_IN_OWN_BOX: usize = 3;

/// A rectangle along the field's axes.
#[derive(Clone, Copy, Debug)]
pub struct Area {
    low: Vector2<f64>,
    high: Vector2<f64>,
}

impl Area {
    fn between(side: Side, corners: [Vec2<Field>; 2]) -> Self {
        let [a, b] = corners.map(|corner| side.view(corner).raw());
        Self { low: a.inf(&b), high: a.sup(&b) }
    }

    /// The opponents' half, extended well beyond the lines.
    pub fn their_half(side: Side) -> Self {
        let (x, y) = (PITCH.length / 2.0 + 10.0, PITCH.width / 2.0 + 10.0);
        Self::between(side, [Vec2::new(0.0, -y), Vec2::new(x, y)])
    }

    pub fn own_box(side: Side) -> Self {
        let y = PITCH.box_width / 2.0;
        Self::between(
            side,
            [Vec2::new(0.0, -y), Vec2::new(PITCH.box_length, y)]
                .map(|corner| PITCH.our_goal() + corner),
        )
    }

    fn bounds(state: &SimulationState, index: usize) -> Self {
        let [low, high] = state.multibodies[index].bounds();
        Self { low: low.xy(), high: high.xy() }
    }

    fn distance(&self, point: Vec2<Field>) -> f64 {
        (point.raw().sup(&self.low).inf(&self.high) - point.raw()).norm()
    }

    fn meets(&self, other: &Self) -> bool {
        self.low <= other.high && other.low <= self.high
    }

    pub fn farthest_from_centre(&self) -> f64 {
        self.low.abs().sup(&self.high.abs()).norm()
    }
}

fn team(state: &SimulationState, side: Side) -> ArrayVec<usize, 11> {
    state.team(side).collect()
}

fn is_within(state: &SimulationState, index: usize, point: Vec2<Field>, radius: f64) -> bool {
    state.position(index).xy().distance(point) < radius + REACH
        && Area::bounds(state, index).distance(point) < radius
}

/// Moves a team's players that reach into an area to its side nearer their own goal, unless
/// `is_excused` accepts their bounding box.
pub fn clear_area(
    state: &mut SimulationState,
    side: Side,
    area: Area,
    is_excused: impl Fn(&Area) -> bool,
) {
    for index in team(state, side) {
        let position = state.position(index).xy();
        if area.distance(position) < REACH {
            let bounds = Area::bounds(state, index);
            if area.meets(&bounds) && !is_excused(&bounds) {
                let x = [area.low.x - CLEARANCE, area.high.x + CLEARANCE][side];
                move_safely(state, index, side, Vec2::new(x, position.y()), BALL_ROOM);
            }
        }
    }
}

/// Moves a team's players that are within the free-kick distance of a spot towards their own goal.
pub fn clear_circle(state: &mut SimulationState, side: Side, spot: Vec2<Field>) {
    for index in team(state, side) {
        if is_within(state, index, spot, PITCH.circle_radius) {
            let (position, x) = (state.position(index), spot.x() - CLEARANCE * side.attack_sign());
            let target = match x.abs() > PITCH.length / 2.0 {
                true => Vec2::new(
                    position.x(),
                    spot.y() + if spot.y() < 0.0 { CLEARANCE } else { -CLEARANCE },
                ),
                false => Vec2::new(x, position.y()),
            };
            move_safely(state, index, side, target, BALL_ROOM);
        }
    }
}

/// Pushes a team's players whose torsos are within `radius` of a spot straight out to `distance`.
pub fn repel(
    state: &mut SimulationState,
    side: Side,
    spot: Vec2<Field>,
    radius: f64,
    distance: f64,
) {
    for index in team(state, side) {
        let outwards = state.position(index).xy() - spot;
        if outwards.length() < radius {
            let target = spot + Vec2::from_angle(outwards.angle()) * distance;
            move_safely(
                state,
                index,
                side,
                target,
                if distance > BALL_ROOM { BALL_ROOM } else { 0.0 },
            );
        }
    }
}

pub fn is_in_own_box(state: &SimulationState, index: usize, side: Side) -> bool {
    PITCH.in_our_box(side.view(state.position(index).xy()))
}

/// As [`is_in_own_box`], but a player behind the goal line counts as inside.
pub fn is_in_or_behind_box(state: &SimulationState, index: usize, side: Side) -> bool {
    PITCH.in_our_box(PITCH.clamp(side.view(state.position(index).xy()), 0.0))
}

/// Moves a player to `target`, or to the nearest free place on a grid round it: clear of other
/// robots, of the goals, of the ball by `ball_room`, and of its own box if that is full.
pub fn move_safely(
    state: &mut SimulationState,
    index: usize,
    side: Side,
    target: Vec2<Field>,
    ball_room: f64,
) {
    const GRID_STEPS: i32 = 5;
    let others_in_box =
        state.team(side).filter(|&other| other != index && is_in_own_box(state, other, side));
    let is_box_full = others_in_box.count() >= MOST_IN_OWN_BOX;
    let is_free = |place: &Vec2<Field>| {
        let is_in_goal = place.x().abs() > PITCH.length / 2.0
            && place.y().abs() < PITCH.goal_width / 2.0 + AGENT_RADIUS;
        let is_barred = is_box_full && Area::own_box(side).distance(*place) < AGENT_RADIUS - 1e-9;
        let is_taken = || {
            state
                .players()
                .any(|(other, _)| other != index && is_within(state, other, *place, AGENT_RADIUS))
        };
        !is_in_goal
            && !is_barred
            && place.distance(state.ball_position().xy()) >= ball_room
            && !is_taken()
    };
    let from = state.position(index);
    let place = Some(target).filter(is_free).unwrap_or_else(|| {
        // Only offsets along the move count: one against it could lead back into the forbidden area.
        let steps = || (-GRID_STEPS..=GRID_STEPS).map(|step| f64::from(step) * AGENT_RADIUS);
        let offsets = steps().flat_map(|x| steps().map(move |y| Vec2::new(x, y)));
        let places = offsets
            .filter(|offset| offset.dot(target - from.xy()) >= 0.0)
            .map(|offset| target + offset);
        places
            .filter(is_free)
            .min_by(|a, b| a.distance(target).total_cmp(&b.distance(target)))
            .unwrap_or(target)
    });
    relocate(state, index, place.with_z(from.z()));
}

/// Moves a player without changing its orientation.
pub fn relocate(state: &mut SimulationState, index: usize, position: Vec3<Field>) {
    state.teleport(index, position, None);
    state.robots[index].foul_tracker.since_moved = 0;
}
