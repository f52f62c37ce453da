//! The server of the motion editor. The page holds the edits, merges them with what other programs
//! do to the file, and sends its whole draft with every request. So the server keeps no state that
//! a restart could lose.

mod arrange;
mod draft;
mod encoding;
mod fields;
mod file;
mod job;
mod layout;
mod lines;
mod preview;
mod routes;

pub use file::MotionFile;
pub use routes::serve;
