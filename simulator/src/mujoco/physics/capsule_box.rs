//! Where a capsule touches a box: at the sphere that is nearest to the box, and, if the capsule lies
//! along a face or an edge, also at the last sphere that is still above that.

use nalgebra::Vector3;

use super::shapes::{Collider, ContactPoint, Manifold, Segment, Sphere, TINY};

/// The part of the box that is nearest to the capsule's core.
#[derive(Clone, Copy)]
enum Feature {
    Interior,
    /// Across this axis.
    Face(usize),
    /// Along this axis.
    Edge(usize),
    Corner,
}

/// In the box's frame.
struct Nearest {
    feature: Feature,
    on_box: Vector3<f64>,
    on_core: f64,
}

pub fn collide(
    core: Segment,
    radius: f64,
    cuboid: &Collider,
    half: Vector3<f64>,
    points: &mut Manifold,
) {
    let local = Segment {
        centre: cuboid.axes.tr_mul(&(core.centre - cuboid.centre)),
        half: cuboid.axes.tr_mul(&core.half),
    };
    if (local.centre.abs() - local.half.abs() - half).max() >= radius {
        return;
    }
    let Some(nearest) = nearest(&local, half, radius) else { return };
    for (feature, along) in
        (0..).zip([nearest.on_core].into_iter().chain(second_sphere(&local, half, &nearest)))
    {
        let point = Sphere { centre: core.at(along), radius }.collide_with_box(cuboid, half);
        points.extend(point.map(|point| ContactPoint { feature, ..point }));
    }
}

/// The nearest points, if they are within `radius`.
fn nearest(core: &Segment, half: Vector3<f64>, radius: f64) -> Option<Nearest> {
    let (mut best, mut least) = (None, radius * radius);
    let mut consider = |candidate: Nearest| {
        let distance = (core.at(candidate.on_core) - candidate.on_box).norm_squared();
        if distance < least - TINY {
            (best, least) = (Some(candidate), distance);
        }
    };
    for on_core in [-1.0, 1.0] {
        let end = core.at(on_core);
        let mut outside = (0..3).filter(|&axis| end[axis].abs() > half[axis]);
        if let (face, None) = (outside.next(), outside.next()) {
            let feature = face.map_or(Feature::Interior, Feature::Face);
            consider(Nearest { feature, on_box: end.inf(&half).sup(&-half), on_core });
        }
    }
    for axis in 0..3 {
        let sides = [(axis + 1) % 3, (axis + 2) % 3];
        for signs in [[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]] {
            let mut edge =
                Segment { centre: Vector3::zeros(), half: Vector3::ith(axis, half[axis]) };
            (0..2).for_each(|n| edge.centre[sides[n]] = signs[n] * half[sides[n]]);
            let gap =
                |side: usize| (core.centre[side] - edge.centre[side]).abs() - core.half[side].abs();
            if gap(sides[0]).max(gap(sides[1])) < radius
                && let Some([on_edge, on_core]) = edge.nearest_points(core)
            {
                let feature =
                    if on_edge.abs() < 1.0 { Feature::Edge(axis) } else { Feature::Corner };
                consider(Nearest { feature, on_box: edge.at(on_edge), on_core });
            }
        }
    }
    best
}

/// Where along the core the second sphere is, unless the capsule points away from the box.
fn second_sphere(core: &Segment, half: Vector3<f64>, nearest: &Nearest) -> Option<f64> {
    let others = |axis: usize| [(axis + 1) % 3, (axis + 2) % 3];
    // Along each axis, the direction on the core that leads from the nearest point across the box.
    let inwards =
        core.half.zip_map(
            &nearest.on_box,
            |core, on_box| if (core > 0.0) == (on_box > 0.0) { -1.0 } else { 1.0 },
        );
    let (direction, bounded_axes) = match nearest.feature {
        Feature::Interior => return None,
        Feature::Face(axis) => (-nearest.on_core, others(axis)),
        Feature::Edge(axis) => {
            let [a, b] = others(axis);
            if inwards[a] == inwards[b] {
                return None;
            }
            let across = if core.half[a].abs() > core.half[b].abs() { a } else { b };
            (inwards[across], [axis, across])
        }
        Feature::Corner => {
            let odd = (0..3).find(|&axis| inwards[axis] * inwards.sum() < 0.0)?;
            let lies_along_edge = 2.0 * core.half[odd].powi(2) > core.half.norm_squared();
            if lies_along_edge { (inwards[odd], [odd; 2]) } else { (-inwards[odd], others(odd)) }
        }
    };
    let room = |axis: usize| {
        let speed = direction * core.half[axis];
        (half[axis] - speed.signum() * nearest.on_box[axis]) / speed.abs()
    };
    let travel =
        bounded_axes.map(room).into_iter().fold(1.0 - direction * nearest.on_core, f64::min);
    Some(nearest.on_core + direction * travel)
}
