//! A game's events, as the page shows them.

use std::collections::HashMap;

use rabona_protocol::{Pitch, PlayerId, Score, Side, Snapshot};
use serde_json::{Value, json};

use crate::env::torso_tracker::FALLEN_BELOW;

/// A fall or a foul counts again after so many seconds without it.
const QUIET_SECONDS: f64 = 1.0;

#[derive(Debug, Default)]
pub struct Report {
    events: Vec<Value>,
    score: Option<Score>,
    last_seen: HashMap<(PlayerId, &'static str), f64>,
}

impl Report {
    pub fn new(_: Pitch) -> Self {
        Self::default()
    }

    pub fn watch(&mut self, time: f64, snapshot: &Snapshot) {
        let Snapshot { score, teams, players, fouls, .. } = snapshot;
        let mut note = |kind: &str, side: Side, text: String| {
            self.events
                .push(json!({ "time": time, "kind": kind, "side": side as usize, "text": text }))
        };
        let before = self.score.replace(*score).unwrap_or(*score);
        for side in Side::BOTH.into_iter().filter(|&side| score[side] > before[side]) {
            note("goal", side, format!("Goal for {}, {}:{}", teams[side], score[0], score[1]));
        }
        let fallen = players.iter().filter(|player| player.torso.uprightness() < FALLEN_BELOW);
        let falls = fallen.map(|player| ("fall", player.id, "fall"));
        let fouls = fouls.iter().map(|foul| ("foul", foul.player, foul.kind.name()));
        for (kind, player @ PlayerId { side, unum }, what) in falls.chain(fouls) {
            let last = self.last_seen.insert((player, what), time);
            if last.is_none_or(|last| time - last > QUIET_SECONDS) {
                note(kind, side, format!("{} {unum}: {}", teams[side], what.replace('_', " ")));
            }
        }
    }

    pub fn event_count(&self) -> usize {
        self.events.len()
    }

    pub fn to_json(&self) -> Value {
        json!({ "events": self.events })
    }
}
