//! Learning the tactics' values by policy iteration, in games against a pool of opponents.

mod abstract_game;
mod config;
mod experience;
mod frame;
mod game;
mod learner;
mod pool;
mod trainer;

pub use trainer::{open, work};
