//! The robots of the RoboCup 3D league as data, with their kinematics.
//!
//! Lengths are in metres and angles in radians. Every frame has x forward, y left and z up.
//! Joint angles have the server's signs.

pub mod frames;
mod geometry;
mod joint;
mod model;
mod models;
pub mod nao;
mod robot;
mod skeleton;
pub mod t1;
pub mod trig;

pub use geometry::{Pose, Transform, Vec2, Vec3, Vector, wrap_angle};
pub use joint::{BodySide, Joint, Joints, Limb};
pub use model::{Link, Model, Part, Shape, Solid};
pub use robot::{Robot, RobotType, UnknownRobot, UnknownRobotType};
pub use skeleton::Skeleton;
