//! A server's or RoboViz's log: one monitor frame on each line.

use anyhow::{Result, ensure};
use rabona_protocol::{MonitorReader, Snapshot};

use super::damage::Damage;
use crate::net::Line;

/// How each frame of our own exports starts. Monitors pass over entries that they do not know.
/// The seconds since the first frame follow, which the game clock does not give exactly.
pub const TIME_ENTRY: &str = "((elapsed ";
/// Follows that entry in the last frame, if the exported game was not whole.
pub const CUT_ENTRY: &str = "(cut_short 1)";

#[derive(Debug)]
pub struct ServerLog {
    reader: MonitorReader,
    has_frames: bool,
}

impl ServerLog {
    pub fn new() -> Self {
        let mut reader = MonitorReader::default();
        reader.follow_joints();
        Self { reader, has_frames: false }
    }

    /// The line's frame, if it has one, after its time if it states that. A file whose first line
    /// is garbled is no log.
    pub fn read(
        &mut self,
        line: &Line<'_>,
        damage: &mut Damage,
    ) -> Result<Option<(Option<f64>, Snapshot)>> {
        let frame = without_drawings(line.text);
        if frame.is_empty() || frame.starts_with(b"#") {
            return Ok(None);
        }
        ensure!(!frame.starts_with(b"((RSMP"), "logs of the MuJoCo server cannot be read");
        if let Err(error) = self.reader.read(frame) {
            match (self.has_frames, line.has_ending) {
                (false, _) => return Err(error.into()),
                (true, true) => damage.skip(line.number, error),
                (true, false) => damage.is_cut_short = true,
            }
            return Ok(None);
        }
        self.has_frames = true;
        if self.reader.is_damaged() {
            damage.skip(line.number, "a part of its frame makes no sense");
        }
        let own_entries = own_entries(frame);
        damage.is_cut_short |= own_entries.is_some_and(|(_, is_cut_short)| is_cut_short);
        Ok(Some((own_entries.map(|(time, _)| time), self.reader.snapshot().clone())))
    }
}

/// The time of a frame that we have exported, and whether it is marked as cut short.
fn own_entries(frame: &[u8]) -> Option<(f64, bool)> {
    let mut parts = frame.strip_prefix(TIME_ENTRY.as_bytes())?.splitn(2, |&byte| byte == b')');
    let time = str::from_utf8(parts.next()?).ok()?.parse().ok()?;
    (0.0..1e9).contains(&time).then_some((time, parts.next()?.starts_with(CUT_ENTRY.as_bytes())))
}

/// RoboViz logs each draw packet before the next frame, as a list of bytes such as `[1, -3, 0]`.
fn without_drawings(line: &[u8]) -> &[u8] {
    let mut rest = line.trim_ascii();
    while rest.starts_with(b"[")
        && let Some(end) = rest.iter().position(|&byte| byte == b']')
    {
        rest = rest[end + 1..].trim_ascii();
    }
    rest
}
