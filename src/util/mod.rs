//! Helpers that know nothing of soccer.

pub mod files;
pub mod interrupt;
pub mod picture;
pub mod statistics;
pub mod verdict;
