//! Which team has the ball, and how long the other takes to win it back.

use rabona_protocol::{Phase, PlayMode, Side, Snapshot};

use super::event::{Event, EventKind, Moment};
use super::totals::{Sample, Totals};
use super::touches::{Touch, is_open_play, set_play_taker};
use crate::util::statistics::rounded;

/// A team has won the ball when its touch has gone unanswered for this long. Without this, every
/// tackle would change possession several times.
const CONTROL_SECONDS: f64 = 1.0;

#[derive(Clone, Debug, Default)]
pub struct Possession {
    holder: Option<Side>,
    /// Seconds of open play since the holder won the ball, up to the challenge if there is one.
    spell: f64,
    challenge: Option<Challenge>,
    /// Seconds of open play, by side.
    held: [f64; 2],
    regain_seconds: [Vec<f64>; 2],
}

/// A touch by the team without the ball, which the holder has not answered yet.
#[derive(Clone, Copy, Debug)]
struct Challenge {
    touch: Touch,
    seconds: f64,
}

impl Possession {
    pub fn touch(&mut self, touch: Touch) {
        if *self.holder.get_or_insert(touch.player.side) == touch.player.side {
            self.repel_challenge();
        } else {
            self.challenge.get_or_insert(Challenge { touch, seconds: 0.0 });
        }
    }

    /// `seconds` have passed since the previous frame.
    pub fn observe(
        &mut self,
        moment: Moment,
        seconds: f64,
        snapshot: &Snapshot,
        events: &mut Vec<Event>,
    ) {
        if is_open_play(snapshot.mode) {
            return self.play_on(seconds, events);
        }
        self.repel_challenge();
        let is_kick_off = matches!(snapshot.mode, PlayMode::For(_, Phase::KickOff));
        match set_play_taker(snapshot.mode) {
            Some(taker) if !is_kick_off && self.holder == Some(taker.opponent()) => {
                events.push(Event::of_team(EventKind::Regain, moment, taker, snapshot.ball.xy()));
                self.turn_over(taker);
            }
            Some(taker) if !is_kick_off => self.holder = Some(taker),
            // Conceding a goal is no way to win the ball back.
            taker => (self.holder, self.spell) = (taker, 0.0),
        }
    }

    fn play_on(&mut self, seconds: f64, events: &mut Vec<Event>) {
        let Some(challenge) = &mut self.challenge else { return self.credit(seconds) };
        challenge.seconds += seconds;
        if let Some(Challenge { touch, seconds }) =
            self.challenge.take_if(|challenge| challenge.seconds >= CONTROL_SECONDS)
        {
            events.push(Event::of_player(
                EventKind::Regain,
                touch.moment,
                touch.player,
                touch.place,
            ));
            self.turn_over(touch.player.side);
            self.credit(seconds);
        }
    }

    fn repel_challenge(&mut self) {
        if let Some(challenge) = self.challenge.take() {
            self.credit(challenge.seconds);
        }
    }

    fn turn_over(&mut self, winner: Side) {
        self.regain_seconds[winner].push(std::mem::take(&mut self.spell));
        self.holder = Some(winner);
    }

    fn credit(&mut self, seconds: f64) {
        if let Some(holder) = self.holder {
            self.held[holder] += seconds;
            self.spell += seconds;
        }
    }

    pub fn fill_in(&self, totals: &mut [Totals; 2]) {
        let all: f64 = self.held.iter().sum();
        if all > 0.0 {
            let left = rounded(self.held[Side::Left] / all, 2);
            (totals[Side::Left].possession, totals[Side::Right].possession) =
                (left, rounded(1.0 - left, 2));
        }
        for side in Side::BOTH {
            totals[side].regain_s = Sample::of(&self.regain_seconds[side]);
        }
    }
}
