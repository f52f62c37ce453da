//! Games between teams, on the twin or on any server, and what series of them tell.

pub mod cluster;
pub mod comparison;
pub mod conditions;
pub mod contestant;
pub mod entrant;
pub mod fixture;
mod hosted;
pub mod kick_offs;
pub mod league;
pub mod map;
pub mod outcome;
pub mod random;
pub mod ratings;
mod relay;
pub mod results;

pub mod situation;
