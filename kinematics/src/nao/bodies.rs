//! Masses, shapes and hinges of the five types, as in rcssserver3d 0.7.3.

use std::f64::consts::FRAC_1_SQRT_2;

use nalgebra::{Unit, Vector3, vector};

use super::inverse::{ANKLE_HEIGHT, bones};
use crate::joint::{BodySide, Joint, Limb};
use crate::model::{Link, Model, Part, Shape, Sites, Solid};

/// A limb's joints from the torso outwards. A leg's last is the toe, which only type 4 has.
#[inline]
pub fn limb_joints(limb: Limb) -> &'static [Joint] {
    match limb {
        Limb::Head => &Joint::NAO[..2],
        Limb::Arm(BodySide::Left) => &Joint::NAO[2..6],
        Limb::Arm(BodySide::Right) => &Joint::NAO[6..10],
        Limb::Leg(BodySide::Left) => &Joint::NAO[10..17],
        Limb::Leg(BodySide::Right) => &Joint::NAO[17..],
        Limb::Waist => &[],
    }
}

pub(crate) fn model(type_number: usize) -> Model {
    let variant = Variant::of(type_number);
    let links = Joint::NAO.into_iter().filter_map(|joint| {
        let mut link = variant.left_link(joint.on(BodySide::Left))?;
        if joint.side() == Some(BodySide::Right) {
            link = link.mirrored(joint.mirror_sign());
        }
        let inner = limb_joints(joint.limb()).iter().take_while(|&&inner| inner != joint).last();
        link.parent = inner.map_or(Part::Torso, |&inner| Part::After(inner));
        Some((joint, link))
    });
    let leg = limb_joints(Limb::Leg(BodySide::Left));
    let leg: [Link; 6] =
        std::array::from_fn(|depth| variant.left_link(leg[depth]).expect("only toes are optional"));
    let (thigh, shank) = bones(leg.each_ref());
    let sites = Sites {
        camera: Vector3::zeros(),
        sole: -leg[5].offset - vector![0.0, 0.0, ANKLE_HEIGHT],
        left_hip: leg[0].offset,
        leg_length: ANKLE_HEIGHT - thigh.y - shank.y,
    };
    Model::new(cuboid(1.2171, 0.1, 0.1, 0.18), links.collect(), sites)
}

fn cuboid(mass: f64, depth: f64, width: f64, height: f64) -> Solid {
    Solid::centred(mass, Shape::Cuboid(vector![depth, width, height] / 2.0), true)
}

fn joint_sphere(mass: f64) -> Solid {
    Solid::centred(mass, Shape::Sphere(0.01), false)
}

fn link(solid: Solid, offset: Vector3<f64>, axis: Vector3<f64>, degrees: [f64; 2]) -> Link {
    Link {
        parent: Part::Torso,
        solid,
        offset,
        anchor: Vector3::zeros(),
        axis: Unit::new_normalize(axis),
        limits: degrees[0].to_radians()..=degrees[1].to_radians(),
        max_speed: 6.13955,
    }
}

impl Link {
    fn hinged_at(self, anchor: Vector3<f64>) -> Self {
        Self { anchor, ..self }
    }

    fn with_max_speed(self, max_speed: f64) -> Self {
        Self { max_speed, ..self }
    }

    fn mirrored(&self, sign: f64) -> Self {
        let flip = |v: Vector3<f64>| vector![v.x, -v.y, v.z];
        let (a, b) = (self.limits.start() * sign, self.limits.end() * sign);
        Self {
            offset: flip(self.offset),
            anchor: flip(self.anchor),
            // An axis is a pseudovector: a mirror reverses it as well.
            axis: Unit::new_unchecked(-flip(*self.axis) * sign),
            limits: a.min(b)..=a.max(b),
            ..self.clone()
        }
    }
}

/// What differs between the types. Longer limbs only add gaps between the same parts.
struct Variant {
    hip_y: f64,
    thigh_drop: f64,
    ankle_drop: f64,
    elbow_x: f64,
    ankle_pitch_speed: f64,
    ankle_roll_speed: f64,
    toes: bool,
}

