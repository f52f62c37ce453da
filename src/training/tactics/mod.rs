//! Fitting the tactics' models to games of a team against itself.

mod config;
mod fit;
mod samples;
mod trainer;

pub use trainer::open;
