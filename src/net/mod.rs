//! An agent on a server, over TCP, and its recordings.

mod client;
mod error;
mod join_lock;
#[cfg(feature = "lab")]
mod lines;
mod link;
mod play;
mod recording;
#[cfg(feature = "lab")]
mod recording_reader;
mod session;
mod timeout;

pub use client::Client;
pub use error::ClientError;
#[cfg(feature = "lab")]
pub(crate) use {
    lines::{Line, LineReader},
    link::Link,
    recording::checksum,
    recording_reader::{Entry, RecordingReader},
    session::{PerceptParser, Session},
    timeout::Timeout,
};
