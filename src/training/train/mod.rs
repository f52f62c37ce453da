//! PPO over many twins. The policy is played by the agent's own code, and sees only its beliefs.

mod checkpoint;
mod config;
mod rollout;
mod trainer;

pub use checkpoint::Checkpoint;
pub use config::TrainingConfig;
pub use trainer::Trainer;
