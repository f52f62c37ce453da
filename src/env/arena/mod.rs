//! Where a task is played: a few of our robots on the twin or on a server, under the task's orders.

mod interface;
mod open;
mod server;
mod setup;
mod stepwise;
mod twin;

pub use interface::{Arena, Truth};
pub use open::open_arena;
pub use server::ServerArena;
pub use setup::{MAX_ROBOTS, Setup};
pub use stepwise::Stepwise;
pub use twin::{ROLL_METRES_PER_SPEED, TwinArena};
