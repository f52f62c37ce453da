//! Clipping of the faces with which two boxes meet.

use arrayvec::ArrayVec;
use nalgebra::Vector3;

/// A clipped rectangle has up to 8, and more only by rounding.
pub const MAX_CORNERS: usize = 12;

/// The corners of a convex polygon, in order.
pub type Polygon = ArrayVec<Vector3<f64>, MAX_CORNERS>;

/// The part of a convex polygon with `direction · point ≤ limit`.
pub fn clip(polygon: &Polygon, direction: Vector3<f64>, limit: f64) -> Polygon {
    let mut clipped = Polygon::new();
    for (point, next) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let (room, next_room) = (limit - direction.dot(point), limit - direction.dot(next));
        let kept = (room >= 0.0).then_some(*point);
        let crossing = ((room >= 0.0) != (next_room >= 0.0))
            .then(|| point.lerp(next, room / (room - next_room)));
        clipped.extend(kept.into_iter().chain(crossing).take(clipped.remaining_capacity()));
    }
    clipped
}
