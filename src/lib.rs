//! A RoboCup 3D soccer team, with an embedded twin of the server.

mod agent;
#[cfg(feature = "lab")]
pub mod cli;
mod document;
#[cfg(feature = "lab")]
mod lab;
mod motion;
mod net;
mod skills;
mod tactics;
mod team;
mod world;

pub use rabona_kinematics as kinematics;
pub use rabona_protocol as protocol;
#[cfg(feature = "lab")]
pub use rabona_simulator as simulator;

pub use agent::{Agent, Behaviour};
pub use document::FileError;
#[cfg(feature = "lab")]
pub use lab::drill::{Drill, Practice};
pub use motion::{Motion, Motions, Repertoire, Twist};
pub use net::{Client, ClientError};
pub use skills::{Goal, Kick, Skills};
pub use tactics::{Duty, Formation, Tactics};
pub use team::{AnyBehaviour, Team};
pub use world::{Ball, Game, Intent, Interception, Lying, Play, Player, Posture, World};
