//! The twin, through its public surface.

mod ends;
mod goal_line;
mod instruction_sets;
mod newer_rules;
mod physics;
mod referee;
mod robot_contact;
mod scene;
mod sensors;
mod server;
