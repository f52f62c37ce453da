//! Helpers that know nothing of soccer.

pub mod cluster;
pub mod estimate;
pub mod files;
pub mod interrupt;
pub mod log;
pub mod picture;
pub mod process;
pub mod program;
pub mod statistics;
pub mod verdict;
