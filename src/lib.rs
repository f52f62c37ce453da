//! A RoboCup 3D soccer team, with an embedded twin of the server.

mod agent;
#[cfg(feature = "lab")]
pub mod cli;
mod document;
#[cfg(feature = "lab")]
mod lab;
mod motion;
mod skills;
mod world;

pub use rabona_kinematics as kinematics;
pub use rabona_protocol as protocol;

pub use agent::{Agent, Behaviour};
pub use document::FileError;
pub use motion::{Motion, Motions, Repertoire, Twist};
pub use skills::Skills;
pub use world::{Ball, Game, Interception, Lying, Play, Player, Posture, World};
