//! The players' speeds, falls and recoveries, and the keepers' dives.

use std::collections::BTreeMap;

use rabona_kinematics::Vec3;
use rabona_kinematics::frames::Field;
use rabona_protocol::{PlayerId, PlayerPose, Side, Snapshot, Unum};

use super::event::{Event, EventKind, Moment};
use super::stature::stature;
use super::torso_tracker::{self, FRAME_SECONDS, TorsoTracker};
use super::totals::{Sample, Totals};
use crate::util::statistics::rounded;

/// A fall may be due to contact if another torso was within this many statures, this recently.
const CONTACT_DISTANCE: f64 = 1.125;
const CONTACT_SECONDS: f64 = 1.5;
/// A keeper that goes down untouched has dived if it is within this many statures of its goal, and
/// the ball has come towards it at this many m/s, this recently.
const DIVE_DISTANCE: f64 = 8.75;
const THREAT_SPEED: f64 = 0.5;
const THREAT_SECONDS: f64 = 1.5;

#[derive(Clone, Debug, Default)]
pub struct Bodies {
    players: BTreeMap<PlayerId, Body>,
    teams: [Tally; 2],
}

#[derive(Clone, Debug, Default)]
struct Body {
    tracker: TorsoTracker,
    /// The game clock when another player was last near.
    last_contact: Option<f64>,
    is_diving: bool,
}

#[derive(Clone, Debug, Default)]
struct Tally {
    top_speed: f64,
    falls_without_contact: u32,
    recovery_seconds: Vec<f64>,
    /// The game clock when the ball last came towards this team's goal, in its half.
    last_threat: Option<f64>,
}

impl Bodies {
    /// `seconds` have passed since the previous frame.
    pub fn observe(
        &mut self,
        moment: Moment,
        seconds: f64,
        snapshot: &Snapshot,
        ball_velocity: Vec3<Field>,
        events: &mut Vec<Event>,
    ) {
        for side in Side::BOTH {
            if side.view(snapshot.ball).x() < 0.0 && side.view(ball_velocity).x() < -THREAT_SPEED {
                self.teams[side].last_threat = Some(moment.clock);
            }
        }
        let is_within = |clock: Option<f64>, seconds| {
            clock.is_some_and(|clock| (moment.clock - clock).abs() < seconds)
        };
        let (frames, stature) = ((seconds / FRAME_SECONDS).round() as u32, stature(snapshot.robot));
        let new_body = || Body { tracker: TorsoTracker::new(snapshot.robot), ..Body::default() };
        for player in &snapshot.players {
            let (body, team) = (
                self.players.entry(player.id).or_insert_with(new_body),
                &mut self.teams[player.id.side],
            );
            let place = player.torso.origin().xy();
            let is_near = |other: &PlayerPose| {
                other.id != player.id
                    && other.torso.origin().xy().distance(place) < CONTACT_DISTANCE * stature
            };
            if snapshot.players.iter().any(is_near) {
                body.last_contact = Some(moment.clock);
            }
            match body.tracker.watch_after(frames, &player.torso) {
                Some(torso_tracker::Event::Fell) => {
                    let is_untouched = !is_within(body.last_contact, CONTACT_SECONDS);
                    body.is_diving = is_untouched
                        && player.id.unum == Unum::KEEPER
                        && player.id.side.view(place).distance(snapshot.pitch.our_goal())
                            < DIVE_DISTANCE * stature
                        && is_within(team.last_threat, THREAT_SECONDS);
                    team.falls_without_contact += u32::from(is_untouched && !body.is_diving);
                    let kind = if body.is_diving { EventKind::Dive } else { EventKind::Fall };
                    events.push(Event::of_player(kind, moment, player.id, place));
                }
                Some(torso_tracker::Event::Recovered(seconds)) if !body.is_diving => {
                    team.recovery_seconds.push(seconds)
                }
                _ => {}
            }
            team.top_speed = team.top_speed.max(body.tracker.speed().unwrap_or(0.0));
        }
    }

    pub fn fill_in(&self, totals: &mut [Totals; 2]) {
        for (team, totals) in self.teams.iter().zip(totals) {
            totals.top_speed_m_s = rounded(team.top_speed, 2);
            totals.falls_without_contact = team.falls_without_contact;
            totals.recovery_s = Sample::of(&team.recovery_seconds);
        }
    }
}
