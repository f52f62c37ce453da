//! The main crate's readers of unpacked logs.

#[path = "../../src/viewer/logs/damage.rs"]
mod damage;
#[path = "../../src/viewer/logs/game_log.rs"]
pub mod game_log;
#[path = "../../src/viewer/logs/kind.rs"]
mod kind;
#[path = "../../src/viewer/logs/server_log.rs"]
mod server_log;
#[path = "../../src/viewer/logs/web_replay/mod.rs"]
mod web_replay;
