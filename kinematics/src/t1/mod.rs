//! The Booster T1 of the league's MuJoCo server.

pub(crate) mod body;
mod links;

pub use body::{hinge_index, link_index};
pub use links::*;
