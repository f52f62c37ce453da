//! Small policy networks, and optimisers whose whole state can be checkpointed. They know nothing
//! of soccer.

mod actor;
#[cfg(feature = "optimisers")]
mod cma;
mod file;
mod network;
#[cfg(feature = "optimisers")]
mod ppo;

pub use actor::Actor;
#[cfg(feature = "optimisers")]
pub use cma::{Cma, Generation};
pub use file::{ActorError, Notes};
#[cfg(feature = "optimisers")]
pub use ppo::{Ppo, PpoSettings, Trajectory};

/// The former name of [`Actor`].
#[deprecated = "renamed to `Actor`"]
pub type Brain = Actor;

/// The former name of [`ActorError`].
#[deprecated = "renamed to `ActorError`"]
pub type BrainError = ActorError;
