//! The stream that monitors get, which is also the format of the server's log.
//!
//! A frame is `((RSMP 1 0) BLOCKS)`, and each block opens with its name and version: `gt` has the
//! time, `sg` the scene graph, `gs` the game's state and `ge` the pitch. The graph follows the tree
//! of a robot's links, and a link's node has its shapes first and its child links last.

mod reader;
mod writer;

pub use reader::{Reader, is_frame};
pub use writer::Writer;
