//! Logs of servers and of RoboViz, packed or not: one monitor frame on each line.

mod export;
mod file;
mod kind;
mod server_log;
mod unpack;

pub use export::export;
pub use file::LogFile;
pub use kind::LogKind;
pub use server_log::ServerLog;
