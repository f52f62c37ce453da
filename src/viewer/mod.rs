//! The viewer: live games and trials on a page, recordings, and other monitors' formats.

mod chunk;
mod convert;
pub mod description;
pub mod export;
pub mod frame;
pub mod games;
mod history;
pub mod http;
pub mod live;
pub mod logs;
pub mod recording;
pub mod replay;
mod report;
mod roboviz;
mod routes;
pub mod telemetry;
pub mod watched;

pub use live::Controls;
pub use roboviz::RoboViz;
pub use routes::replay;
pub use telemetry::{LivePage, Telemetry};
pub use watched::Watched;
