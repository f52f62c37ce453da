//! The rows that were asked for, printed as they come.

use rabona::kinematics::Robot;

use crate::process::Usage;

/// Each with its factor on a job's size.
pub const SIZES: [(&str, usize); 2] = [("small", 1), ("large", 10)];

pub struct Table {
    /// A row is timed if its label has all of these.
    words: Vec<String>,
}

impl Table {
    pub fn new(words: Vec<String>) -> Self {
        Self { words }
    }

    pub fn print_header(&self) {
        println!("CPU time and peak memory, and each other's time over this build's\n");
        println!(
            "{:<58}{:>19}{:>27}{:>27}",
            "", "this build", "the other build", "the real server"
        );
    }

    /// `measure` gives this build's usage, and then the other build's and the real server's.
    pub fn row(&self, robot: Robot, label: &str, measure: impl FnOnce() -> [Option<Usage>; 3]) {
        let label = format!("{:<4}{label}", robot.name());
        if !self.words.iter().all(|word| label.contains(word)) {
            return;
        }
        let [ours, others @ ..] = measure();
        let ours = ours.unwrap_or_else(|| panic!("it has failed: {label}"));
        let others = others.map(|other| {
            let ratio = |other: Usage| other.cpu_seconds / ours.cpu_seconds;
            other.map_or("-".to_owned(), |it| format!("{}{:>8.2}", cell(it), ratio(it)))
        });
        println!("{label:<58}{}{:>27}{:>27}", cell(ours), others[0], others[1]);
    }
}

fn cell(Usage { cpu_seconds, peak_megabytes }: Usage) -> String {
    let time = match cpu_seconds {
        ..0.005 => format!("{:.1} us", cpu_seconds * 1e6),
        _ => format!("{cpu_seconds:.3} s "),
    };
    format!("{time:>11}{:>8}", peak_megabytes.map(|it| format!("{it:.0} MB")).unwrap_or_default())
}
