//! The protocol of rcssserver3d, from both ends.
//!
//! The server uses degrees and y-forward body axes. Both stop here.

mod command;
mod landmarks;
pub(crate) mod monitor;
mod percept;
mod request;
mod speech;
pub mod wire;

pub use command::{Command, ProxyCommand, SYN, init_message, scene_message};
pub use landmarks::Landmark;
pub use percept::{
    ExactView, FootForce, FootPad, GameState, Heard, Percept, SeenPlayer, VisiblePart, Vision,
};
pub use request::{Request, RequestError};
pub use speech::Speech;
