//! A game's events and statistics, as the page shows them.

use rabona_protocol::{Pitch, Snapshot};
use serde::Serialize;
use serde_json::{Value, json};

use super::frame::compact;
use crate::env::analysis::analyser::Analyser;
use crate::env::analysis::event::{Event, EventKind};
use crate::env::analysis::totals::rows;

#[derive(Debug, Serialize)]
struct NamedEvent {
    #[serde(flatten)]
    event: Event,
    text: String,
}

#[derive(Debug)]
pub struct Report {
    analyser: Analyser,
    /// In the order of their times.
    events: Vec<NamedEvent>,
    previous: Snapshot,
}

impl Report {
    pub fn new(pitch: Pitch) -> Self {
        Self { analyser: Analyser::new(pitch), events: Vec::new(), previous: Snapshot::default() }
    }

    pub fn watch(&mut self, time: f64, snapshot: &Snapshot) {
        for mut event in self.analyser.observe(time, snapshot).to_vec() {
            // By the frame that reports a foul, the referee has moved the offender away.
            let mut players =
                self.previous.players.iter().filter(|_| event.kind == EventKind::Foul);
            let offender = players.find(|player| {
                (player.id.side, Some(player.id.unum.get())) == (event.side, event.unum)
            });
            event.from =
                offender.map_or(event.from, |player| compact(player.torso.origin().xy().raw()));
            add(&mut self.events, event, snapshot);
        }
        self.previous.clone_from(snapshot);
    }

    /// Decides the shot or pass that is under way as the game ends.
    pub fn finish(&mut self) {
        for event in self.analyser.finish() {
            add(&mut self.events, event.clone(), &self.previous);
        }
    }

    pub fn event_count(&self) -> usize {
        self.events.len()
    }

    pub fn to_json(&self) -> Value {
        let statistics = rows(&self.analyser.totals());
        json!({ "teams": self.previous.teams, "events": self.events, "statistics": statistics })
    }
}

fn add(events: &mut Vec<NamedEvent>, event: Event, snapshot: &Snapshot) {
    if let Some(text) = describe(&event, snapshot) {
        let place = events.partition_point(|known| known.event.time <= event.time);
        events.insert(place, NamedEvent { event, text });
    }
}

/// Changes of possession are too frequent to list, and have no text.
fn describe(event: &Event, Snapshot { teams, score, .. }: &Snapshot) -> Option<String> {
    let team = &teams[event.side];
    let number = event.unum.map(|unum| format!(" {unum}")).unwrap_or_default();
    let detail = match event.kind {
        EventKind::Regain => return None,
        EventKind::Goal => {
            let scorer = event.unum.map(|unum| format!(", by number {unum}")).unwrap_or_default();
            return Some(format!("Goal for {team}, {}:{}{scorer}", score[0], score[1]));
        }
        _ => {
            match (event.receiver, event.foul.as_deref().or(event.outcome.map(|end| end.name()))) {
                (Some(receiver), _) => format!(" to {receiver}"),
                (None, Some(name)) => format!(", {}", name.replace('_', " ")),
                (None, None) => String::new(),
            }
        }
    };
    Some(format!("{team}{number}: {}{detail}", event.kind.name()))
}
