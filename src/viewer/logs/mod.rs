//! Logs of servers and of RoboViz, and the league's web replays, packed or not.

mod damage;
mod file;
mod game_log;
mod kind;
mod server_log;
mod unpack;
mod web_replay;

pub use file::{LogFile, game_logs_in};
pub use game_log::GameLog;
pub use kind::LogKind;
pub use server_log::write_line;
