//! The referee's calls: fouls and set plays.

use std::collections::BTreeMap;

use rabona_protocol::{Foul, PlayMode, Side, Snapshot};

use super::event::{Event, EventKind, Moment};
use super::totals::Totals;
use super::touches::set_play_taker;

/// The referee drops the ball after 15 s, or 20 s under newer rules.
const UNTAKEN_SECONDS: f64 = 14.9;

#[derive(Clone, Debug, Default)]
pub struct Calls {
    /// The whole second of the game clock in which each foul was last counted.
    counted: BTreeMap<Foul, i64>,
    mode: Option<PlayMode>,
    /// The game clock when the current mode began, and in the previous frame.
    mode_since: f64,
    clock: f64,
    set_plays: [u32; 2],
    set_plays_not_taken: [u32; 2],
}

impl Calls {
    pub fn count_fouls(&mut self, moment: Moment, snapshot: &Snapshot, events: &mut Vec<Event>) {
        // The server repeats a foul for as long as it holds the robot off the pitch.
        let second = moment.clock as i64;
        for &foul in &snapshot.fouls {
            if self
                .counted
                .get(&foul)
                .is_none_or(|last| !(0..=1).contains(&second.saturating_sub(*last)))
            {
                self.counted.insert(foul, second);
                let offender = snapshot.players.iter().find(|player| player.id == foul.player);
                let place = offender.map_or(snapshot.ball, |player| player.torso.origin()).xy();
                let event = Event::of_player(EventKind::Foul, moment, foul.player, place);
                events.push(Event { foul: Some(foul.kind.name().to_owned()), ..event });
            }
        }
    }

    /// `seconds` have passed since the previous frame.
    pub fn count_set_plays(&mut self, seconds: f64, &Snapshot { mode, clock, .. }: &Snapshot) {
        if self.mode != Some(mode) {
            // Sparse frames miss up to one interval at either end of the set play.
            let has_timed_out = self.clock - self.mode_since + 2.0 * seconds > UNTAKEN_SECONDS;
            if let Some(taker) = self.mode.and_then(set_play_taker) {
                self.set_plays_not_taken[taker] += u32::from(has_timed_out);
            }
            if let Some(taker) = set_play_taker(mode) {
                self.set_plays[taker] += 1;
            }
            (self.mode, self.mode_since) = (Some(mode), clock);
        }
        self.clock = clock;
    }

    pub fn fill_in(&self, totals: &mut [Totals; 2]) {
        for side in Side::BOTH {
            totals[side].set_plays = self.set_plays[side];
            totals[side].set_plays_not_taken = self.set_plays_not_taken[side];
        }
    }
}
