//! A game's events and statistics, as the page shows them.

use rabona_protocol::Snapshot;
use serde::Serialize;
use serde_json::{Value, json};

use super::frame::compact;
use crate::analysis::analyser::Analyser;
use crate::analysis::event::{Event, EventKind};
use crate::analysis::totals::rows;
use crate::util::statistics::rounded;

#[derive(Debug, Serialize)]
struct NamedEvent {
    /// Its places are in the server's frame, like those of the frames.
    #[serde(flatten)]
    event: Event,
    text: String,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    ends_changed: bool,
}

#[derive(Debug, Default)]
pub struct Report {
    analyser: Analyser,
    /// In the order of their times.
    events: Vec<NamedEvent>,
    /// The last frame, as if the teams had kept their ends.
    previous: Snapshot,
    /// The time of the first frame after a change of ends.
    ends_changed_at: Option<f64>,
}

impl Report {
    pub fn watch(&mut self, time: f64, snapshot: &Snapshot) {
        if snapshot.has_changed_ends {
            self.ends_changed_at.get_or_insert(rounded(time, 2));
        }
        let before = std::mem::replace(&mut self.previous, snapshot.as_started().into_owned());
        for mut event in self.analyser.observe(time, snapshot).to_vec() {
            // By the frame that reports a foul, the referee has moved the offender away.
            let mut players = before.players.iter().filter(|_| event.kind == EventKind::Foul);
            let offender = players.find(|player| {
                (player.id.side, Some(player.id.unum.get())) == (event.side, event.unum)
            });
            event.from =
                offender.map_or(event.from, |player| compact(player.torso.origin().xy().raw()));
            self.add(event);
        }
    }

    /// Decides the shot or pass that is under way as the game ends.
    pub fn finish(&mut self) {
        for event in self.analyser.finish().to_vec() {
            self.add(event);
        }
    }

    fn add(&mut self, event: Event) {
        let Some(text) = describe(&event, &self.previous) else { return };
        let ends_changed = self.ends_changed_at.is_some_and(|time| time <= event.time);
        let event = if ends_changed { event.turned() } else { event };
        let place = self.events.partition_point(|known| known.event.time <= event.time);
        self.events.insert(place, NamedEvent { event, text, ends_changed });
    }

    pub fn event_count(&self) -> usize {
        self.events.len()
    }

    pub fn to_json(&self) -> Value {
        let statistics = rows(&self.analyser.totals());
        json!({ "teams": self.previous.teams, "events": self.events, "statistics": statistics })
    }
}

/// Changes of possession are too frequent to list, and have no text.
fn describe(event: &Event, Snapshot { teams, score, .. }: &Snapshot) -> Option<String> {
    let team = &teams[event.side];
    let number = event.unum.map(|unum| format!(" {unum}")).unwrap_or_default();
    let detail = match event.kind {
        EventKind::Regain => return None,
        EventKind::Goal => {
            let scorer = match (event.unum, event.own_goal_by) {
                (Some(unum), _) => format!(", by number {unum}"),
                (_, Some(unum)) => {
                    format!(", an own goal by {} {unum}", teams[event.side.opponent()])
                }
                _ => String::new(),
            };
            return Some(format!("Goal for {team}, {}:{}{scorer}", score[0], score[1]));
        }
        _ => match (event.receiver, event.outcome, &event.foul) {
            (Some(receiver), ..) => format!(" to {receiver}"),
            (_, Some(outcome), _) => format!(", {outcome}"),
            (.., Some(foul)) => format!(", {foul}"),
            _ => String::new(),
        },
    };
    Some(format!("{team}{number}: {}{}", event.kind, detail.replace('_', " ")))
}
