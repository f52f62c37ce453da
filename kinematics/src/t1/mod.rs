//! The Booster T1 of the league's MuJoCo server.

mod links;

pub use links::*;
