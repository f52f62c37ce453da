//! Embeddable twins of the league's servers: the same dynamics, sensors and rules, at a fraction of
//! the cost.
//!
//! A [`Simulator`] is a value that can be stepped and cloned. [`Server`] puts it behind the real
//! agent, monitor and trainer protocols. Positions are in the server's field frame, which is the
//! left team's.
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

mod algebra;
mod command_queue;
mod game;
mod islands;
mod line_up;
pub mod mujoco;
mod polygon;
mod rules;
mod server;
mod settings;
pub mod simspark;
mod simulator;
mod twins;

pub use line_up::Refusal;
pub use rules::{Rules, UnknownRules};
pub use server::{MissedReplies, Pace, Server};
pub use settings::{BallHolding, Settings, ShootoutRounds, UnsupportedSetting};
/// The default platform's.
pub use simspark::Twin;
pub use simulator::{RobotId, Simulator};
pub use twins::self_collisions;
