//! Where two boxes touch. The separating axis test gives the normal. Seen along it, the two faces
//! that meet overlap in a polygon, and the points are those of its corners that have sunk in.

use nalgebra::Vector3;

use super::shapes::{Collider, ContactPoint, Manifold, TINY};
use crate::polygon::{Polygon, clip};

/// A later axis must overlap less than an earlier one by more than rounding.
const PREFERENCE: f64 = 1.0 - 1e-12;

pub fn collide(pair: [&Collider; 2], halves: [Vector3<f64>; 2], points: &mut Manifold) {
    let Some(normal) = axis_of_least_overlap(pair, halves) else { return };
    let [first, second] = pair;

    // The first box's face, in the second one's frame.
    let (axes, centre) =
        (second.axes.tr_mul(&first.axes), second.axes.tr_mul(&(first.centre - second.centre)));
    let (facing, local_normal) = (first.axes.tr_mul(&normal), second.axes.tr_mul(&normal));
    let (incident, reference) = (facing.iamax(), local_normal.iamax());
    let edge = |axis: usize| axes.column(axis % 3) * halves[0][axis % 3];
    let (face, a, b) = (
        centre - edge(incident) * facing[incident].signum(),
        edge(incident + 1),
        edge(incident + 2),
    );

    // Moved along the normal onto the second box's face, with the depth in place of the height.
    let height = halves[1][reference].copysign(local_normal[reference]);
    let project = |corner: Vector3<f64>| {
        let depth = (height - corner[reference]) / local_normal[reference];
        let mut projected = corner + local_normal * depth;
        projected[reference] = depth;
        projected
    };
    let mut polygon: Polygon =
        [face + a + b, face + a - b, face - a - b, face - a + b].into_iter().map(project).collect();
    for axis in [(reference + 1) % 3, (reference + 2) % 3] {
        for sign in [1.0, -1.0] {
            polygon = clip(&polygon, Vector3::ith(axis, sign), halves[1][axis]);
        }
    }
    for (feature, mut corner) in (0..).zip(polygon) {
        let depth = std::mem::replace(&mut corner[reference], height);
        if depth > 0.0 {
            let point = second.centre + second.axes * corner - normal * (depth / 2.0);
            points.push(ContactPoint { feature, ..ContactPoint::new(point, normal, depth) });
        }
    }
}

/// Towards the first box, unless an axis separates the two.
fn axis_of_least_overlap(pair: [&Collider; 2], halves: [Vector3<f64>; 2]) -> Option<Vector3<f64>> {
    let axis = |owner: usize, index: usize| pair[owner].axes.column(index).into_owned();
    let faces = (0..6).map(|n| axis(n % 2, n / 2));
    let edges =
        (0..9).filter_map(|n| axis(0, n / 3).cross(&axis(1, n % 3)).try_normalize(TINY.sqrt()));
    let (mut least, mut normal) = (f64::INFINITY, None);
    for axis in faces.chain(edges) {
        let extent = |owner: usize| pair[owner].axes.tr_mul(&axis).abs().dot(&halves[owner]);
        let distance = axis.dot(&(pair[0].centre - pair[1].centre));
        let overlap = extent(0) + extent(1) - distance.abs();
        if overlap <= 0.0 {
            return None;
        }
        if overlap < least * PREFERENCE {
            (least, normal) = (overlap, Some(axis * distance.signum()));
        }
    }
    normal
}
