//! Robots on the twin or on a server, the tasks that they play, and what is measured of them.

pub mod config;
pub mod debug_state;
pub mod drill;
pub mod environment;
pub mod episode;
pub mod figures;
mod instrumentation;
pub mod measures;
pub mod monitor;
pub mod posture_start;
mod privileged;
pub mod registry;
pub mod runner;
pub mod scenario;
pub mod simulation;
pub mod starts;
pub mod stumble;
pub mod task;
pub mod tasks;
pub mod vector;
pub mod weights;
