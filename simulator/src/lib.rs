//! An embeddable reimplementation of rcssserver3d: the same dynamics, sensors and rules, at a
//! fraction of the cost.
//!
//! [`Twin`] is the simulation as a value that can be stepped and cloned. [`Server`] puts it behind
//! the real agent, monitor and trainer protocols. Positions are in the server's field frame, which
//! is the left team's.
//!
//! ```
//! use rabona_kinematics::{Joint, RobotType};
//! use rabona_protocol::Command;
//! use rabona_simulator::{Settings, Twin};
//!
//! let mut twin = Twin::new(Settings::default());
//! let robot = twin.spawn(RobotType::default());
//! twin.enrol(robot, None, "Rabona".parse()?)?;
//! let mut nod = Command::default();
//! nod.set_speed(Joint::HeadPitch, 0.5);
//! for _ in 0..10 {
//!     twin.act(robot, &nod);
//!     twin.step();
//! }
//! assert!(twin.sense(robot).angles[Joint::HeadPitch] > Some(0.05));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod field;
mod line_up;
mod physics;
mod referee;
mod rules;
mod sensors;
mod server;
mod settings;
mod state;
mod twin;

pub use line_up::Refusal;
pub use physics::self_collisions;
pub use rules::{Rules, UnknownRules};
pub use server::{MissedReplies, Pace, Server};
pub use settings::{BallHolding, Settings, ShootoutRounds};
pub use state::RobotId;
pub use twin::Twin;
