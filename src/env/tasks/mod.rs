//! The tasks, each played through the agent's own code. A task is one file here, with its config in
//! `training/` and its line in [`ALL`].

mod approach;
mod common;
mod dribble;
mod duel;
pub mod get_up;
mod goalkeeping;
pub mod kick;
pub mod locomotion;
pub mod motion;
pub mod own;
mod routes;
pub mod score;
mod sprint;
mod walk;

use super::task::Task;

pub const ALL: &[fn() -> Task] = &[
    locomotion::task,
    approach::task,
    walk::task,
    get_up::task,
    kick::task,
    sprint::task,
    dribble::task,
    duel::task,
    goalkeeping::dive_task,
    goalkeeping::task,
    score::task,
    routes::task,
];
