//! Back onto the pitch from behind a goal line, where the net may be in the way.

use rabona_kinematics::Vec2;
use rabona_kinematics::frames::Field;
use rabona_protocol::Pitch;

use super::go_to::Route;
use crate::world::World;

/// The distance at which the net's corners are passed, in metres. A straight way needs half of it.
const CLEARANCE: f64 = 0.45;

impl Route {
    /// Leads round the goal, or out of its mouth, if the way ends on the pitch.
    pub fn round_net(self, world: &World) -> Self {
        let here = world.pose();
        let end = here.from_local(self.way);
        corner(world.pitch(), here.position, end).map_or(self, |corner| {
            let way = here.to_local(corner);
            Self { way: way.with_length(way.length() + corner.distance(end)), ..self }
        })
    }
}

/// The first waypoint, if the straight way to `end` is blocked.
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
