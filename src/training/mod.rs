//! `eval`, `tune` and `train`, with their checkpoints, logs and verdicts.

pub mod curve;
pub mod eval;
pub mod output;
pub mod train;
pub mod tune;
