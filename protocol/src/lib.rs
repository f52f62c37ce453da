//! The wire protocols of the league's servers, from both ends.
//!
//! Framing, S-expressions and the game's vocabulary are shared, and each server's messages have a
//! module. Every value is in metres, seconds and radians, in the frames of [`rabona_kinematics`].

mod clock;
mod framing;
mod game;
mod league;
mod monitor;
mod monitor_state;
pub mod mujoco;
mod names;
mod numbers;
mod pitch;
mod polar;
mod reply_timer;
mod scan;
mod scene_graph;
mod sexp;
pub mod simspark;
mod snapshot;
mod trainer;

pub use clock::ActiveClock;
pub use framing::{Frames, FramingError, MAX_FRAME_BYTES, push_frame};
pub use game::{Foul, FoulKind, Phase, PlayMode, PlayerId, Score, Side};
pub use league::League;
pub use monitor::{MonitorReader, MonitorWriter};
pub use names::{NameError, TeamName, Unum};
pub use pitch::Pitch;
pub use polar::Polar;
pub use reply_timer::ReplyTimer;
pub use sexp::{MAX_DEPTH, SyntaxError};
/// The default platform's.
pub use simspark::{Command, Percept, Speech};
pub use snapshot::{PlayerPose, Snapshot};
pub use trainer::TrainerCommand;

/// The time between two percepts, in seconds.
pub const CYCLE: f64 = 0.02;

/// The server's gravity, in m/s².
pub const GRAVITY: f64 = 9.81;
