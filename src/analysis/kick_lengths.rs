//! How far kicks go, from the strike until the ball rests, is played again or leaves play.

use rabona_kinematics::Vec2;
use rabona_kinematics::frames::Field;
use rabona_protocol::{PlayMode, Side, Snapshot};

use super::stature::stature;
use super::totals::{Sample, Totals};

/// A kick takes the ball past this speed, and adds at least this much. In m/s.
const KICK_SPEED: f64 = 2.0;
const KICK_SPEED_GAIN: f64 = 0.5;
/// A slower ball is at rest, and a faster one has been moved. In m/s.
const REST_SPEED: f64 = 0.05;
const TELEPORT_SPEED: f64 = 20.0;
/// The kicker is within this of the ball, in statures.
const KICKING_DISTANCE: f64 = 1.5;

#[derive(Clone, Debug, Default)]
pub struct KickLengths {
    ball: Vec2<Field>,
    ball_speed: f64,
    /// Who made the kick that is under way, and from where.
    kick: Option<(Side, Vec2<Field>)>,
    lengths: [Vec<f64>; 2],
}

impl KickLengths {
    /// `seconds` have passed since the previous frame.
    pub fn observe(&mut self, seconds: f64, snapshot: &Snapshot) {
        let (ball, is_in_play) = (snapshot.ball.xy(), snapshot.mode == PlayMode::PlayOn);
        let speed = ball.distance(self.ball) / seconds;
        let is_struck = is_in_play
            && (KICK_SPEED..TELEPORT_SPEED).contains(&speed)
            && speed > self.ball_speed + KICK_SPEED_GAIN;
        let kicker = if is_struck { self.kicker(snapshot) } else { None };
        if let Some((side, start)) = self.kick {
            let length = start.distance(self.ball);
            let is_kicked_again =
                kicker.is_some() && length > KICKING_DISTANCE * stature(snapshot.robot);
            if !is_in_play || !(REST_SPEED..=TELEPORT_SPEED).contains(&speed) || is_kicked_again {
                self.lengths[side].push(length);
                self.kick = None;
            }
        }
        self.kick = self.kick.or(kicker.map(|side| (side, self.ball)));
        (self.ball, self.ball_speed) = (ball, speed);
    }

    /// The side of the player who is nearest to where the ball was.
    fn kicker(&self, snapshot: &Snapshot) -> Option<Side> {
        let distances = snapshot
            .players
            .iter()
            .map(|player| (player.torso.origin().xy().distance(self.ball), player.id.side));
        let (distance, side) = distances.min_by(|a, b| a.0.total_cmp(&b.0))?;
        (distance < KICKING_DISTANCE * stature(snapshot.robot)).then_some(side)
    }

    pub fn fill_in(&self, totals: &mut [Totals; 2]) {
        for side in Side::BOTH {
            totals[side].kicks_m = Sample::of(&self.lengths[side]);
        }
    }
}
