//! What never moves: the ground, the goals and the walls.

use std::sync::LazyLock;

use nalgebra::vector;
use rabona_kinematics::Part;

use super::collider::{Collider, ContactPoint};
use super::contact::Surface;
use super::multibody::Multibody;
use super::narrow_phase::{collide, collide_with_ground};

/// Two goals of four slabs each, and four walls.
static FRAMES: LazyLock<Vec<Collider>> = LazyLock::new(|| {
    let half = |sign: f64| {
        [
            Collider::block(vector![15.3 * sign, 1.07, 0.4], vector![0.6, 0.04, 0.8]),
            Collider::block(vector![15.3 * sign, -1.07, 0.4], vector![0.6, 0.04, 0.8]),
            Collider::block(vector![15.58 * sign, 0.0, 0.4], vector![0.04, 2.1, 0.8]),
            Collider::block(vector![15.3 * sign, 0.0, 0.82], vector![0.6, 2.18, 0.04]),
            Collider::block(vector![24.99 * sign, 0.0, 0.0], vector![1.0, 50.0, 1.0]),
            Collider::block(vector![0.0, 25.0 * sign, 0.0], vector![50.0, 1.0, 1.0]),
        ]
    };
    [half(1.0), half(-1.0)].concat()
});

/// Reports every point where a multibody touches the static_geometry.
#[inline]
pub fn touches(
    multibody: &Multibody,
    mut report: impl FnMut(Part, &ContactPoint, &'static Surface),
) {
    let model = multibody.model;
    let (ground, frame) = match model.rows.is_empty() {
        true => (&Surface::BALL_GROUND, &Surface::BALL_FRAME),
        false => (&Surface::ROBOT_GROUND, &Surface::ROBOT_FRAME),
    };
    for geom in &model.geoms {
        if multibody.body(geom.part).position.z <= geom.bounding_radius {
            collide_with_ground(&multibody.collider(geom))
                .iter()
                .for_each(|touch| report(geom.part, touch, ground));
        }
    }
    let outermost = multibody.position().abs().add_scalar(model.bounding_radius);
    if outermost.x < 15.0 && outermost.y < 24.5 {
        return;
    }
    let is_near = |slab: &&Collider| {
        ((multibody.position() - slab.centre).abs() - slab.extent()).max() <= model.bounding_radius
    };
    for slab in FRAMES.iter().filter(is_near) {
        for geom in &model.geoms {
            collide(&multibody.collider(geom), slab)
                .iter()
                .for_each(|touch| report(geom.part, touch, frame));
        }
    }
}
