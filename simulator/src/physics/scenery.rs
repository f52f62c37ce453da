//! What never moves: the ground, the goals and the walls.

use std::sync::LazyLock;

use nalgebra::vector;
use rabona_kinematics::Part;

use super::collide::{Collider, Touch};
use super::contact::Surface;
use super::figure::Figure;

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

/// Reports every point where a figure touches the scenery.
#[inline]
pub fn touches(figure: &Figure, mut report: impl FnMut(Part, &Touch, &'static Surface)) {
    let blueprint = figure.blueprint;
    let (ground, frame) = match blueprint.rows.is_empty() {
        true => (&Surface::BALL_GROUND, &Surface::BALL_FRAME),
        false => (&Surface::ROBOT_GROUND, &Surface::ROBOT_FRAME),
    };
    for hull in &blueprint.hulls {
        if figure.body(hull.part).position.z <= hull.reach {
            figure
                .collider(hull)
                .touch_ground()
                .iter()
                .for_each(|touch| report(hull.part, touch, ground));
        }
    }
    let outermost = figure.position().abs().add_scalar(blueprint.reach);
    if outermost.x < 15.0 && outermost.y < 24.5 {
        return;
    }
    let is_near = |slab: &&Collider| {
        ((figure.position() - slab.centre).abs() - slab.extent()).max() <= blueprint.reach
    };
    for slab in FRAMES.iter().filter(is_near) {
        for hull in &blueprint.hulls {
            figure
                .collider(hull)
                .touch(slab)
                .iter()
                .for_each(|touch| report(hull.part, touch, frame));
        }
    }
}
