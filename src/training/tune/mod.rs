//! A search over motion files or a team's parameters, on the twin.
//!
//! All randomness is derived from the seed and the generation's number, and scores are summed in a
//! fixed order. So neither the number of threads nor an interruption changes the result.

mod checkpoint;
mod config;
mod keyframes;
mod motions;
mod problem;
pub mod scoring;
pub mod skills_file;
mod space;
mod strategy;
pub mod team;
mod tuner;

pub use checkpoint::Checkpoint;
pub use config::{Choice, TuningConfig};
pub use motions::MotionProblem;
pub use problem::Problem;
pub use tuner::Tuner;
