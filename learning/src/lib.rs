//! Optimisers whose whole state can be checkpointed. They know nothing of soccer.

mod cma;

pub use cma::{Cma, Generation};
