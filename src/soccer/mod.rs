//! Soccer for any robot: what a player believes, what it can be told to do, and its [`Behaviour`].
//!
//! Nothing here senses or moves. A robot's estimators fill the [`World`], and its executor carries
//! out what the [`Skills`] have been told.

mod arrival;
mod ball;
mod behaviour;
mod capabilities;
mod falls;
mod game;
mod goal;
mod order;
mod players;
mod posture;
mod profile;
mod queries;
pub(crate) mod radio;
mod skills;
mod weighed_options;
mod world;

pub use arrival::{ArrivalModel, Runners};
pub use ball::{Ball, BallModel};
pub use behaviour::{Behaviour, BoxedBehaviour};
pub use capabilities::{AnyDistance, Capabilities, Flight, Handle, Kick};
pub use falls::FallDetector;
pub use game::{Announcement, Game, OwnFoul, Play};
pub use goal::Goal;
pub use order::{Focus, Order, Status, Twist};
pub use players::{Player, Sighting};
#[cfg(feature = "lab")]
pub use posture::DOWN_BELOW;
pub use posture::{Lying, Posture};
pub use profile::{PassMode, Profile, Reach, Rules};
pub use queries::Interception;
pub use radio::Intent;
pub use skills::Skills;
pub use weighed_options::WeighedOptions;
#[cfg(feature = "lab")]
pub use weighed_options::{MAX_OPTIONS, WeighedOption};
pub use world::World;
