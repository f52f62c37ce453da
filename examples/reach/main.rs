//! A task of one's own for the tuner: how far forwards can the torso get without a fall?
//! `cargo run --release --example reach -- tune reach --from examples/reach --minutes 1 --out far`

use std::process::ExitCode;

use rabona::cli::Drills;
use rabona::{Drill, Episode, Team};

const REACH: &str = "reach";

#[derive(Clone, Default)]
struct Reaching {
    start: f64,
}

impl Drill for Reaching {
    const MEASURES: &[&str] = &["lunge_cm"];
    const SECONDS: f64 = 2.0;

    fn begin(&mut self, episode: &mut Episode<'_>) {
        self.start = episode.torso().origin().x();
        if let Some(motion) = episode.skills().repertoire().motion(REACH).cloned() {
            episode.skills().play(motion, false);
        }
    }

    fn coach(&mut self, episode: &mut Episode<'_>) {
        if !episode.skills().is_playing() {
            episode.reward("lunge_cm", 100.0 * (episode.torso().origin().x() - self.start));
            episode.terminate();
        }
    }
}

fn main() -> ExitCode {
    rabona::cli::main_with_drills(
        Team::default(),
        Drills::default().with(REACH, Reaching::default()),
    )
}
