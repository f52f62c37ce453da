//! The tasks, each played through the agent's own code. The registry has a line for each.

pub mod approach;
pub mod dive;
pub mod dribble;
pub mod duel;
pub mod get_up;
pub mod kick;
pub mod locomotion;
pub mod motion;
pub mod own;
pub mod routes;
pub mod score;
pub mod sprint;
pub mod walk;
