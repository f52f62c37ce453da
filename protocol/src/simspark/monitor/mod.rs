//! The stream that monitors get, which is also the format of a server's log.
//!
//! A frame is `(state)(RSG 0 1)(scene graph)` when full, and `(state)(RDS 0 1)(scene graph)` when
//! it holds only the changes.

mod jerseys;
mod reader;
mod writer;

pub use reader::Reader;
pub use writer::Writer;
