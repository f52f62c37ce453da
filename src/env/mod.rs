//! Robots on the twin or on a server, the tasks that they play, and what is measured of them.

pub mod analysis;
pub mod arena;
pub mod debug_state;
pub mod drill;
mod instrumentation;
pub mod lessons;
pub mod monitor;
pub mod process;
pub mod pupil;
pub mod scenario;
pub mod scene;
pub mod tasks;
pub mod torso_tracker;
