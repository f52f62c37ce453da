//! Helpers that know nothing of soccer.

pub mod files;
pub mod picture;
pub mod statistics;
