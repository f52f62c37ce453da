//! The drills in which our own skills are learned. `training/` has the weights of their rewards.

mod common;
mod dribble;
mod duel;
mod goalkeeping;
mod kick;
mod locomotion;

pub use dribble::DribbleDrill;
pub use duel::DuelDrill;
pub use goalkeeping::GoalkeepingDrill;
pub use kick::KickDrill;
pub use locomotion::LocomotionDrill;
