//! Tools for those who write keyframe motions.

pub mod check;
pub mod editor;
pub mod film;
pub mod import;
pub mod play;
