//! One game's statistics.

use std::path::Path;

use anyhow::Result;
use rabona_kinematics::Robot;
use rabona_protocol::{Pitch, Side};
use serde_json::{Value, json};

use crate::analysis::analyser::Analyser;
use crate::analysis::event::Event;
use crate::analysis::torso_tracker::{CYCLES_PER_FRAME, FRAME_SECONDS};
use crate::analysis::totals::Totals;
use crate::matches::outcome::Outcome;
use crate::team::Team;
use crate::util::statistics::rounded;
use crate::viewer::games::for_each_snapshot;

/// Left and right are the sides on which the teams started.
#[derive(Debug)]
pub struct Game {
    pub names: [String; 2],
    pub totals: [Totals; 2],
    /// In the order of their times.
    pub events: Vec<Event>,
    pub robot: Robot,
    pub pitch: Pitch,
    /// What its record lacks, in words.
    pub flaws: Vec<String>,
    /// The time of its last frame.
    seconds: f64,
    ball_in_right_half: f64,
}

impl Game {
    pub fn read(path: &Path, team: &Team) -> Result<Self> {
        let (mut robot, mut pitch) = Default::default();
        let mut analyser = Analyser::default();
        let (mut names, mut seconds) = (Side::BOTH.map(|side| side.to_string()), 0.0);
        let flaws = for_each_snapshot(path, team, |time, snapshot| {
            analyser.observe(time, &snapshot);
            (seconds, robot, pitch) = (time, snapshot.robot, snapshot.pitch);
            for side in Side::BOTH.into_iter().filter(|&side| !snapshot.teams[side].is_empty()) {
                names[snapshot.starting_side(side)].clone_from(&snapshot.teams[side]);
            }
            Ok(())
        })?;
        analyser.finish();
        let (totals, mut events) = (analyser.totals(), analyser.events().to_vec());
        events.sort_by(|a, b| a.time.total_cmp(&b.time));
        let ball_in_right_half = analyser.ball_in_right_half();
        Ok(Self { names, totals, events, robot, pitch, flaws, seconds, ball_in_right_half })
    }

    /// A stored result has no events, and so needs no pitch.
    pub fn of_outcome(outcome: &Outcome) -> Self {
        let frames = outcome.cycles / u64::from(CYCLES_PER_FRAME);
        Self {
            names: outcome.names.clone(),
            totals: Side::BOTH.map(|side| outcome.totals(side).clone()),
            events: Vec::new(),
            robot: Robot::default(),
            pitch: Pitch::default(),
            flaws: Vec::from_iter(outcome.abandoned.then(|| "the game was abandoned".to_owned())),
            seconds: rounded(frames.saturating_sub(1) as f64 * FRAME_SECONDS, 2),
            ball_in_right_half: outcome.ball_in_right_half,
        }
    }

    pub fn to_json(&self) -> Value {
        json!({
            "seconds": self.seconds,
            "whole": self.flaws.is_empty(),
            "ball_in_right_half": self.ball_in_right_half,
            "left": self.totals[Side::Left],
            "right": self.totals[Side::Right],
            "names": self.names,
            "events": self.events,
        })
    }
}
