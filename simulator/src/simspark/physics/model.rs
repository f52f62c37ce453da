//! A multibody's constants, laid out so that one SIMD operation works on four limbs.
//!
//! | row | lane 0   | lane 1    | lane 2    | lane 3   |
//! |-----|----------|-----------|-----------|----------|
//! | 0–3 | left leg | right leg | right arm | left arm |
//! | 4–5 | left leg | right leg | head      |          |
//! | 6   | left toe | right toe |           |          |
//!
//! A part's parent is the one above it, or the torso for row 0 and the neck. Unused slots hold
//! massless parts, which change nothing.

use std::sync::LazyLock;

use fearless_simd::prelude::*;
use fearless_simd::{f64x4, mask64x4};
use nalgebra::Vector3;

use rabona_kinematics::{Joint, Joints, Part, RobotType, Shape, Solid};
use rabona_protocol::Pitch;

use crate::algebra::{LANES, Quad, Scalar, V3, aggregate};

pub const MAX_ROWS: usize = 7;
pub const NECK_ROW: usize = 4;
pub const NECK_LANE: usize = 2;

/// A robot with toes has 15 parts that collide.
pub const MAX_GEOMS: usize = 15;

/// Where the server builds a torso, in body axes.
const SPAWN_POINT: Vector3<f64> = Vector3::new(-1.0, 0.0, 1.5);

/// The server rounds each part's position to six significant digits. The shift is only microns,
/// but a walk amplifies it within seconds.
fn six_digits(value: f64) -> f64 {
    format!("{value:.5e}").parse().expect("a printed number parses")
}

/// Rounds as the server does, which passes every value to ODE as an `f32`.
pub fn as_f32(value: f64) -> f64 {
    f64::from(value as f32)
}

/// The lane in which [`NECK_ROW`] hangs on the torso.
#[inline(always)]
pub fn neck_mask<S: Simd>(simd: S) -> mask64x4<S> {
    mask64x4::from_bitmask(simd, 1 << NECK_LANE)
}

/// The row and lane of a joint, and of the part that it turns.
#[inline(always)]
pub fn place(joint: Joint) -> (usize, usize) {
    // In the order of `Joint::NAO`.
    #[rustfmt::skip]
    const PLACES: [(u8, u8); Joint::NAO.len()] = [
        (4, 2), (5, 2),
        (0, 3), (1, 3), (2, 3), (3, 3),
        (0, 2), (1, 2), (2, 2), (3, 2),
        (0, 0), (1, 0), (2, 0), (3, 0), (4, 0), (5, 0), (6, 0),
        (0, 1), (1, 1), (2, 1), (3, 1), (4, 1), (5, 1), (6, 1),
    ];
    let (row, lane) = PLACES[joint as usize];
    // The remainder spares the callers a bounds check.
    (row.into(), usize::from(lane) % LANES)
}

aggregate!(
    /// Mass, principal moments of inertia, and drag. Drag is force per speed, and torque per angular speed.
    MassProperties { mass, linear_drag, angular_drag; moments: V3 }
);

aggregate!(
    /// A hinge. `anchor` is from the part's centre, and `parent_anchor` from its parent's.
    Hinge { low_stop, high_stop; anchor: V3, parent_anchor: V3, axis: V3 }
);

aggregate!(
    /// Every shape is a box with these half extents, grown by `radius`.
    RoundedBox { radius; half: V3 }
);

impl RoundedBox<f64> {
    /// For a part that does not collide.
    const NONE: Self = Self { radius: f64::NEG_INFINITY, half: V3 { x: 0.0, y: 0.0, z: 0.0 } };

    fn new(solid: &Solid) -> Self {
        let (radius, half) = match solid.shape {
            _ if !solid.collides => return Self::NONE,
            Shape::Cuboid(half) => (0.0, half),
            Shape::Sphere(radius) => (radius, Vector3::zeros()),
            Shape::Capsule { radius, half_length } => (radius, Vector3::z() * half_length),
        };
        Self { radius, half: half.into() }
    }
}

impl MassProperties<f64> {
    fn new(solid: &Solid, angular_drag: f64) -> Self {
        Self {
            mass: as_f32(solid.mass),
            linear_drag: 0.01,
            angular_drag,
            moments: solid.inertia().into(),
        }
    }
}

