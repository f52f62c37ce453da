//! The T1's twin, through its public surface.

mod recordings;
mod referee;
mod scene;
mod server;
mod twin;
