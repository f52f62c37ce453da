//! An agent on a server, over TCP, and its recordings.

mod client;
mod error;
mod join_lock;
mod link;
mod play;
mod recording;
#[cfg(feature = "lab")]
mod recording_reader;
mod session;

pub use client::Client;
pub use error::ClientError;
#[cfg(feature = "lab")]
pub(crate) use {
    link::Link,
    recording::checksum,
    recording_reader::{Entry, RecordingReader},
    session::{PerceptParser, Session},
};
