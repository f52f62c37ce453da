//! A task of one's own for the tuner: how far forwards can the torso get without a fall?
//! `cargo run --release --example reach -- tune reach --from examples/reach --minutes 1 --out far`

use std::process::ExitCode;

use rabona::cli::Drills;
use rabona::{Drill, Practice, Team};

const REACH: &str = "reach";

#[derive(Clone, Default)]
struct Reaching {
    start: f64,
}

impl Drill for Reaching {
    const MEASURES: &[&str] = &["lunge_cm"];
    const SECONDS: f64 = 2.0;

    fn begin(&mut self, practice: &mut Practice<'_>) {
        self.start = practice.torso().origin().x();
        if let Some(motion) = practice.skills().repertoire().motion(REACH).cloned() {
            practice.skills().play(motion, false);
        }
    }

    fn coach(&mut self, practice: &mut Practice<'_>) {
        if !practice.skills().is_playing() {
            practice.award("lunge_cm", 100.0 * (practice.torso().origin().x() - self.start));
            practice.finish();
        }
    }
}

fn main() -> ExitCode {
    rabona::cli::main_with_drills(
        Team::default(),
        Drills::default().with(REACH, Reaching::default()),
    )
}
