//! The subcommands that play series of games, and say how they went.

pub mod compare;
pub mod league;
mod options;
pub mod play;
mod series;
pub mod stats;
mod table;
