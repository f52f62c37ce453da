//! Masses, shapes and hinges of the five robot types, as in rcssserver3d 0.7.3.

use std::f64::consts::FRAC_1_SQRT_2;
use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::sync::LazyLock;

use nalgebra::{Unit, UnitVector3, Vector3, vector};

use crate::joint::{BodySide, Joint, Joints, Limb};

/// One of the league's five bodies.
///
/// 0 is the standard Nao, 1 has longer limbs, 2 faster ankle pitch and slower ankle roll,
/// 3 still longer limbs and wider hips, and 4 toes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct RobotType(u8);

/// A robot type that the league does not have.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("robot type {0:?} does not exist; the types are 0 to 4")]
pub struct UnknownRobotType(String);

impl RobotType {
    /// Every type, by number.
    pub const ALL: [Self; 5] = [Self(0), Self(1), Self(2), Self(3), Self(4)];

    /// The type's number.
    pub fn index(self) -> usize {
        self.0.into()
    }

    /// The type's body.
    pub fn model(self) -> &'static Model {
        static MODELS: LazyLock<[Model; 5]> = LazyLock::new(|| RobotType::ALL.map(Model::new));
        &MODELS[self.index()]
    }
}

impl FromStr for RobotType {
    type Err = UnknownRobotType;
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let known = text.parse().ok().and_then(|index: usize| Self::ALL.get(index));
        known.copied().ok_or_else(|| UnknownRobotType(text.to_owned()))
    }
}

impl fmt::Display for RobotType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A rigid part of the robot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// The root of every limb.
    Torso,
    /// The part that this joint turns.
    After(Joint),
}

impl Part {
    /// The head, which holds the camera.
    pub const HEAD: Self = Self::After(Joint::HeadPitch);

    /// A foot, without its toe.
    pub fn foot(side: BodySide) -> Self {
        Self::After(Joint::LeftAnkleRoll.on(side))
    }
}

/// A shape about its centre.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    /// A box with these half extents.
    Cuboid(Vector3<f64>),
    /// A sphere with this radius.
    Sphere(f64),
    /// A cylinder along z with round ends.
    Capsule {
        /// Of the cylinder and its ends.
        radius: f64,
        /// Half the cylinder's length.
        half_length: f64,
    },
}

impl Shape {
    /// The radius of the bounding sphere.
    pub fn reach(&self) -> f64 {
        match *self {
            Self::Cuboid(half) => half.norm(),
            Self::Sphere(radius) => radius,
            Self::Capsule { radius, half_length } => radius + half_length,
        }
    }
}

/// A uniform solid.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Solid {
    /// In kilograms.
    pub mass: f64,
    /// About the centre of mass.
    pub shape: Shape,
    /// Whether it touches other things. The small spheres inside joints only carry mass.
    pub collides: bool,
}

impl Solid {
    fn cuboid(mass: f64, depth: f64, width: f64, height: f64) -> Self {
        Self { mass, shape: Shape::Cuboid(vector![depth, width, height] / 2.0), collides: true }
    }

    fn joint_sphere(mass: f64) -> Self {
        Self { mass, shape: Shape::Sphere(0.01), collides: false }
    }

    /// The principal moments of inertia, in kg m².
    pub fn inertia(&self) -> Vector3<f64> {
        let per_kilogram = match self.shape {
            Shape::Cuboid(half) => half.map(|extent| half.norm_squared() - extent * extent) / 3.0,
            Shape::Sphere(radius) => Vector3::repeat(0.4 * radius * radius),
            Shape::Capsule { radius: r, half_length: h } => {
                let cylinder = h / (h + 2.0 / 3.0 * r);
                let ends = 1.0 - cylinder;
                let across = cylinder * (r * r / 4.0 + h * h / 3.0)
                    + ends * (0.4 * r * r + 0.75 * r * h + h * h);
                vector![across, across, (0.5 * cylinder + 0.4 * ends) * r * r]
            }
        };
        per_kilogram * self.mass
    }
}

/// A hinge and the part that it turns.
#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    /// The part.
    pub solid: Solid,
    /// From the parent's centre to the part's, at angle zero.
    pub offset: Vector3<f64>,
    /// From the part's centre to the hinge.
    pub anchor: Vector3<f64>,
    /// Positive angles turn the part right-handedly about it.
    pub axis: UnitVector3<f64>,
    /// The angles of the two stops.
    pub limits: RangeInclusive<f64>,
    /// The motor's top speed, in rad/s.
    pub max_speed: f64,
}

impl Link {
    fn new(solid: Solid, offset: Vector3<f64>, axis: Vector3<f64>, degrees: [f64; 2]) -> Self {
        Self {
            solid,
            offset,
            anchor: Vector3::zeros(),
            axis: Unit::new_normalize(axis),
            limits: degrees[0].to_radians()..=degrees[1].to_radians(),
            max_speed: 6.13955,
        }
    }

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

    /// From the parent's centre to the hinge.
    pub fn anchor_in_parent(&self) -> Vector3<f64> {
        self.offset + self.anchor
    }

    /// The angle nearest to `angle` that is at least `margin` away from both stops.
    pub fn clamp(&self, angle: f64, margin: f64) -> f64 {
        angle.clamp(self.limits.start() + margin, self.limits.end() - margin)
    }
}

/// The body of one robot type.
#[derive(Debug)]
pub struct Model {
    torso: Solid,
    links: Joints<Option<Link>>,
}

