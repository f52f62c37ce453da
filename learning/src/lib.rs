//! Small policy networks, and optimisers whose whole state can be checkpointed. They know nothing
//! of soccer.

mod actor;
#[cfg(feature = "optimisers")]
mod cma;
mod file;
mod foreign;
mod matrix;
mod network;
#[cfg(feature = "optimisers")]
mod ppo;
#[cfg(feature = "optimisers")]
mod surface;

pub use actor::Actor;
/// The former name of [`Actor`].
pub use actor::Actor as Brain;
#[cfg(feature = "optimisers")]
pub use cma::{Cma, Generation};
/// The former name of [`ActorError`].
pub use file::ActorError as BrainError;
pub use file::{ActorError, Notes};
#[cfg(feature = "optimisers")]
pub use ppo::{Optimiser, Ppo, PpoConfig, PpoSettings, Sampler, Trajectory};
#[cfg(feature = "optimisers")]
pub use surface::{ResponseSurface, Trial};
