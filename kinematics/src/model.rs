//! A robot's body as data: its masses, shapes and hinges.

use std::ops::RangeInclusive;

use nalgebra::{Isometry3, UnitVector3, Vector3, vector};

use crate::frames::Torso;
use crate::geometry::Vec3;
use crate::joint::{BodySide, Joint, Joints, Limb};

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

/// A part's mass and shape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Solid {
    /// In kilograms.
    pub mass: f64,
    /// What is drawn, and what touches other things.
    pub shape: Shape,
    /// Whether it touches other things. The small spheres inside joints only carry mass.
    pub collides: bool,
    /// The shape's pose in the part's frame.
    pub placement: Isometry3<f64>,
    /// In the part's frame.
    pub centre_of_mass: Vector3<f64>,
}

impl Solid {
    /// A solid about its part's origin.
    pub fn centred(mass: f64, shape: Shape, collides: bool) -> Self {
        let (placement, centre_of_mass) = (Isometry3::identity(), Vector3::zeros());
        Self { mass, shape, collides, placement, centre_of_mass }
    }

    /// The principal moments of inertia if the mass fills the shape evenly, in kg m².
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
    /// The part that the hinge is fixed to.
    pub parent: Part,
    /// The part that it turns.
    pub solid: Solid,
    /// From the parent's origin to the part's, at angle zero.
    pub offset: Vector3<f64>,
    /// From the part's origin to the hinge.
    pub anchor: Vector3<f64>,
    /// Positive angles turn the part right-handedly about it.
    pub axis: UnitVector3<f64>,
    /// The angles of the two stops.
    pub limits: RangeInclusive<f64>,
    /// The motor's top speed, in rad/s. It is infinite if only the torque is limited.
    pub max_speed: f64,
}

impl Link {
    /// From the parent's origin to the hinge.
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
    /// Each after its parent, and those of a limb side by side.
    joints: Vec<Joint>,
    /// The joints from the torso to the head, and to each foot.
    pub(crate) to_head: Vec<Joint>,
    pub(crate) to_feet: [Vec<Joint>; 2],
    pub(crate) sites: Sites,
}

/// Points and lengths of a body that its links do not tell.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sites {
    /// In the frame of [`Part::HEAD`]. The camera looks along its x axis.
    pub camera: Vector3<f64>,
    /// The point of the sole below the ankle, in either foot's frame.
    pub sole: Vector3<f64>,
    /// Where the left leg turns, in the torso's frame.
    pub left_hip: Vector3<f64>,
    /// From the hip down to the sole of a straight leg.
    pub leg_length: f64,
}

impl Model {
    /// Each link must follow its parent, and those of a limb each other.
    pub(crate) fn new(torso: Solid, links: Vec<(Joint, Link)>, sites: Sites) -> Self {
        let joints = links.iter().map(|&(joint, _)| joint).collect();
        let links = Joints::from_fn(|joint| {
            links.iter().find(|(known, _)| *known == joint).map(|(_, link)| link.clone())
        });
        let path_to = |mut part| {
            let mut path = Vec::new();
            while let Part::After(joint) = part {
                path.insert(0, joint);
                part = links[joint].as_ref().expect("a robot has a head and feet").parent;
            }
            path
        };
        let (to_head, to_feet) = (path_to(Part::HEAD), BodySide::BOTH.map(Part::foot).map(path_to));
        Self { torso, links, joints, to_head, to_feet, sites }
    }

    /// Every joint of this type, each after its parent.
    pub fn joints(&self) -> &[Joint] {
        &self.joints
    }

    /// A limb's joints, from the torso outwards.
    pub fn limb(&self, limb: Limb) -> &[Joint] {
        let mut limbs = self.joints.chunk_by(|a, b| a.limb() == b.limb());
        limbs.find(|joints| joints[0].limb() == limb).unwrap_or_default()
    }

    /// The link behind `joint`, if this type has that joint.
    pub fn link(&self, joint: Joint) -> Option<&Link> {
        self.links[joint].as_ref()
    }

    /// Each of [`joints`](Self::joints) with its link.
    pub fn links(&self) -> impl Iterator<Item = (Joint, &Link)> {
        self.joints.iter().filter_map(|&joint| Some((joint, self.link(joint)?)))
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

    /// Where a leg turns.
    pub fn hip(&self, side: BodySide) -> Vec3<Torso> {
        let hip = self.sites.left_hip;
        Vec3::new(hip.x, side.sign() * hip.y, hip.z)
    }

    /// From the hip down to the sole of a straight leg.
    pub fn leg_length(&self) -> f64 {
        self.sites.leg_length
    }

    /// How high the torso's origin is above the soles when the legs are straight.
    pub fn standing_height(&self) -> f64 {
        self.sites.leg_length - self.sites.left_hip.z
    }
}
