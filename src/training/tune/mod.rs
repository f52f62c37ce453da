//! A search over motion files or a team's parameters, on the twin.
//!
//! All randomness is derived from the seed and the generation's number, and scores are summed in a
//! fixed order. So neither the number of threads nor an interruption changes the result.

mod config;
mod keyframes;
mod motion_start;
mod motions;
pub mod problem;
mod scoring;
mod skills_file;
mod space;
mod state;
mod strategy;
pub mod team;
mod team_start;
mod tuner;

pub use motion_start::{open_motions, score_motions};
pub use team_start::{open_team, score_team};
