//! A server's log as a stream of snapshots.

use std::collections::VecDeque;
use std::io::Read;

use anyhow::{Context, Result, ensure};
use rabona_protocol::{MonitorReader, Snapshot};

use crate::net::LineReader;

/// A frame is at most 1 MiB, but RoboViz puts draw commands before it.
const MAX_LINE_BYTES: usize = 16 << 20;
/// The frame interval of a log whose clock never runs, in seconds: rcssserver3d 0.7.3's.
const DEFAULT_INTERVAL: f64 = 0.2;
/// A longer step of the game clock, in seconds, is a trainer setting it.
const MAX_INTERVAL: f64 = 2.0;
/// The frame interval is the median of this many steps of the game clock.
const INTERVAL_SAMPLES: usize = 9;
/// How many frames are read ahead to find those steps: 13 minutes at 25 frames a second.
const MAX_LOOKAHEAD: usize = 20_000;

/// Yields each frame's time in seconds since the first, and its snapshot.
///
/// Frames carry only the game clock, which stands still before a kick-off. Such frames are spaced
/// like those in which it runs. Garbled lines after the first are skipped with a warning.
#[derive(Debug)]
pub struct ServerLog<R> {
    lines: LineReader<R>,
    reader: MonitorReader,
    lookahead: VecDeque<Snapshot>,
    interval: f64,
    /// The time and the game clock of the last frame that was yielded.
    previous: Option<(f64, f64)>,
    has_frames: bool,
    garbled_lines: u64,
}

impl<R: Read> ServerLog<R> {
    pub fn new(text: R) -> Result<Self> {
        let mut log = Self {
            lines: LineReader::new(text, MAX_LINE_BYTES),
            reader: MonitorReader::default(),
            lookahead: VecDeque::new(),
            interval: DEFAULT_INTERVAL,
            previous: None,
            has_frames: false,
            garbled_lines: 0,
        };
        log.reader.follow_joints();
        log.measure_interval()?;
        ensure!(log.has_frames, "it is empty");
        Ok(log)
    }

    fn measure_interval(&mut self) -> Result<()> {
        let mut steps = Vec::new();
        while steps.len() < INTERVAL_SAMPLES
            && self.lookahead.len() < MAX_LOOKAHEAD
            && let Some(snapshot) = self.read_frame()?
        {
            steps.extend(self.lookahead.back().and_then(|last| step(last.clock, snapshot.clock)));
            self.lookahead.push_back(snapshot);
        }
        steps.sort_by(f64::total_cmp);
        match steps.get(steps.len() / 2) {
            Some(&median) => self.interval = median,
            None if self.lookahead.len() > 1 => tracing::warn!(
                "the log's clock does not run, so its frames are taken to be {DEFAULT_INTERVAL} s apart"
            ),
            None => {}
        }
        Ok(())
    }

    fn read_frame(&mut self) -> Result<Option<Snapshot>> {
        self.read_valid_line().with_context(|| format!("line {}", self.lines.number()))
    }

    fn read_valid_line(&mut self) -> Result<Option<Snapshot>> {
        while let Some(line) = self.lines.next()? {
            let frame = without_drawings(line.text);
            if frame.is_empty() || frame.starts_with(b"#") {
                continue;
            }
            ensure!(!frame.starts_with(b"((RSMP"), "logs of the MuJoCo server cannot be read");
            match self.reader.read(frame) {
                Ok(()) => {
                    self.has_frames = true;
                    return Ok(Some(self.reader.snapshot().clone()));
                }
                Err(error) if !self.has_frames => return Err(error.into()),
                Err(error) => {
                    self.garbled_lines += 1;
                    if self.garbled_lines < 8 || self.garbled_lines.is_power_of_two() {
                        let count = self.garbled_lines;
                        tracing::warn!("skipped line {} ({count} so far): {error}", line.number);
                    }
                }
            }
        }
        Ok(None)
    }
}

impl<R: Read> Iterator for ServerLog<R> {
    type Item = Result<(f64, Snapshot)>;

    fn next(&mut self) -> Option<Self::Item> {
        let snapshot = self.lookahead.pop_front().map(Ok).or_else(|| self.read_frame().transpose());
        Some(snapshot?.map(|snapshot| {
            let time = self.previous.map_or(0.0, |(time, clock)| {
                time + step(clock, snapshot.clock).unwrap_or(self.interval)
            });
            self.previous = Some((time, snapshot.clock));
            (time, snapshot)
        }))
    }
}

/// The time between two frames, if the game clock ran between them.
fn step(earlier_clock: f64, later_clock: f64) -> Option<f64> {
    Some(later_clock - earlier_clock).filter(|&step| step > 0.0 && step <= MAX_INTERVAL)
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
