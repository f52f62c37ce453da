//! Small policy networks, and optimisers whose whole state can be checkpointed. They know nothing
//! of soccer.

mod actor;
#[cfg(feature = "optimisers")]
mod cma;
mod file;
mod foreign;
mod matrix;
mod network;
mod normaliser;
#[cfg(feature = "optimisers")]
mod ppo;
#[cfg(feature = "optimisers")]
mod regression;
#[cfg(feature = "optimisers")]
mod surface;
mod value;

pub use actor::Actor;
#[cfg(feature = "optimisers")]
pub use cma::{Cma, Generation};
pub use file::{ActorError, Notes};
#[cfg(feature = "optimisers")]
pub use ppo::{BatchInference, Optimiser, Ppo, PpoConfig, Sampler, Trajectory};
#[cfg(feature = "optimisers")]
pub use regression::{Example, Regression};
#[cfg(feature = "optimisers")]
pub use surface::{ResponseSurface, Trial};
pub use value::ValueNetwork;
