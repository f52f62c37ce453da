//! A team, and the file that describes one.

mod definition;
#[cfg(feature = "lab")]
mod description;
#[cfg(feature = "lab")]
pub(crate) mod export;
pub(crate) mod file;
mod line_up;
mod migration;
pub(crate) mod policy;
#[cfg(feature = "lab")]
pub(crate) mod settings;

pub use definition::Team;
