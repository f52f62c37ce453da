//! Near a goal, whose posts and net fell a robot that runs into them.

use rabona_kinematics::Vec2;
use rabona_kinematics::frames::Field;
use rabona_protocol::Pitch;

use super::parameters::AvoidanceParameters;
use super::route::Route;
use crate::soccer::World;

/// The distance at which the net's corners are passed, in metres. A straight route needs half of it.
const CLEARANCE: f64 = 0.45;

impl Route {
    /// Leads round the goal, or out of its mouth, if the route ends on the pitch.
    pub fn round_net(self, world: &World) -> Self {
        let here = world.pose();
        let end = here.from_local(self.travel);
        corner(world.pitch(), here.position, end).map_or(self, |corner| {
            let travel = here.to_local(corner);
            Self { travel: travel.with_length(travel.length() + corner.distance(end)), ..self }
        })
    }
}

/// The highest speed at a point, in m/s.
pub fn speed_near_goal(pitch: &Pitch, point: Vec2<Field>, parameters: &AvoidanceParameters) -> f64 {
    let gap = (distance_from_net(pitch, point) - CLEARANCE).max(0.0);
    parameters.net_speed + parameters.speed_per_gap_to_ball * gap
}

/// From the nearest post, or side or back of a net.
fn distance_from_net(pitch: &Pitch, point: Vec2<Field>) -> f64 {
    let (line, post) = (pitch.length / 2.0, pitch.goal_width / 2.0);
    let (back, point) =
        (line + pitch.goal_depth, Vec2::<Field>::new(point.x().abs(), point.y().abs()));
    let on_side = Vec2::new(point.x().clamp(line, back), post);
    let on_back = Vec2::new(back, point.y().min(post));
    point.distance(on_side).min(point.distance(on_back))
}

/// The first waypoint, if the straight route to `end` is blocked.
fn corner(pitch: &Pitch, here: Vec2<Field>, end: Vec2<Field>) -> Option<Vec2<Field>> {
    let (line, post) = (pitch.length / 2.0, pitch.goal_width / 2.0);
    // Mirrored so that we are at positive x and y. It is its own inverse.
    let mirror = |point: Vec2<Field>| {
        Vec2::<Field>::new(point.x() * here.x().signum(), point.y() * here.y().signum())
    };
    let (from, to) = (mirror(here), mirror(end));
    if from.x() <= line || to.x() >= line {
        return None;
    }
    let back = line + pitch.goal_depth;
    let crossing = from.y() + (to.y() - from.y()) * (from.x() - line) / (from.x() - to.x());
    let corner = if from.x() < back && from.y() < post {
        let inside_post = (post - CLEARANCE).copysign(crossing);
        (crossing.abs() > post - CLEARANCE / 2.0).then(|| Vec2::new(line - CLEARANCE, inside_post))
    } else if from.x() >= back && from.y() < post + CLEARANCE / 2.0 {
        Some(Vec2::new(back + CLEARANCE, post + CLEARANCE))
    } else {
        (crossing < post + CLEARANCE / 2.0)
            .then(|| Vec2::new(line - CLEARANCE / 2.0, post + CLEARANCE))
    };
    corner.map(mirror)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_robot_slows_down_beside_posts_and_nets_and_not_before_the_goal() {
        let parameters = AvoidanceParameters::default();
        let max_speed = |x, y| speed_near_goal(&Pitch::LEAGUE, Vec2::new(x, y), &parameters);
        for (x, y) in [(14.7, 1.0), (-15.3, -1.4), (15.3, 0.0), (-15.9, 0.5)] {
            assert_eq!(max_speed(x, y), parameters.net_speed, "{x}, {y}");
        }
        assert!(max_speed(13.5, 0.0) > 4.0 && max_speed(15.0, 3.0) > 4.0);
    }
}
