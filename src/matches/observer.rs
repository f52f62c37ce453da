//! A game's statistics, from its monitor frames.

use std::collections::BTreeMap;

use rabona_kinematics::Vec2;
use rabona_kinematics::frames::Field;
use rabona_protocol::{Foul, Phase, PlayMode, PlayerId, PlayerPose, Side, Snapshot};
use serde::Serialize;

use crate::env::torso_tracker::{Event, FRAME_SECONDS, TorsoTracker};
use crate::util::statistics::{median, rounded};

/// A kick takes the ball past the first speed, and ends below the second. Past the third, the ball
/// has been moved. All in m/s.
const KICK_SPEED: f64 = 2.0;
const REST_SPEED: f64 = 0.05;
const TELEPORT_SPEED: f64 = 20.0;
const KICK_SPEED_GAIN: f64 = 0.5;
/// The kicker is within this of the ball, in metres.
const KICKING_DISTANCE: f64 = 0.6;
/// A fall may be due to contact if another torso was within these metres in so many seconds before.
const CONTACT_DISTANCE: f64 = 0.45;
const CONTACT_SECONDS: f64 = 1.5;
/// The referee drops the ball after 15 s. A set play that lasts this long has not been taken.
const UNTAKEN_SECONDS: f64 = 14.9;

#[derive(Clone, Debug, Serialize)]
pub struct Sample {
    pub n: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub median: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max: Option<f64>,
}

impl Sample {
    fn of(values: &[f64]) -> Self {
        let [median, max] = [median(values), values.iter().copied().reduce(f64::max)]
            .map(|value| Some(rounded(value?, 2)));
        Self { n: values.len(), median, max }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct TeamRecord {
    pub goals: u32,
    /// On the pitch at the end.
    pub players: usize,
    pub top_speed_m_s: f64,
    pub kicks_m: Sample,
    pub falls: u32,
    /// A keeper's dives are among them.
    pub falls_without_contact: u32,
    pub recovery_s: Sample,
    pub fouls: BTreeMap<&'static str, u32>,
    /// Kick-offs are among them.
    pub set_plays: u32,
    pub set_plays_not_taken: u32,
}

#[derive(Debug, Default)]
struct Tally {
    top_speed: f64,
    kicks: Vec<f64>,
    falls: u32,
    falls_without_contact: u32,
    set_plays: u32,
    set_plays_not_taken: u32,
    recoveries: Vec<f64>,
    fouls: BTreeMap<&'static str, u32>,
}

#[derive(Debug, Default)]
pub struct Observer {
    tallies: [Tally; 2],
    trackers: BTreeMap<PlayerId, TorsoTracker>,
    /// The clock when each player was last near another.
    contacts: BTreeMap<PlayerId, f64>,
    /// The play mode, and the clock when it began unless it has been found overdue.
    mode: Option<(PlayMode, Option<f64>)>,
    /// The second in which each foul was last counted.
    counted: BTreeMap<Foul, i64>,
    ball: Vec2<Field>,
    ball_speed: f64,
    /// By whom and from where.
    kick: Option<(Side, Vec2<Field>)>,
    /// Frames of open play with the ball in each half.
    halves: [u64; 2],
}

impl Observer {
    pub fn watch(&mut self, snapshot: &Snapshot) {
        for player in &snapshot.players {
            let (tracker, tally) =
                (self.trackers.entry(player.id).or_default(), &mut self.tallies[player.id.side]);
            let is_near = |other: &PlayerPose| {
                let offset = other.torso.origin() - player.torso.origin();
                other.id != player.id && offset.xy().length() < CONTACT_DISTANCE
            };
            if snapshot.players.iter().any(is_near) {
                self.contacts.insert(player.id, snapshot.clock);
            }
            match tracker.watch(&player.torso) {
                Some(Event::Fell) => {
                    let is_recent = |clock: &f64| (snapshot.clock - clock).abs() < CONTACT_SECONDS;
                    tally.falls += 1;
                    tally.falls_without_contact +=
                        u32::from(!self.contacts.get(&player.id).is_some_and(is_recent));
                }
                Some(Event::Recovered(seconds)) => tally.recoveries.push(seconds),
                None => {}
            }
            tally.top_speed = tally.top_speed.max(tracker.speed().unwrap_or(0.0));
        }
        // A removal repeats its entry while the robot is held.
        let second = snapshot.clock as i64;
        for &foul in &snapshot.fouls {
            if self.counted.get(&foul).is_none_or(|last| !(0..=1).contains(&(second - last))) {
                self.counted.insert(foul, second);
                *self.tallies[foul.player.side].fouls.entry(foul.kind.name()).or_default() += 1;
            }
        }
        self.watch_ball(snapshot);
        self.watch_set_plays(snapshot);
    }

    fn watch_set_plays(&mut self, &Snapshot { mode, clock, .. }: &Snapshot) {
        let earlier = self.mode.filter(|&(earlier, _)| earlier == mode);
        let since = earlier.map_or(Some(clock), |(_, since)| since);
        let is_overdue = since.is_some_and(|since| clock - since > UNTAKEN_SECONDS);
        self.mode = Some((mode, since.filter(|_| !is_overdue)));
        if let PlayMode::For(side, phase) = mode
            && !matches!(phase, Phase::Goal | Phase::Pass)
        {
            self.tallies[side].set_plays += u32::from(earlier.is_none());
            self.tallies[side].set_plays_not_taken += u32::from(is_overdue);
        }
    }

    fn watch_ball(&mut self, snapshot: &Snapshot) {
        let (ball, is_in_play) = (snapshot.ball.xy(), snapshot.mode == PlayMode::PlayOn);
        let speed = ball.distance(self.ball) / FRAME_SECONDS;
        let is_struck = is_in_play
            && (KICK_SPEED..TELEPORT_SPEED).contains(&speed)
            && speed > self.ball_speed + KICK_SPEED_GAIN;
        let distances = snapshot
            .players
            .iter()
            .filter(|_| is_struck)
            .map(|player| (player.torso.origin().xy().distance(self.ball), player.id.side));
        let kicker = distances
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .filter(|&(distance, _)| distance < KICKING_DISTANCE);
        if let Some((side, start)) = self.kick {
            let length = start.distance(self.ball);
            if !is_in_play
                || !(REST_SPEED..=TELEPORT_SPEED).contains(&speed)
                || kicker.is_some() && length > KICKING_DISTANCE
            {
                self.tallies[side].kicks.push(length);
                self.kick = None;
            }
        }
        self.kick = self.kick.or(kicker.map(|(_, side)| (side, self.ball)));
        self.halves[usize::from(ball.x() > 0.0)] += u64::from(is_in_play);
        (self.ball, self.ball_speed) = (ball, speed);
    }

    /// The share of open play.
    pub fn ball_in_right_half(&self) -> f64 {
        rounded(self.halves[Side::Right] as f64 / self.halves.iter().sum::<u64>().max(1) as f64, 2)
    }

    pub fn record(&self, side: Side, last: &Snapshot) -> TeamRecord {
        let tally = &self.tallies[side];
        TeamRecord {
            goals: last.score[side],
            players: last.players.iter().filter(|player| player.id.side == side).count(),
            top_speed_m_s: rounded(tally.top_speed, 2),
            kicks_m: Sample::of(&tally.kicks),
            falls: tally.falls,
            falls_without_contact: tally.falls_without_contact,
            set_plays: tally.set_plays,
            set_plays_not_taken: tally.set_plays_not_taken,
            recovery_s: Sample::of(&tally.recoveries),
            fouls: tally.fouls.clone(),
        }
    }
}