impl Model {
    fn new(robot_type: RobotType) -> Self {
        let variant = Variant::of(robot_type);
        let links = Joints::from_fn(|joint| {
            let left = variant.left_link(joint.on(BodySide::Left))?;
            Some(match joint.limb() {
                Limb::Arm(BodySide::Right) | Limb::Leg(BodySide::Right) => {
                    left.mirrored(joint.mirror_sign())
                }
                _ => left,
            })
        });
        Self { torso: Solid::cuboid(1.2171, 0.1, 0.1, 0.18), links }
    }

    /// The link behind `joint`, if this type has that joint.
    pub fn link(&self, joint: Joint) -> Option<&Link> {
        self.links[joint].as_ref()
    }

    /// Every joint of this type, each after its parent.
    pub fn links(&self) -> impl Iterator<Item = (Joint, &Link)> {
        self.links.iter().filter_map(|(joint, link)| Some((joint, link.as_ref()?)))
    }

    /// The torso's mass and shape.
    pub fn torso(&self) -> &Solid {
        &self.torso
    }

    /// Every part of this type, the torso first.
    pub fn parts(&self) -> impl Iterator<Item = (Part, &Solid)> {
        let limbs = self.links().map(|(joint, link)| (Part::After(joint), &link.solid));
        [(Part::Torso, &self.torso)].into_iter().chain(limbs)
    }

    /// The total mass, in kilograms.
    pub fn mass(&self) -> f64 {
        self.parts().map(|(_, solid)| solid.mass).sum()
    }

    /// A leg's six links from hip to foot, which every type has.
    pub(crate) fn leg(&self, side: BodySide) -> [&Link; 6] {
        let joints = Limb::Leg(side).joints();
        std::array::from_fn(|depth| self.link(joints[depth]).expect("only toes are optional"))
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
    fn of(robot_type: RobotType) -> Self {
        let standard = Self {
            hip_y: 0.055,
            thigh_drop: 0.04,
            ankle_drop: 0.055,
            elbow_x: 0.07,
            ankle_pitch_speed: 6.1395,
            ankle_roll_speed: 6.1395,
            toes: false,
        };
        match robot_type.index() {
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
        let neck = Solid { mass: 0.05, shape: Shape::Capsule { radius: 0.015, half_length: 0.04 }, collides: true };
        let head = Solid { mass: 0.35, shape: Shape::Sphere(0.065), collides: true };
        let (foot, foot_x) = match self.toes {
            true => (Solid::cuboid(0.177801, 0.124482, 0.08, 0.02), 0.012241),
            false => (Solid::cuboid(0.2, 0.16, 0.08, 0.02), 0.03),
        };
        Some(match joint {
            Joint::HeadYaw => Link::new(neck, vector![0.0, 0.0, 0.09], yaw, [-120.0, 120.0]),
            Joint::HeadPitch => Link::new(head, vector![0.0, 0.0, 0.065], pitch, [-45.0, 45.0])
                .hinged_at(vector![0.0, 0.0, -0.005]),
            Joint::LeftShoulderPitch => Link::new(Solid::joint_sphere(0.07), vector![0.0, 0.098, 0.075], pitch, [-120.0, 120.0]),
            Joint::LeftShoulderYaw => Link::new(Solid::cuboid(0.15, 0.08, 0.07, 0.06), vector![0.02, 0.01, 0.0], yaw, [-1.0, 95.0])
                .hinged_at(vector![-0.02, -0.01, 0.0]),
            Joint::LeftArmRoll => Link::new(Solid::joint_sphere(0.035), vector![self.elbow_x, -0.01, 0.009], roll, [-120.0, 120.0]),
            Joint::LeftElbow => Link::new(Solid::cuboid(0.2, 0.11, 0.05, 0.05), vector![0.05, 0.0, 0.0], yaw, [-90.0, 1.0])
                .hinged_at(vector![-0.05, 0.0, 0.0]),
            Joint::LeftHipYawPitch => Link::new(Solid::joint_sphere(0.09), vector![-0.01, self.hip_y, -0.115], yaw_pitch, [-90.0, 1.0]),
            Joint::LeftHipRoll => Link::new(Solid::joint_sphere(0.125), Vector3::zeros(), roll, [-25.0, 45.0]),
            Joint::LeftHipPitch => Link::new(Solid::cuboid(0.275, 0.07, 0.07, 0.14), vector![0.01, 0.0, -self.thigh_drop], pitch, [-25.0, 100.0])
                .hinged_at(vector![-0.01, 0.0, self.thigh_drop]),
            Joint::LeftKnee => Link::new(Solid::cuboid(0.225, 0.07, 0.08, 0.11), vector![0.005, 0.0, -0.125], pitch, [-130.0, 1.0])
                .hinged_at(vector![-0.01, 0.0, 0.045]),
            Joint::LeftAnklePitch => Link::new(Solid::joint_sphere(0.125), vector![-0.01, 0.0, -self.ankle_drop], pitch, [-45.0, 75.0])
                .with_max_speed(self.ankle_pitch_speed),
            Joint::LeftAnkleRoll => Link::new(foot, vector![foot_x, 0.0, -0.04], roll, [-45.0, 25.0])
                .hinged_at(vector![-0.03, 0.0, 0.035])
                .with_max_speed(self.ankle_roll_speed),
            Joint::LeftToe if self.toes => Link::new(Solid::cuboid(0.0221986, 0.0355177, 0.08, 0.01), vector![0.08, 0.0, -0.005], pitch, [-1.0, 70.0])
                .hinged_at(vector![-0.017759, 0.0, -0.005]),
            _ => return None,
        })
    }
}
