//! The twin, through its public surface.

mod physics;
mod referee;
mod scene;
mod sensors;
mod server;
