//! Everything that knows the truth: measuring, tuning and matches.

pub mod arena;
pub mod curve;
pub mod drill;
pub mod eval;
pub mod files;
pub mod game;
pub mod gauge;
pub mod keyframes;
pub mod output;
pub mod picture;
pub mod process;
pub mod replay;
pub mod show;
pub mod statistics;
pub mod tasks;
pub mod train;
pub mod trainer;
pub mod tune;
