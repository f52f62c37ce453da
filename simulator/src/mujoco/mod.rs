//! The twin of the league's MuJoCo server.

pub mod physics;
