//! Everything that knows the truth: measuring, tuning and matches.

pub mod arena;
pub mod eval;
pub mod files;
pub mod gauge;
pub mod picture;
pub mod statistics;
pub mod tasks;
pub mod tune;
