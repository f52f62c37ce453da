//! The two goals: frames of cylinders, with solid boxes for nets.

use nalgebra::{Matrix3, Vector3};
use rabona_kinematics::Shape;

use super::narrow_phase::{collide, collide_with_cylinder};
use super::shapes::{Collider, Manifold};

/// The place and size of both goals, in metres, between the centres of their bars.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Goals {
    /// From the centre spot to the goal line.
    pub line_x: f64,
    /// Along the goal line.
    pub width: f64,
    /// From the ground to the crossbar.
    pub height: f64,
    /// Behind the goal line.
    pub depth: f64,
    /// Of every bar. The nets are twice as thick.
    pub post_radius: f64,
}

/// A bar or a net.
#[derive(Clone, Copy, Debug)]
pub(super) struct GoalPart(pub Collider);

impl GoalPart {
    pub fn collide(&self, collider: &Collider, points: &mut Manifold) {
        match self.0.shape {
            Shape::Capsule { .. } => collide_with_cylinder(collider, &self.0, points),
            _ => collide(collider, &self.0, points),
        }
    }
}

pub(super) const GOAL_PARTS: usize = 15;

impl Goals {
    /// Those of the league's pitch, which the server calls `fifa7vs7`.
    pub const SEVEN_A_SIDE: Self =
        Self { line_x: 27.5, width: 3.66, height: 1.83, depth: 1.0, post_radius: 0.05 };

    /// The parts of the goal that may be within `reach` of `position`, if one is.
    #[inline]
    pub(super) fn near(
        &self,
        position: Vector3<f64>,
        reach: f64,
    ) -> Option<[GoalPart; GOAL_PARTS]> {
        let reach = reach + self.post_radius;
        let is_near =
            position.x.abs() > self.line_x - reach && position.y.abs() < self.width / 2.0 + reach;
        is_near.then(|| self.parts(position.x.signum()))
    }

    fn parts(&self, sign: f64) -> [GoalPart; GOAL_PARTS] {
        let half = Vector3::new(self.depth, self.width, self.height) / 2.0;
        let middle = Vector3::new(sign * self.line_x + sign * half.x, 0.0, half.z);
        // Each part lies in the middle of an edge or a face of the goal's box. x = 1 is its back.
        let place =
            |[x, y, z]: [f64; 3]| middle + Vector3::new(sign * x, y, z).component_mul(&half);
        let bar = |axis: usize, at: [f64; 3]| {
            let axes =
                Matrix3::from_columns(&[1, 2, 0].map(|turn| Vector3::ith((axis + turn) % 3, 1.0)));
            let shape = Shape::Capsule { radius: self.post_radius, half_length: half[axis] };
            GoalPart(Collider { shape, centre: place(at), axes })
        };
        let net = |across: usize, at: [f64; 3]| {
            let mut half = half;
            half[across] = self.post_radius;
            GoalPart(Collider {
                shape: Shape::Cuboid(half),
                centre: place(at),
                axes: Matrix3::identity(),
            })
        };
        [
            bar(2, [-1.0, -1.0, 0.0]),
            bar(2, [-1.0, 1.0, 0.0]),
            bar(2, [1.0, -1.0, 0.0]),
            bar(2, [1.0, 1.0, 0.0]),
            bar(1, [-1.0, 0.0, 1.0]),
            bar(1, [1.0, 0.0, 1.0]),
            bar(1, [1.0, 0.0, -1.0]),
            bar(0, [0.0, -1.0, 1.0]),
            bar(0, [0.0, 1.0, 1.0]),
            bar(0, [0.0, -1.0, -1.0]),
            bar(0, [0.0, 1.0, -1.0]),
            net(2, [0.0, 0.0, 1.0]),
            net(0, [1.0, 0.0, 0.0]),
            net(1, [0.0, -1.0, 0.0]),
            net(1, [0.0, 1.0, 0.0]),
        ]
    }
}
