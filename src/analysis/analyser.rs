//! Turns a game's frames into events and totals.

use rabona_protocol::{PlayMode, Side, Snapshot};

use super::bodies::Bodies;
use super::calls::Calls;
use super::chases::Chases;
use super::event::{Event, EventKind, Moment, Outcome};
use super::goals::Goals;
use super::kick_lengths::KickLengths;
use super::plays::Plays;
use super::possession::Possession;
use super::torso_tracker::FRAME_SECONDS;
use super::totals::Totals;
use super::touches::{BallMotion, TouchDetector, is_open_play};
use crate::util::statistics::rounded;

/// Frames that come sooner are too close to give speeds.
const LEAST_INTERVAL: f64 = 0.75 * FRAME_SECONDS;

/// Follows one game, at any frame rate.
///
/// In all that it reports, a team's side is the one on which it started, and places are as
/// [`Snapshot::as_started`] gives them.
#[derive(Clone, Debug, Default)]
pub struct Analyser {
    touches: TouchDetector,
    plays: Plays,
    goals: Goals,
    possession: Possession,
    bodies: Bodies,
    kick_lengths: KickLengths,
    chases: Chases,
    calls: Calls,
    events: Vec<Event>,
    /// Of the previous frame.
    time: Option<f64>,
    players: [usize; 2],
    /// Frames of open play with the ball in each half.
    frames_in_half: [u64; 2],
}

impl Analyser {
    /// Takes the frame at `time` seconds, and returns the events that it decides. A shot or a pass
    /// is decided seconds after it began, so events do not come in the order of their times.
    pub fn observe(&mut self, time: f64, snapshot: &Snapshot) -> &[Event] {
        let snapshot = &*snapshot.as_started();
        let (moment, known) = (Moment { time, clock: snapshot.clock }, self.events.len());
        let seconds = self.time.map_or(FRAME_SECONDS, |previous| time - previous);
        self.calls.count_fouls(moment, snapshot, &mut self.events);
        self.players = Side::BOTH
            .map(|side| snapshot.players.iter().filter(|player| player.id.side == side).count());
        if !(0.0..LEAST_INTERVAL).contains(&seconds) {
            self.time = Some(time);
            // A log's times may start again with a new half.
            let seconds = if seconds > 0.0 { seconds } else { FRAME_SECONDS };
            self.follow_ball(moment, seconds, snapshot);
            self.calls.count_set_plays(seconds, snapshot);
            self.chases.observe(time, snapshot);
            if snapshot.mode != PlayMode::BeforeKickOff {
                self.bodies.observe(
                    moment,
                    seconds,
                    snapshot,
                    self.touches.velocity(),
                    &mut self.events,
                );
                self.kick_lengths.observe(seconds, snapshot);
            }
        }
        &self.events[known..]
    }

    fn follow_ball(&mut self, moment: Moment, seconds: f64, snapshot: &Snapshot) {
        (self.plays.robot, self.plays.pitch) = (snapshot.robot, snapshot.pitch);
        let (motion, events) = (self.touches.observe(moment, seconds, snapshot), &mut self.events);
        match motion {
            BallMotion::Touched(touch) => {
                self.plays.touch(touch, events);
                self.possession.touch(touch);
            }
            BallMotion::Deflected => self.plays.deflect(),
            BallMotion::Free | BallMotion::Placed => {}
        }
        let is_placed = matches!(motion, BallMotion::Placed);
        if !is_placed {
            self.plays.follow(moment, snapshot.ball, self.touches.velocity(), events);
        }
        if let Some((side, place)) =
            self.goals.observe(moment.time, snapshot, self.touches.velocity())
        {
            self.plays.goal(moment, side, place, events);
        }
        if is_placed || !is_open_play(snapshot.mode) {
            self.plays.stop(snapshot.mode, events);
        }
        self.possession.observe(moment, seconds, snapshot, events);
        self.frames_in_half[usize::from(snapshot.ball.x() > 0.0)] +=
            u64::from(snapshot.mode == PlayMode::PlayOn);
    }

    /// Decides the shot or pass that is still under way when the game ends, and returns its events.
    pub fn finish(&mut self) -> &[Event] {
        let known = self.events.len();
        self.plays.stop(PlayMode::GameOver, &mut self.events);
        &self.events[known..]
    }

    /// All so far, in the order in which they were decided.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// The share of open play.
    pub fn ball_in_right_half(&self) -> f64 {
        let all = self.frames_in_half.iter().sum::<u64>().max(1);
        rounded(self.frames_in_half[Side::Right] as f64 / all as f64, 2)
    }

    /// So far, by side.
    pub fn totals(&self) -> [Totals; 2] {
        let mut totals = Side::BOTH.map(|side| Totals {
            goals: self.goals.score()[side],
            players: self.players[side],
            ..Totals::default()
        });
        self.possession.fill_in(&mut totals);
        self.bodies.fill_in(&mut totals);
        self.kick_lengths.fill_in(&mut totals);
        self.chases.fill_in(&mut totals);
        self.calls.fill_in(&mut totals);
        for event in &self.events {
            count(event, &mut totals[event.side]);
        }
        totals
    }
}

fn count(event: &Event, team: &mut Totals) {
    match event.kind {
        EventKind::Shot => {
            team.shots += 1;
            team.shots_on_target += u32::from(event.outcome.is_some_and(Outcome::is_on_target));
        }
        EventKind::Pass => {
            team.passes += 1;
            team.passes_completed += u32::from(event.outcome == Some(Outcome::Completed));
        }
        EventKind::Save => team.saves += 1,
        EventKind::Fall => team.falls += 1,
        EventKind::Dive => team.dives += 1,
        EventKind::Foul => {
            *team.fouls.entry(event.foul.clone().unwrap_or_default()).or_default() += 1
        }
        EventKind::Goal | EventKind::Regain => {}
    }
}
