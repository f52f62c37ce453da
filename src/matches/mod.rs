//! Games between teams, on the twin or on any server, and what series of them tell.

pub mod comparison;
pub mod conditions;
pub mod contestant;
pub mod embedded;
pub mod entrant;
pub mod estimate;
pub mod fixture;
pub mod kick_offs;
pub mod league;
pub mod map;
pub mod outcome;
pub mod random;
pub mod ratings;
mod relay;
mod remote;
pub mod results;
pub mod series;
pub mod situation;
pub mod venue;
