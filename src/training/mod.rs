//! `eval`, `tune` and `train`, with their checkpoints, logs and verdicts.

pub mod comparison;
mod curve;
pub mod destination;
pub mod eval;
mod keys;
pub mod origin;
pub mod output;
pub mod results;
pub mod run;
pub mod tactics;
pub mod train;
pub mod tune;
