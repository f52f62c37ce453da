//! The five Nao types of the RoboCup 3D league as data, with their kinematics.
//!
//! Lengths are in metres and angles in radians. Every frame has x forward, y left and z up.
//! Joint angles have the server's signs.

pub mod frames;
mod geometry;
mod inverse;
mod joint;
mod model;
#[doc(hidden)]
pub mod self_collision;
mod skeleton;
pub mod trig;

pub use geometry::{Pose, Transform, Vec2, Vec3, Vector, wrap_angle};
pub use inverse::LegSolution;
pub use joint::{BodySide, Joint, Joints, Limb};
pub use model::{Link, Model, Part, RobotType, Shape, Solid, UnknownRobotType};
pub use skeleton::Skeleton;
