//! Proximal policy optimisation (Schulman and others, 2017), for Gaussian actions.
//!
//! Gradients are summed in a fixed order, so the number of threads does not change the result.

mod adam;
mod batch;
mod config;
mod gradient;
mod learner;
mod losses;
mod normaliser;
mod sampler;
mod soap;
mod trajectory;

pub(crate) use adam::Adam;
pub use config::{Optimiser, PpoConfig};
pub(crate) use gradient::{BLOCK_ROWS, Pass};
pub use learner::Ppo;
pub use sampler::{BatchInference, Sampler};
pub use trajectory::Trajectory;
