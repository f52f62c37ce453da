//! The skills of any robot, and what chooses among them.
//!
//! A [`Sequencer`] turns orders into joint targets. It leaves to a robot's own folder what differs
//! between robots: an [`Embodiment`], a [`ScriptedGait`], and the motors.

mod adapter_parameters;
mod avoidance;
mod embodiment;
mod gaze;
mod goal_net;
mod kicker;
mod learned;
mod locomotion;
mod names;
mod navigator;
mod orders;
#[cfg_attr(not(feature = "lab"), allow(dead_code, reason = "only the lab writes team files"))]
pub(crate) mod parameters;
mod recovery;
mod repertoire;
mod residuals;
mod route;
mod runner;
mod sequencer;
mod skill;
mod twist;

pub(crate) use embodiment::{Embodiment, Kicking, ScriptedGait, Step, limit_crossing};
#[cfg(feature = "lab")]
pub(crate) use learned::is_built_in;
pub(crate) use locomotion::LocomotionTarget;
pub(crate) use names::*;
pub(crate) use navigator::Navigator;
pub use repertoire::Repertoire;
pub(crate) use residuals::{ResidualMap, residuals};
pub(crate) use route::Route;
pub(crate) use runner::RESPONSE;
pub(crate) use sequencer::Sequencer;
#[cfg(feature = "lab")]
pub(crate) use {repertoire::is_skills_file, sequencer::PolicyInput, skill::KickRequest};
