//! The server of the motion editor. The page holds the edits, and sends its whole draft with every
//! request, so the server keeps no state that a restart could lose.

mod draft;
mod file;
mod job;
mod preview;
mod routes;

pub use file::MotionFile;
pub use routes::serve;