/// Four parts with their hinges.
#[derive(Clone, Debug, Default)]
pub struct Row {
    pub mass_properties: MassProperties<Quad>,
    pub hinge: Hinge<Quad>,
    pub shape: RoundedBox<Quad>,
}

/// A part's collision shape.
#[derive(Clone, Copy, Debug)]
pub struct Geom {
    pub part: Part,
    pub shape: Shape,
    /// [`Shape::reach`]
    pub bounding_radius: f64,
}

/// The constants of a robot type, or of the ball, which is a torso without limbs.
#[derive(Debug)]
pub struct MultibodyModel {
    pub root: MassProperties<f64>,
    pub rows: Vec<Row>,
    /// The root's comes first.
    pub geoms: Vec<Geom>,
    /// By row and lane, the index of that part's geom, if it has one.
    pub geom_indices: [[u8; LANES]; MAX_ROWS],

    /// Each joint with its motor's top speed, in rad/s.
    pub joints: Vec<(Joint, f64)>,
    /// No geom reaches farther from the root's centre.
    pub bounding_radius: f64,
}

impl MultibodyModel {
    pub fn robot(robot_type: RobotType) -> &'static Self {
        static ROBOTS: LazyLock<[MultibodyModel; 5]> =
            LazyLock::new(|| RobotType::NAO.map(MultibodyModel::new));
        &ROBOTS[robot_type.index()]
    }

    pub fn ball() -> &'static Self {
        static BALL: LazyLock<MultibodyModel> = LazyLock::new(|| {
            let bounding_radius = Pitch::LEAGUE.ball_radius;
            let solid = Solid::centred(0.026, Shape::Sphere(bounding_radius), true);
            let geoms = vec![Geom { part: Part::Torso, shape: solid.shape, bounding_radius }];
            MultibodyModel {
                root: MassProperties::new(&solid, 0.00005),
                rows: Vec::new(),
                geoms,
                geom_indices: Default::default(),

                joints: Vec::new(),
                bounding_radius,
            }
        });
        &BALL
    }

    fn new(robot_type: RobotType) -> Self {
        const ANGULAR_DRAG: f64 = 0.01;
        let model = robot_type.model();
        let mut empty = Row::default();
        for lane in 0..LANES {
            empty.shape.set_lane(lane, &RoundedBox::NONE);
            empty.hinge.axis.set_lane(lane, &Vector3::z().into());
            (empty.hinge.low_stop[lane], empty.hinge.high_stop[lane]) = (f64::MIN, f64::MAX);
        }
        let mut rows = Vec::new();
        let mut centres = Joints::<Vector3<f64>>::default();
        for (joint, link) in model.links() {
            let parent = match link.parent {
                Part::Torso => SPAWN_POINT,
                Part::After(parent) => centres[parent],
            };
            centres[joint] = (parent + link.offset).map(six_digits);
            let (parent, centre) = (parent.map(as_f32), centres[joint].map(as_f32));
            let anchor = (centre + link.anchor.map(as_f32)).map(as_f32);
            let (row, lane) = place(joint);
            rows.resize(rows.len().max(row + 1), empty.clone());
            rows[row]
                .mass_properties
                .set_lane(lane, &MassProperties::new(&link.solid, ANGULAR_DRAG));
            rows[row].shape.set_lane(lane, &RoundedBox::new(&link.solid));
            let hinge = Hinge {
                low_stop: *link.limits.start(),
                high_stop: *link.limits.end(),
                anchor: (anchor - centre).into(),
                parent_anchor: (anchor - parent).into(),
                axis: link.axis.into_inner().into(),
            };
            rows[row].hinge.set_lane(lane, &hinge);
        }
        let geoms = model.parts().filter(|(_, solid)| solid.collides);
        let geoms = geoms.map(|(part, solid)| Geom {
            part,
            shape: solid.shape,
            bounding_radius: solid.shape.reach(),
        });
        let geoms: Vec<_> = geoms.collect();
        let mut geom_indices = [[0; LANES]; MAX_ROWS];
        for (index, geom) in (0..).zip(&geoms) {
            if let Part::After(joint) = geom.part {
                let (row, lane) = place(joint);
                geom_indices[row][lane] = index;
            }
        }
        Self {
            joints: model.links().map(|(joint, link)| (joint, link.max_speed)).collect(),
            geom_indices,
            root: MassProperties::new(model.torso(), ANGULAR_DRAG),
            rows,
            geoms,
            bounding_radius: 0.52,
        }
    }
}
