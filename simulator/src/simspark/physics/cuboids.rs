//! Box-box collision by the separating axis test, with the contact points that ODE chooses.

use std::f64::consts::FRAC_PI_2;

use nalgebra::Vector3;
use rabona_kinematics::nao::self_collision::{OrientedBox, overlap_along};
use rabona_kinematics::wrap_angle;

use super::collider::{Collider, ContactPoint, Manifold};
use crate::polygon::{Polygon, clip};

/// An edge-edge axis is only chosen if its overlap is smaller than every face's by this factor.
const FACE_PREFERENCE: f64 = 1.05;

type Pair<'a> = [&'a Collider; 2];
type Halves = [Vector3<f64>; 2];

#[derive(Clone, Copy)]
enum Feature {
    /// Of which box, and across which of its axes.
    Face(usize, usize),
    /// Along which axis of each box.
    Edges([usize; 2]),
}

/// The candidate axes. Those of edges are cross products, and shorter than a unit.
fn axes(pair: Pair<'_>) -> impl Iterator<Item = (Feature, Vector3<f64>)> {
    let axis = move |owner: usize, index: usize| pair[owner].axes.column(index).into_owned();
    let faces = (0..6).map(move |n| (Feature::Face(n / 3, n % 3), axis(n / 3, n % 3)));
    faces.chain(
        (0..9)
            .map(move |n| (Feature::Edges([n / 3, n % 3]), axis(0, n / 3).cross(&axis(1, n % 3)))),
    )
}

pub fn collide(pair: Pair<'_>, halves: Halves) -> Manifold {
    let (mut least, mut feature, mut normal) = (f64::INFINITY, Feature::Face(0, 0), Vector3::z());
    let boxes =
        [0, 1].map(|n| OrientedBox { centre: pair[n].centre, axes: pair[n].axes, half: halves[n] });
    for (candidate, axis) in axes(pair) {
        let Some(axis) = axis.try_normalize(1e-9) else { continue };
        let depth = overlap_along(boxes.each_ref(), &axis);
        if depth < 0.0 {
            return Manifold::new();
        }
        if depth * if matches!(candidate, Feature::Edges(_)) { FACE_PREFERENCE } else { 1.0 }
            < least
        {
            (least, feature, normal) =
                (depth, candidate, axis * (pair[0].centre - pair[1].centre).dot(&axis).signum());
        }
    }
    match feature {
        Feature::Edges(along) => [ContactPoint {
            point: edge_crossing(pair, &halves, along, normal),
            normal,
            depth: least,
        }]
        .into_iter()
        .collect(),
        Feature::Face(owner, across) => face_contacts(pair, &halves, owner, across, normal),
    }
}

/// Halfway between the nearest points of the two edges that face each other.
fn edge_crossing(
    pair: Pair<'_>,
    halves: &Halves,
    along: [usize; 2],
    normal: Vector3<f64>,
) -> Vector3<f64> {
    let corner = |owner: usize, towards: Vector3<f64>| {
        let Collider { centre, axes, .. } = pair[owner];
        centre + axes * axes.tr_mul(&towards).map(f64::signum).component_mul(&halves[owner])
    };
    let (first, second) = (corner(0, -normal), corner(1, normal));
    let (u, v) = (pair[0].axes.column(along[0]), pair[1].axes.column(along[1]));
    let (cosine, on_u, on_v) = (u.dot(&v), u.dot(&(second - first)), v.dot(&(second - first)));
    let sine_squared = 1.0 - cosine * cosine;
    let scale = if sine_squared > 1e-4 { 1.0 / sine_squared } else { 0.0 };
    (first + u * ((on_u - cosine * on_v) * scale) + second + v * ((cosine * on_u - on_v) * scale))
        / 2.0
}

/// The other box's nearest face, clipped to the outline of `owner`'s face.
fn face_contacts(
    pair: Pair<'_>,
    halves: &Halves,
    owner: usize,
    across: usize,
    normal: Vector3<f64>,
) -> Manifold {
    let (reference, incident) = (pair[owner], pair[1 - owner]);
    let outwards = if owner == 0 { -normal } else { normal };
    let facing = incident.axes.tr_mul(&outwards);
    let edge = |axis: usize| incident.axes.column(axis % 3) * halves[1 - owner][axis % 3];
    let nearest = facing.iamax();
    let face = incident.centre - reference.centre - edge(nearest) * facing[nearest].signum();
    let (a, b) = (edge(nearest + 1), edge(nearest + 2));
    let mut polygon: Polygon =
        [face + a + b, face + a - b, face - a - b, face - a + b].into_iter().collect();
    let sides = [(across + 1) % 3, (across + 2) % 3];
    for axis in sides {
        for sign in [1.0, -1.0] {
            polygon = clip(&polygon, reference.axes.column(axis) * sign, halves[owner][axis]);
        }
    }
    let depth = |point: &Vector3<f64>| halves[owner][across] - outwards.dot(point);
    polygon.retain(|point| depth(point) >= 0.0);
    if polygon.len() > 4 {
        polygon.sort_by(|a, b| depth(b).total_cmp(&depth(a)));
        polygon = spread(polygon, sides.map(|axis| reference.axes.column(axis).into_owned()));
    }
    polygon
        .iter()
        .map(|point| ContactPoint { point: reference.centre + point, normal, depth: depth(point) })
        .collect()
}

/// Reduces a polygon to four points as ODE does: the first, and the three nearest to quarter turns
/// from it about the polygon's middle.
fn spread(mut points: Polygon, [u, v]: [Vector3<f64>; 2]) -> Polygon {
    let middle = points.iter().sum::<Vector3<f64>>() / points.len() as f64;
    let angle = |point: &Vector3<f64>| v.dot(&(point - middle)).atan2(u.dot(&(point - middle)));
    let start = angle(&points[0]);
    for chosen in 1..4 {
        let miss = |point: &Vector3<f64>| {
            wrap_angle(angle(point) - start - chosen as f64 * FRAC_PI_2).abs()
        };
        points[chosen..].sort_by(|a, b| miss(a).total_cmp(&miss(b)));
    }
    points.truncate(4);
    points
}
