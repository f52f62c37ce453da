//! The one interface that steps a simulation, and its two implementations: a twin in this thread,
//! and any server over TCP.

mod interface;
mod remote;
mod setup;
mod truth;
mod twin;

pub use interface::ActionOf;
pub(crate) use interface::{AnyAgent, Scene, Simulation};
pub use remote::Remote;
pub use setup::{MAX_ROBOTS, Setup};
pub use truth::{Truth, TruthPair};
pub use twin::{TwinScene, empty_scene, new_scene};
