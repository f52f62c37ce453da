//! rcssserver3d's dynamics: the equations that ODE solves there, solved in linear time.

mod active_set;
mod body;
mod collider;
mod contact;
mod cuboids;
mod island;
mod model;
mod motor;
mod multibody;
mod narrow_phase;

mod solver;
mod static_geometry;
mod system;
mod velocities;

pub use body::STEP;
pub use multibody::Multibody;

pub use solver::{ContactEvent, Solver};
