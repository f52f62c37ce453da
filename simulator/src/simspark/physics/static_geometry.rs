//! What never moves: the ground, and the boxes of the goals and walls.

use std::sync::LazyLock;

use fearless_simd::Level;
use nalgebra::vector;
use rabona_kinematics::Part;

use super::collider::{Collider, ContactPatch};
use super::contact::Surface;
use super::multibody::Multibody;
use super::narrow_phase::{collide, collide_with_ground};

/// Two goals of four boxes each, and four walls.
static OBSTACLES: LazyLock<Vec<Collider>> = LazyLock::new(|| {
    let half = |sign: f64| {
        [
            Collider::aligned_box(vector![15.3 * sign, 1.07, 0.4], vector![0.6, 0.04, 0.8]),
            Collider::aligned_box(vector![15.3 * sign, -1.07, 0.4], vector![0.6, 0.04, 0.8]),
            Collider::aligned_box(vector![15.58 * sign, 0.0, 0.4], vector![0.04, 2.1, 0.8]),
            Collider::aligned_box(vector![15.3 * sign, 0.0, 0.82], vector![0.6, 2.18, 0.04]),
            Collider::aligned_box(vector![24.99 * sign, 0.0, 0.0], vector![1.0, 50.0, 1.0]),
            Collider::aligned_box(vector![0.0, 25.0 * sign, 0.0], vector![50.0, 1.0, 1.0]),
        ]
    };
    [half(1.0), half(-1.0)].concat()
});

/// Reports every patch where a part of a multibody touches the static geometry.
pub fn contacts(
    level: Level,
    multibody: &Multibody,
    mut report: impl FnMut(Part, &ContactPatch, &'static Surface),
) {
    let model = multibody.model;
    let (ground_surface, obstacle_surface) = match multibody.is_ball() {
        true => (&Surface::BALL_GROUND, &Surface::BALL_OBSTACLE),
        false => (&Surface::ROBOT_GROUND, &Surface::ROBOT_OBSTACLE),
    };
    for geom in multibody.geoms_near_ground(level) {
        let patch = collide_with_ground(&multibody.collider(geom));
        if !patch.is_empty() {
            report(geom.part, &patch, ground_surface);
        }
    }
    let outermost = multibody.position().abs().add_scalar(model.bounding_radius);
    if outermost.x < 15.0 && outermost.y < 24.5 {
        return;
    }
    for obstacle in OBSTACLES.iter() {
        let (centre, extent) = (obstacle.centre, obstacle.extent());
        let is_near = |part: Part, radius: f64| {
            ((multibody.centre(part) - centre).abs() - extent).max() <= radius
        };
        if !is_near(Part::Torso, model.bounding_radius) {
            continue;
        }
        for geom in model.geoms.iter().filter(|geom| is_near(geom.part, geom.bounding_radius)) {
            if let Some(patch) = ContactPatch::of(&collide(&multibody.collider(geom), obstacle)) {
                report(geom.part, &patch, obstacle_surface);
            }
        }
    }
}
