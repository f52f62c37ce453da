//! A server's or RoboViz's log: one monitor frame on each line.

use std::io::{self, Write};

use anyhow::Result;
use rabona_protocol::{CYCLE, MonitorReader, Snapshot};

use super::damage::Damage;
use crate::net::Line;

/// How each frame of our exports starts, if the server's format has no time of its own. The seconds
/// since the first frame follow, which the game clock does not give exactly.
const TIME_ENTRY: &str = "((elapsed ";
/// Follows that entry in the last frame, if the exported game was not whole.
const CUT_ENTRY: &str = "(cut_short 1)";
/// How the MuJoCo server's frames start, and how a cut export of them ends.
const BLOCKS_HEADER: &str = "((RSMP ";
const CUT_BLOCK: &str = "((cut_short 1 0)1))";

#[derive(Debug)]
pub struct ServerLog {
    reader: MonitorReader,
    has_frames: bool,
    /// The simulation's time in the first frame, if the log has it.
    start: Option<f64>,
}

impl ServerLog {
    pub fn new() -> Self {
        let mut reader = MonitorReader::default();
        reader.follow_joints();
        Self { reader, has_frames: false, start: None }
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
        let (own_entries, snapshot) = (own_entries(frame), self.reader.snapshot());
        damage.is_cut_short |=
            own_entries.map_or(frame.ends_with(CUT_BLOCK.as_bytes()), |(_, is_cut)| is_cut);
        // The server cuts its time to hundredths, so that it may read one too low.
        let now = snapshot.now.map(|now| ((now + 0.005) / CYCLE).round() * CYCLE);
        let elapsed = now.map(|now| now - *self.start.get_or_insert(now));
        Ok(Some((own_entries.map(|(time, _)| time).or(elapsed), snapshot.clone())))
    }
}

/// Writes a frame as a line of an export, with entries of our own that other monitors pass over.
pub fn write_line(
    out: &mut impl Write,
    frame: &[u8],
    time: f64,
    is_cut_short: bool,
) -> io::Result<()> {
    if frame.starts_with(BLOCKS_HEADER.as_bytes()) {
        out.write_all(&frame[..frame.len() - 1])?;
        return writeln!(out, "{}", if is_cut_short { CUT_BLOCK } else { ")" });
    }
    write!(out, "{TIME_ENTRY}{time}){}", if is_cut_short { CUT_ENTRY } else { "" })?;
    out.write_all(&frame[1..])?;
    writeln!(out)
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
