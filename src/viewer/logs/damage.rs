//! What is missing from a log.

use std::fmt::Display;

#[derive(Debug, Default)]
pub struct Damage {
    garbled_lines: u64,
    first_garbled_line: u64,
    pub is_cut_short: bool,
}

impl Damage {
    /// Counts a line that cannot be read, or not all of it.
    pub fn skip(&mut self, line: u64, cause: impl Display) {
        self.garbled_lines += 1;
        if self.garbled_lines == 1 {
            self.first_garbled_line = line;
        }
        if self.garbled_lines < 8 || self.garbled_lines.is_power_of_two() {
            tracing::warn!("line {line} is garbled ({} so far): {cause}", self.garbled_lines);
        }
    }

    /// In words. A whole log has none.
    pub fn flaws(&self) -> Vec<String> {
        let first = self.first_garbled_line;
        let garbled = match self.garbled_lines {
            0 => None,
            1 => Some(format!("line {first} of the log is garbled")),
            lines => Some(format!("{lines} lines of the log are garbled, from line {first} on")),
        };
        let cut = self.is_cut_short.then(|| "the log is cut short".to_owned());
        garbled.into_iter().chain(cut).collect()
    }
}
