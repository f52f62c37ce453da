//! The twin of the league's MuJoCo server, `rcsssmj` 0.2.1: the same dynamics, sensors and rules,
//! for the T1.

mod hearing;
pub mod physics;
mod referee;
mod sensors;
mod session;
mod state;
mod twin;

pub use twin::Twin;
