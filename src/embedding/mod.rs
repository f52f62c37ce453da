//! What the bindings in `python/` need beyond the public interface. It changes with them.
//!
//! Options come as JSON, and the caller has checked the shapes of arrays.

mod batch;
mod files;
mod game;
mod games;
mod learner;
mod network;
mod situation;
mod stepped_game;
mod task;
mod threads;

pub use batch::{Batch, Image};
pub use files::{read_game, read_percepts, team_of, with_files};
pub use game::{Contender, play};
pub use games::{Games, Order};
pub use learner::{Learner, skill_name};
pub use network::Network;
pub use situation::Situation;
pub(crate) use task::Examination;
pub use task::{
    Outcome, OutsideEpisode, OutsideTask, RobotState, Start, TaskLoader, load_tasks_with,
};

pub use crate::util::cluster::Cluster;
pub use crate::util::interrupt::request as interrupt;
