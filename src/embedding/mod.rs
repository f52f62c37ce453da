//! What the bindings in `python/` need beyond the public interface. It changes with them.
//!
//! Options come as JSON, and the caller has checked the shapes of arrays.

mod batch;
mod files;
mod game;
mod learner;

pub use batch::{Batch, Image, Outcome, RobotState, Start};
pub use files::{read_game, read_percepts, team_of, with_files};
pub use game::{Contender, SteppedGame, play};
pub use learner::{Learner, Network, skill_name};

pub use crate::util::cluster::Cluster;
pub use crate::util::interrupt::request as interrupt;
