//! PPO over many twins. The policy is played by the agent's own code, and sees only its beliefs.

mod config;
mod rollout;
mod start;
mod state;
mod trainer;

pub use start::open;
