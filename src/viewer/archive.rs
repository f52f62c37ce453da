//! The recording writer's former name.

pub use super::recording::RecordingWriter as Archivist;
