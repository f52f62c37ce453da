//! The SimSpark wire protocol, from both ends, with the field and the play modes.
//!
//! The server uses degrees and y-forward body axes. This crate converts them: every value in its
//! API is in metres, seconds and radians, in the frames of [`rabona_kinematics`].

mod clock;
mod command;
mod framing;
mod game;
mod monitor;
mod names;
mod percept;
mod pitch;
mod reply_timer;
mod request;
mod sexp;
mod trainer;
pub mod wire;

pub use clock::ActiveClock;
pub use command::{Command, ProxyCommand, SYN, init_message, scene_message};
pub use framing::{Frames, FramingError, MAX_FRAME_BYTES, push_frame};
pub use game::{Foul, FoulKind, Phase, PlayMode, PlayerId, Score, Side};
pub use monitor::{MonitorReader, MonitorWriter, PlayerPose, Snapshot};
pub use names::{NameError, Speech, TeamName, Unum};
pub use percept::{
    ExactView, FootForce, FootPad, GameState, Heard, Percept, Polar, SeenPlayer, VisiblePart,
    Vision,
};
pub use pitch::{Landmark, Pitch};
pub use reply_timer::ReplyTimer;
pub use request::{Request, RequestError};
pub use sexp::{MAX_DEPTH, SyntaxError};
pub use trainer::TrainerCommand;

/// The time between two percepts, in seconds.
pub const CYCLE: f64 = 0.02;

/// The server's gravity, in m/s².
pub const GRAVITY: f64 = 9.81;
