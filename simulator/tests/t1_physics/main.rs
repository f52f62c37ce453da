//! The T1's physics, against recordings of MuJoCo and by itself.

mod behaviour;
mod recordings;
