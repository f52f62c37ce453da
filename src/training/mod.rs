//! `eval`, `tune` and `train`, with their checkpoints, logs and verdicts.

mod checkpoint;
mod comparison;
pub mod conclusion;
mod curve;
mod destination;
pub mod eval;
mod migration;
pub mod optimiser;
pub mod origin;
mod output;
mod results;
pub mod run;
pub mod tactics;
pub mod train;
pub mod tune;
