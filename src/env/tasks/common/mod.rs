//! What several tasks share.

pub mod gait;
pub mod incidents;
pub mod rewards;
pub mod shot;
pub mod starts;
