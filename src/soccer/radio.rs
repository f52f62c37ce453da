//! Team communication: players take turns to send a report of 128 bits.
//!
//! A message is one number. A quarter of it is a checksum over the rest, the
//! team's name and the turn, so an opponent's, a garbled or a repeated message fails.

use std::f64::consts::PI;
use std::ops::RangeInclusive;

use rabona_kinematics::frames::Field;
use rabona_kinematics::{Pose, Vec2};
use rabona_protocol::{CYCLE, TeamName, Unum};

/// A team's channel carries one message every second cycle.
const TURN_SECONDS: f64 = 2.0 * CYCLE;
/// The seconds between two reports of one player: eleven turns.
pub const REPORT_INTERVAL: f64 = 0.44;
/// A message arrives one turn after it was said, or a little later on a real-time server.
const LATENESS: RangeInclusive<u64> = 0..=3;

/// What a player means to do about the ball.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Intent {
    /// It leaves the ball to another, but could take over.
    #[default]
    Available,
    /// It plays the ball.
    OnBall,
    /// It will not, however near it is.
    KeepingOff,
}

const INTENTS: [Intent; 4] =
    [Intent::Available, Intent::OnBall, Intent::KeepingOff, Intent::Available];

/// What a player tells its team.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Report {
    pub pose: Pose<Field>,
    pub is_down: bool,
    pub intent: Intent,
    pub ball: Vec2<Field>,
    pub ball_velocity: Vec2<Field>,
    /// Seconds since it saw the ball itself, up to [`Report::OLDEST_BALL`].
    pub ball_age: f64,
    /// From the ball to where it is about to kick it, or zero.
    pub kick: Vec2<Field>,
}

/// The range of each number of a report, and its bits.
const FIELDS: [(RangeInclusive<f64>, u32); 12] = [
    (-20.0..=20.0, 11),
    (-15.0..=15.0, 11),
    (-PI..=PI, 7),
    (0.0..=1.0, 1),
    (0.0..=3.0, 2),
    (-20.0..=20.0, 13),
    (-15.0..=15.0, 13),
    (-20.48..=20.44, 10),
    (-20.48..=20.44, 10),
    (0.0..=Report::OLDEST_BALL, 6),
    (-PI..=PI, 7),
    (0.0..=21.7, 5),
];

impl Report {
    pub const OLDEST_BALL: f64 = 63.0 * CYCLE;

    pub fn encode(&self, team: TeamName, turn: u64) -> u128 {
        let Self { pose: Pose { position, heading }, ball, ball_velocity: velocity, .. } = *self;
        let (is_down, intent) = (self.is_down.into(), (self.intent as u8).into());
        let values = [
            position.x(),
            position.y(),
            heading,
            is_down,
            intent,
            ball.x(),
            ball.y(),
            velocity.x(),
            velocity.y(),
            self.ball_age,
            self.kick.angle(),
            self.kick.length(),
        ];
        let data = FIELDS.iter().zip(values).fold(0, |data: u128, ((range, bits), value)| {
            let share = ((value - range.start()) / (range.end() - range.start())).clamp(0.0, 1.0);
            data << bits | (share * f64::from((1 << bits) - 1)).round() as u128
        });
        data << 32 | u128::from(checksum(data, team, turn))
    }

    /// A report that was heard at `now`, with its sender and its age in seconds.
    pub fn decode(number: u128, team: TeamName, now: f64) -> Option<(Unum, Self, f64)> {
        let mut data = number >> 32;
        let mut turns = LATENESS.filter_map(|late| turn_at(now).checked_sub(late));
        let turn = turns.find(|&turn| checksum(data, team, turn) == number as u32)?;

        let mut values = [0.0; FIELDS.len()];
        for ((range, bits), value) in FIELDS.iter().zip(&mut values).rev() {
            let largest: u32 = (1 << bits) - 1;
            *value = range.start()
                + (range.end() - range.start()) * f64::from(data as u32 & largest)
                    / f64::from(largest);
            data >>= bits;
        }
        let [
            x,
            y,
            heading,
            is_down,
            intent,
            ball_x,
            ball_y,
            velocity_x,
            velocity_y,
            ball_age,
            kick_direction,
            kick_length,
        ] = values;
        let report = Self {
            pose: Pose::new(x, y, heading),
            is_down: is_down > 0.5,
            intent: INTENTS[intent.round() as usize],
            ball: Vec2::new(ball_x, ball_y),
            ball_velocity: Vec2::new(velocity_x, velocity_y),
            ball_age,
            kick: Vec2::from_angle(kick_direction) * kick_length,
        };
        Some((speaker(turn), report, (now - turn as f64 * TURN_SECONDS).max(0.0)))
    }
}

/// The number of the turn at a time of the server's clock, which all players share.
pub fn turn_at(now: f64) -> u64 {
    (now / CYCLE).round() as u64 / 2
}

pub fn speaker(turn: u64) -> Unum {
    Unum::new((turn % 11) as u8 + 1).expect("the number is within 1 to 11")
}

fn checksum(data: u128, team: TeamName, turn: u64) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    for bytes in [team.as_str().as_bytes(), &turn.to_le_bytes(), &data.to_le_bytes()] {
        hasher.update(bytes);
    }
    hasher.finalize()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn team(name: &str) -> TeamName {
        name.parse().unwrap()
    }

    fn report() -> impl Strategy<Value = Report> {
        let point = || (-16.0..16.0, -11.0..11.0).prop_map(|(x, y)| Vec2::new(x, y));
        (point(), -PI..PI, (any::<bool>(), 0..3_usize), point(), point(), 0.0..1.2, point())
            .prop_map(
                |(position, heading, (is_down, intent), ball, ball_velocity, ball_age, kick)| {
                    Report {
                        pose: Pose { position, heading },
                        is_down,
                        intent: INTENTS[intent],
                        ball,
                        ball_velocity,
                        ball_age,
                        kick,
                    }
                },
            )
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_report_arrives_within_its_precision(sent in report(), turn in 0_u64..100_000) {
            let message = sent.encode(team("Us"), turn);
            let (unum, got, _) = Report::decode(message, team("Us"), (turn + 1) as f64 * TURN_SECONDS).unwrap();
            prop_assert_eq!((unum, got.is_down, got.intent), (speaker(turn), sent.is_down, sent.intent));
            prop_assert!(got.pose.position.distance(sent.pose.position) < 0.015);
            prop_assert!((got.pose.heading - sent.pose.heading).abs() < 0.03);
            prop_assert!(got.ball.distance(sent.ball) < 0.004);
            prop_assert!(got.ball_velocity.distance(sent.ball_velocity) < 0.03);
            prop_assert!(got.kick.distance(sent.kick) < 0.6);
        }

        #[test]
        fn a_foreign_old_or_garbled_report_is_not_believed(sent in report(), place in 0..121, flips in 1..128_u128) {
            let (message, now) = (sent.encode(team("Us"), 100), 101.0 * TURN_SECONDS);
            prop_assert!(Report::decode(message, team("Them"), now).is_none());
            prop_assert!(Report::decode(message, team("Us"), now + 0.44).is_none());
            prop_assert!(Report::decode(message ^ flips << place, team("Us"), now).is_none());
        }
    }
}
