//! The team and the command line, as their users meet them.
#![cfg(feature = "lab")]

mod client;
mod command;
mod duels;
mod examples;
mod games;
mod learning;
mod motion_files;
mod policies;
mod real_server;
mod runs;
mod shows;
mod skills;
mod soak;
mod solo;
mod t1;
mod t1_skills;
mod tactics;
mod tuning;
mod world;
