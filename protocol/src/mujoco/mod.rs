//! The protocol of the league's MuJoCo server, `rcsssmj` 0.2.1, for the T1 and from both ends.
//!
//! The server uses degrees, which stop here. Its field frame is the left team's, for both teams.

mod command;
pub(crate) mod monitor;
mod percept;
mod request;
mod speech;
pub mod wire;

pub use command::{Command, Motor, SYN, init_message};
pub use percept::{GameState, Heard, Percept, SeenPlayer, VISIBLE_PARTS, Vision};
pub use request::{Init, InitError, Mistake};
pub use speech::Speech;
pub use wire::{LANDMARKS, Landmark};
