//! Robots on the twin or on a server, the tasks that they play, and what is measured of them.

pub mod arena;
pub mod drill;
pub mod lessons;
pub mod monitor;
pub mod process;
pub mod tasks;
pub mod torso_tracker;
