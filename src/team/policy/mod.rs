//! A learned tactic: a network that gives some of a team's players their orders.
//!
//! An environment steps its learners with the same [`Spec::observe`], [`Cadence`] and [`Decision`]
//! as a match, so that a policy plays exactly as it trained.

mod decision;
mod file;
mod observation;
mod player;
mod spec;

pub use file::TeamPolicy;
pub use player::PolicyPlayer;
#[cfg(feature = "lab")]
pub use {
    decision::{Choice, Decision, OUTPUTS, farthest_target},
    player::{Cadence, Ordered},
    spec::Spec,
};
