//! Options that several subcommands share.

mod limits;
mod ray;
mod sizes;
mod team;
mod twin;
mod watch;

pub use limits::*;
pub use ray::*;
pub use sizes::*;
pub use team::*;
pub use twin::*;
pub use watch::*;
