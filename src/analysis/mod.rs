//! A game's events and statistics, from the true state in its monitor frames.
//!
//! Monitors are not told who touches the ball, so that is inferred from how the ball moves. The
//! same code therefore serves a live game, our recordings and any server's log.

pub mod analyser;
mod bodies;
mod calls;
mod chases;
pub mod event;
mod goals;
mod kick_lengths;
mod plays;
mod possession;
#[cfg(test)]
mod scripted_tests;
pub mod stature;
#[cfg(test)]
mod tests;
pub mod torso_tracker;
pub mod totals;
mod touches;
