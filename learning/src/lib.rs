//! Small policy networks, and optimisers whose whole state can be checkpointed. They know nothing
//! of soccer.

mod brain;
#[cfg(feature = "optimisers")]
mod cma;
mod file;
mod network;
#[cfg(feature = "optimisers")]
mod ppo;

pub use brain::Brain;
#[cfg(feature = "optimisers")]
pub use cma::{Cma, Generation};
pub use file::{BrainError, Notes};
#[cfg(feature = "optimisers")]
pub use ppo::{Ppo, PpoSettings, Trajectory};
