//! A server's log or a web replay, as a stream of snapshots with their times.

use std::collections::VecDeque;
use std::io::Read;

use anyhow::{Context, Result, ensure};
use rabona_protocol::Snapshot;

use super::damage::Damage;
use super::kind::{Peeked, is_web_replay};
use super::server_log::ServerLog;
use super::web_replay::WebReplay;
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

/// A snapshot, after its time in seconds if the file states that.
type Frame = (Option<f64>, Snapshot);

#[derive(Debug)]
enum Format {
    Server(ServerLog),
    Web(WebReplay),
}

/// Yields each frame's time in seconds since the first, and its snapshot.
///
/// Most logs carry only the game clock, which stands still before a kick-off. Such frames are spaced
/// like those in which it runs. Garbled lines are skipped with a warning.
#[derive(Debug)]
pub struct GameLog<R> {
    lines: LineReader<Peeked<R>>,
    format: Format,
    /// What is missing from the part that has been read.
    pub damage: Damage,
    lookahead: VecDeque<Frame>,
    interval: f64,
    /// The time and the game clock of the last frame that was yielded.
    previous: Option<(f64, f64)>,
}

impl<R: Read> GameLog<R> {
    pub fn new(text: R) -> Result<Self> {
        let text = Peeked::new(text)?;
        let format = match is_web_replay(text.start()) {
            true => Format::Web(WebReplay::default()),
            false => Format::Server(ServerLog::new()),
        };
        let mut log = Self {
            lines: LineReader::new(text, MAX_LINE_BYTES),
            format,
            damage: Damage::default(),
            lookahead: VecDeque::new(),
            interval: DEFAULT_INTERVAL,
            previous: None,
        };
        log.measure_interval()?;
        ensure!(!log.lookahead.is_empty(), "it is empty");
        Ok(log)
    }

    fn measure_interval(&mut self) -> Result<()> {
        let mut steps = Vec::new();
        while steps.len() < INTERVAL_SAMPLES
            && self.lookahead.len() < MAX_LOOKAHEAD
            && let Some((time, snapshot)) = self.read_frame()?
        {
            let last = self.lookahead.back();
            steps.extend(last.and_then(|(last_time, last)| match last_time.zip(time) {
                Some((earlier, later)) => step(earlier, later),
                None => step(last.clock, snapshot.clock),
            }));
            self.lookahead.push_back((time, snapshot));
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

    fn read_frame(&mut self) -> Result<Option<Frame>> {
        self.read_lines().with_context(|| format!("line {}", self.lines.number()))
    }

    fn read_lines(&mut self) -> Result<Option<Frame>> {
        while let Some(line) = self.lines.next()? {
            let frame = match &mut self.format {
                Format::Server(log) => log.read(&line, &mut self.damage)?,
                Format::Web(replay) => replay.read(&line, &mut self.damage)?,
            };
            if frame.is_some() {
                return Ok(frame);
            }
        }
        Ok(match &mut self.format {
            Format::Server(_) => None,
            Format::Web(replay) => replay.finish(&mut self.damage),
        })
    }
}

impl<R: Read> Iterator for GameLog<R> {
    type Item = Result<(f64, Snapshot)>;

    fn next(&mut self) -> Option<Self::Item> {
        let frame = self.lookahead.pop_front().map(Ok).or_else(|| self.read_frame().transpose());
        Some(frame?.map(|(stated, snapshot)| {
            let time = self.previous.map_or(stated.unwrap_or(0.0), |(time, clock)| {
                let by_clock = time + step(clock, snapshot.clock).unwrap_or(self.interval);
                stated.filter(|&stated| stated > time).unwrap_or(by_clock)
            });
            self.previous = Some((time, snapshot.clock));
            (time, snapshot)
        }))
    }
}

/// The time between two frames, if the clock ran between them.
fn step(earlier_clock: f64, later_clock: f64) -> Option<f64> {
    Some(later_clock - earlier_clock).filter(|&step| step > 0.0 && step <= MAX_INTERVAL)
}
