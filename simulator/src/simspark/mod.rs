//! The twin of rcssserver3d: the same dynamics, sensors and rules, for the Nao.

mod field;
mod physics;
mod quota;
mod referee;
mod sensors;
mod session;
mod state;
mod twin;

pub use twin::Twin;