impl Variant {
    fn of(type_number: usize) -> Self {
        let standard = Self {
            hip_y: 0.055,
            thigh_drop: 0.04,
            ankle_drop: 0.055,
            elbow_x: 0.07,
            ankle_pitch_speed: 6.1395,
            ankle_roll_speed: 6.1395,
            toes: false,
        };
        match type_number {
            1 => Self { thigh_drop: 0.05832, ankle_drop: 0.07332, elbow_x: 0.10664, ..standard },
            2 => Self { ankle_pitch_speed: 8.80667, ankle_roll_speed: 3.47234, ..standard },
            3 => Self {
                hip_y: 0.0729541,
                thigh_drop: 0.0678684,
                ankle_drop: 0.0828684,
                elbow_x: 0.125737,
                ..standard
            },
            4 => Self { toes: true, ..standard },
            _ => standard,
        }
    }

    /// The link of a joint of the head or the left side.
    #[rustfmt::skip]
    fn left_link(&self, joint: Joint) -> Option<Link> {
        let (roll, pitch, yaw) = (Vector3::x(), -Vector3::y(), Vector3::z());
        let yaw_pitch = vector![0.0, FRAC_1_SQRT_2, -FRAC_1_SQRT_2];
        let neck = Solid::centred(0.05, Shape::Capsule { radius: 0.015, half_length: 0.04 }, true);
        let head = Solid::centred(0.35, Shape::Sphere(0.065), true);
        let (foot, foot_x) = match self.toes {
            true => (cuboid(0.177801, 0.124482, 0.08, 0.02), 0.012241),
            false => (cuboid(0.2, 0.16, 0.08, 0.02), 0.03),
        };
        Some(match joint {
            Joint::HeadYaw => link(neck, vector![0.0, 0.0, 0.09], yaw, [-120.0, 120.0]),
            Joint::HeadPitch => link(head, vector![0.0, 0.0, 0.065], pitch, [-45.0, 45.0])
                .hinged_at(vector![0.0, 0.0, -0.005]),
            Joint::LeftShoulderPitch => link(joint_sphere(0.07), vector![0.0, 0.098, 0.075], pitch, [-120.0, 120.0]),
            Joint::LeftShoulderYaw => link(cuboid(0.15, 0.08, 0.07, 0.06), vector![0.02, 0.01, 0.0], yaw, [-1.0, 95.0])
                .hinged_at(vector![-0.02, -0.01, 0.0]),
            Joint::LeftArmRoll => link(joint_sphere(0.035), vector![self.elbow_x, -0.01, 0.009], roll, [-120.0, 120.0]),
            Joint::LeftElbow => link(cuboid(0.2, 0.11, 0.05, 0.05), vector![0.05, 0.0, 0.0], yaw, [-90.0, 1.0])
                .hinged_at(vector![-0.05, 0.0, 0.0]),
            Joint::LeftHipYawPitch => link(joint_sphere(0.09), vector![-0.01, self.hip_y, -0.115], yaw_pitch, [-90.0, 1.0]),
            Joint::LeftHipRoll => link(joint_sphere(0.125), Vector3::zeros(), roll, [-25.0, 45.0]),
            Joint::LeftHipPitch => link(cuboid(0.275, 0.07, 0.07, 0.14), vector![0.01, 0.0, -self.thigh_drop], pitch, [-25.0, 100.0])
                .hinged_at(vector![-0.01, 0.0, self.thigh_drop]),
            Joint::LeftKnee => link(cuboid(0.225, 0.07, 0.08, 0.11), vector![0.005, 0.0, -0.125], pitch, [-130.0, 1.0])
                .hinged_at(vector![-0.01, 0.0, 0.045]),
            Joint::LeftAnklePitch => link(joint_sphere(0.125), vector![-0.01, 0.0, -self.ankle_drop], pitch, [-45.0, 75.0])
                .with_max_speed(self.ankle_pitch_speed),
            Joint::LeftAnkleRoll => link(foot, vector![foot_x, 0.0, -0.04], roll, [-45.0, 25.0])
                .hinged_at(vector![-0.03, 0.0, 0.035])
                .with_max_speed(self.ankle_roll_speed),
            Joint::LeftToe if self.toes => link(cuboid(0.0221986, 0.0355177, 0.08, 0.01), vector![0.08, 0.0, -0.005], pitch, [-1.0, 70.0])
                .hinged_at(vector![-0.017759, 0.0, -0.005]),
            _ => return None,
        })
    }
}
