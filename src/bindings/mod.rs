//! What the Python package in `python/` calls, in terms of slices and JSON.
//!
//! This is no public interface: it changes with that package, which checks shapes before it calls.

mod batch;
mod columns;
mod command_line;
mod game;
mod orders;
mod policy;
mod recordings;
mod robot;
mod robots;
mod tasks;

pub use batch::Image;
pub use columns::Columns;
pub use command_line::{interrupt, run_command, work};
pub use game::{Contender, play};
pub use orders::OrdersGame;
pub use policy::{LoadedPolicy, OBSERVATION_LAYOUT, policy_joints, write_policy};
pub use recordings::{read_game, read_percepts};
pub use robot::{skill_name, with_files};
pub use robots::RobotBatch;
pub use tasks::{TaskBatch, training_tasks};

pub use crate::util::cluster::Cluster;
