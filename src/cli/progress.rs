//! Progress on stderr: a bar on a terminal, and a line now and then in a log.

use std::sync::atomic::{AtomicU64, Ordering};

use indicatif::{ProgressBar, ProgressStyle};

const STEPS: u64 = 1000;
const STEPS_PER_LINE: u64 = 100;

#[derive(Debug)]
pub struct Progress {
    bar: ProgressBar,
    lines: AtomicU64,
}

pub fn progress_bar(what: &'static str) -> Progress {
    let style = ProgressStyle::with_template("{prefix} {bar:30} {percent:>3}% {eta:>4} {msg}")
        .expect("the template is valid");
    Progress {
        bar: ProgressBar::new(STEPS).with_style(style).with_prefix(what),
        lines: AtomicU64::new(0),
    }
}

impl Progress {
    /// `done` runs from 0 to 1.
    pub fn show(&self, done: f64, message: String) {
        let position = (done.min(1.0) * STEPS as f64) as u64;
        let line = position / STEPS_PER_LINE;
        if self.bar.is_hidden() && self.lines.fetch_max(line, Ordering::Relaxed) < line {
            tracing::info!("{} {:>3}% {message}", self.bar.prefix(), position * 100 / STEPS);
        }
        self.bar.set_position(position);
        self.bar.set_message(message);
    }

    /// Hides the bar while `print` writes.
    pub fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        self.bar.suspend(print)
    }

    pub fn finish(&self) {
        self.bar.finish_and_clear();
    }
}
