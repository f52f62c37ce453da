//! Soccer for any robot: what a player believes, what it can be told to do, and its [`Behaviour`].
//!
//! Nothing here senses or moves. A robot's estimators fill the [`World`], and its executor carries
//! out what the [`Skills`] have been told.

mod arrival;
mod ball;
mod behaviour;
mod canvas;
mod capabilities;
mod drawing;
mod falls;
mod game;
mod goal;
mod messages;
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
pub use canvas::{Colour, ColourError};
#[cfg(feature = "lab")]
pub use canvas::{Drawing, Shape};
pub use capabilities::{AnyDistance, Capabilities, Flight, Handle, Kick};
pub use falls::FallDetector;
pub use game::{Announcement, Game, OwnFoul, Play};
pub use goal::Goal;
pub use messages::Text;
pub use order::{Focus, Order, Status, Twist};
pub use players::{Player, Sighting};
#[cfg(feature = "lab")]
pub use posture::DOWN_BELOW;
pub use posture::{Lying, Posture};
pub use profile::{PassMode, Profile, Reach, Rules};
pub use queries::Interception;
pub use radio::Intent;
pub use skills::Skills;
#[cfg(feature = "lab")]
pub use weighed_options::MAX_OPTIONS;
pub use weighed_options::{WeighedOption, WeighedOptions};
pub use world::World;
