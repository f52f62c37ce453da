//! A body's constants, laid out so that one SIMD operation works on four limbs.
//!
//! | row | lane 0   | lane 1    | lane 2    | lane 3   |
//! |-----|----------|-----------|-----------|----------|
//! | 0–3 | left leg | right leg | right arm | left arm |
//! | 4–5 | left leg | right leg | head      |          |
//! | 6   | left toe | right toe |           |          |
//!
//! A part's parent is the one above it, or the torso for row 0 and the neck. Empty places hold
//! massless parts, which change nothing.

use std::sync::LazyLock;

use fearless_simd::prelude::*;
use fearless_simd::{f64x4, mask64x4};
use nalgebra::Vector3;
use rabona_kinematics::{BodySide, Joint, Joints, Limb, Part, RobotType, Shape, Solid};
use rabona_protocol::Pitch;

use super::algebra::{LANES, Quad, Scalar, V3, aggregate};

pub const MAX_ROWS: usize = 7;
pub const NECK_ROW: usize = 4;
const NECK_LANE: usize = 2;

/// Where the server builds a torso, in body axes.
const SPAWN_POINT: Vector3<f64> = Vector3::new(-1.0, 0.0, 1.5);

/// The server rounds each part's position to six significant digits. That moves it by microns,
/// which a gait amplifies within seconds.
fn six_digits(value: f64) -> f64 {
    format!("{value:.5e}").parse().expect("a printed number parses")
}

/// Everything that the server hands to ODE has been an `f32`.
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
    let (first_row, lane) = match joint.limb() {
        Limb::Leg(BodySide::Left) => (0, 0),
        Limb::Leg(BodySide::Right) => (0, 1),
        Limb::Arm(BodySide::Right) => (0, 2),
        Limb::Arm(BodySide::Left) => (0, 3),
        Limb::Head => (NECK_ROW, NECK_LANE),
    };
    (first_row + joint.depth(), lane)
}

aggregate!(
    /// What resists a part's motion. Drag is force per speed, and torque per angular speed.
    MassProperties { mass, linear_drag, angular_drag; moments: V3 }
);

aggregate!(
    /// A hinge. `anchor` is from the part's centre, and `parent_anchor` from its parent's.
    Hinge { low_stop, high_stop; anchor: V3, parent_anchor: V3, axis: V3 }
);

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
}

/// A part that touches things.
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
    pub geoms: Vec<Geom>,
    /// No geom reaches farther from the root's centre.
    pub bounding_radius: f64,
}

impl MultibodyModel {
    pub fn robot(robot_type: RobotType) -> &'static Self {
        static ROBOTS: LazyLock<[MultibodyModel; 5]> =
            LazyLock::new(|| RobotType::ALL.map(MultibodyModel::new));
        &ROBOTS[robot_type.index()]
    }

    pub fn ball() -> &'static Self {
        static BALL: LazyLock<MultibodyModel> = LazyLock::new(|| {
            let bounding_radius = Pitch::LEAGUE.ball_radius;
            let solid =
                Solid { mass: 0.026, shape: Shape::Sphere(bounding_radius), collides: true };
            let geoms = vec![Geom { part: Part::Torso, shape: solid.shape, bounding_radius }];
            MultibodyModel {
                root: MassProperties::new(&solid, 0.00005),
                rows: Vec::new(),
                geoms,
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
            empty.hinge.axis.set_lane(lane, &Vector3::z().into());
            (empty.hinge.low_stop[lane], empty.hinge.high_stop[lane]) = (f64::MIN, f64::MAX);
        }
        let mut rows = Vec::new();
        let mut centres = Joints::<Vector3<f64>>::default();
        for (joint, link) in model.links() {
            let parent = joint.parent().map_or(SPAWN_POINT, |parent| centres[parent]);
            centres[joint] = (parent + link.offset).map(six_digits);
            let (parent, centre) = (parent.map(as_f32), centres[joint].map(as_f32));
            let anchor = (centre + link.anchor.map(as_f32)).map(as_f32);
            let (row, lane) = place(joint);
            rows.resize(rows.len().max(row + 1), empty.clone());
            rows[row]
                .mass_properties
                .set_lane(lane, &MassProperties::new(&link.solid, ANGULAR_DRAG));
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
        Self {
            root: MassProperties::new(model.torso(), ANGULAR_DRAG),
            rows,
            geoms: geoms.collect(),
            bounding_radius: 0.52,
        }
    }
}
