//! The team and the command line, as their users meet them.
#![cfg(feature = "lab")]

mod client;
mod command;
mod games;
mod motion_files;
mod real_server;
mod scrimmage;
mod skills;
mod tactics;
mod tuning;
mod world;
