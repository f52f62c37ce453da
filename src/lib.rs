//! A RoboCup 3D soccer team, with an embedded twin of the server.
//!
//! A team of your own is a [`Behaviour`]: 50 times a second, each player looks at its [`World`] and
//! gives orders to its [`Skills`]. Balance, falls, the head and the wire are taken care of.
//!
//! ```no_run
//! use rabona::kinematics::Pose;
//! use rabona::{Skills, Team, World};
//!
//! fn play(world: &World, skills: &mut Skills) {
//!     let ball = world.ball().position();
//!     if world.am_nearest_to_ball() {
//!         skills.kick((world.pitch().their_goal() - ball).angle());
//!     } else {
//!         skills.go_to(Pose::facing(world.pose().position, ball));
//!     }
//! }
//!
//! fn main() -> std::process::ExitCode {
//!     rabona::cli::main(Team::new("Mine".parse().expect("the name is plain"), play))
//! }
//! ```
//!
//! That program has the whole command line. `match --right rabona --watch` plays it against our
//! team, `agent` puts one player on a server, and `bundle` packs it for a tournament.
//!
//! Lengths are in metres and angles in radians. The opponents' goal is at positive x, and y is to
//! the left. An order stands until it is done or replaced.
//!
//! | To | Use |
//! |---|---|
//! | Keep our tactics, and change one role | [`Tactics`] and [`Duty`] |
//! | Talk to team mates | [`Skills::say`] and [`World::heard`] |
//! | Draw in the viewer | [`Skills::draw_line`] and its like |
//! | Move joints | [`Skills::play`] and [`Skills::set_joints`] |
//! | Train a skill, or tune a motion | [`Drill`], [`cli::Drills`] and [`Skills::perform`] |
//! | Test a behaviour without a socket | [`Scenario`] |
//! | Play without the command line | [`Client`] |

mod agent;
#[cfg(feature = "lab")]
mod analysis;
mod body;
#[cfg(feature = "lab")]
pub mod cli;
mod document;
#[cfg(feature = "lab")]
#[doc(hidden)]
pub mod embedding;
#[cfg(feature = "lab")]
mod env;
#[cfg(any(feature = "fuzzing", all(test, feature = "lab")))]
#[doc(hidden)]
pub mod fuzzing;
#[cfg(feature = "lab")]
mod launch;
mod library;
#[cfg(feature = "lab")]
mod matches;
mod motion;
#[cfg(feature = "lab")]
mod motion_tools;
mod nao;
mod net;
mod parameter;
mod robots;
#[cfg(feature = "lab")]
#[doc(hidden)]
pub mod scripting;
mod skills;
mod soccer;
mod speech;
mod t1;
mod tactics;
mod team;
#[cfg(feature = "lab")]
mod training;
#[cfg(feature = "lab")]
mod util;
#[cfg(feature = "lab")]
mod viewer;

pub use agent::Agent;
pub use document::FileError;
#[cfg(feature = "lab")]
pub use env::drill::Drill;
#[cfg(feature = "lab")]
pub use env::episode::Episode;
#[cfg(feature = "lab")]
pub use env::scenario::Scenario;
pub use library::Motions;
pub use motion::Motion;
pub use net::{Client, ClientError};
pub use rabona_kinematics as kinematics;
pub use rabona_protocol as protocol;
#[cfg(feature = "lab")]
pub use rabona_simulator as simulator;
pub use skills::Repertoire;
pub use soccer::{
    Ball, Behaviour, BoxedBehaviour, Colour, ColourError, Game, Goal, Intent, Interception, Kick,
    Lying, OwnFoul, Play, Player, Posture, Skills, Twist, WeighedOption, WeighedOptions, World,
};
pub use t1::T1;
pub use tactics::{Duty, Formation, Tactics};
pub use team::Team;
