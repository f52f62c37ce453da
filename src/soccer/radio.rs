//! Team communication: players take turns to send a report as one number.
//!
//! Its low bits are a checksum over the rest, the team's name and the turn, so an opponent's, a
//! garbled or a repeated message fails. Each robot turns the number into speech in its own way.

use std::f64::consts::PI;
use std::ops::RangeInclusive;

use rabona_kinematics::frames::Field;
use rabona_kinematics::{Pose, Vec2};
use rabona_protocol::{CYCLE, Pitch, TeamName, Unum};

/// A team's channel carries one message every second cycle.
const TURN_SECONDS: f64 = 2.0 * CYCLE;
/// Positions up to this far beyond the lines can be told, in metres.
const SURROUNDS: f64 = 5.0;
/// Either component of the ball's velocity is less than this, in m/s.
const FASTEST_BALL: f64 = 20.48;
/// In metres.
const LONGEST_KICK: f64 = 21.7;
/// A message arrives one turn after it was said, or a little later on a real-time server.
const LATENESS: RangeInclusive<u64> = 0..=3;
/// Marks the turn in the checksum of a message that is no report.
const OTHER_DATA: u64 = 1 << 63;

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
    [Intent::Available, Intent::OnBall, Intent::KeepingOff, Intent::OnBall];
/// The last of those codes says that a kick stands in the place of the ball's velocity.
const KICK_FOR_VELOCITY: u8 = 3;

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

impl Report {
    pub const OLDEST_BALL: f64 = 63.0 * CYCLE;
}

/// The size of a message that the server carries.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RadioBudget {
    Bits128,
    /// Coarser, and a kick is announced in place of the ball's velocity.
    Bits80,
}

/// The numbers of a report: x, y and heading; down and intent; the ball's x, y, velocity and age;
/// and the kick's direction and length.
const NUMBERS: usize = 12;

/// One team's channel.
#[derive(Clone, Debug)]
pub struct Radio {
    team: TeamName,
    team_size: u8,
    /// The range of each number, and its bits.
    fields: [(RangeInclusive<f64>, u32); NUMBERS],
    checksum_bits: u32,
}

impl Radio {
    pub fn new(budget: RadioBudget, team: TeamName, team_size: u8, pitch: &Pitch) -> Self {
        // The top of the velocity's range is one step short, so that zero is among its values.
        let (bits, top_velocity, checksum_bits) = match budget {
            RadioBudget::Bits128 => ([11, 11, 7, 1, 2, 13, 13, 10, 10, 6, 7, 5], 20.44, 32),
            RadioBudget::Bits80 => ([9, 8, 4, 1, 2, 11, 10, 8, 8, 3, 0, 0], 20.32, 16),
        };
        let [x, y] = [pitch.length, pitch.width].map(|size| size / 2.0 + SURROUNDS);
        let ranges = [
            -x..=x,
            -y..=y,
            -PI..=PI,
            0.0..=1.0,
            0.0..=3.0,
            -x..=x,
            -y..=y,
            -FASTEST_BALL..=top_velocity,
            -FASTEST_BALL..=top_velocity,
            0.0..=Report::OLDEST_BALL,
            -PI..=PI,
            0.0..=LONGEST_KICK,
        ];
        let fields = std::array::from_fn(|index| (ranges[index].clone(), bits[index]));
        Self { team, team_size, fields, checksum_bits }
    }

    pub fn report_interval(&self) -> f64 {
        f64::from(self.team_size) * TURN_SECONDS
    }

    /// Whether anybody's turn begins at this time of the server's clock.
    pub fn is_turn_start(now: f64) -> bool {
        turn_at(now) != turn_at(now - CYCLE)
    }

    /// The turn that begins at this time, if it is this player's.
    pub fn turn_of(&self, unum: Unum, now: f64) -> Option<u64> {
        Some(turn_at(now)).filter(|&turn| Self::is_turn_start(now) && self.speaker(turn) == unum)
    }

    /// Whether this player may speak beside the reports, on a channel with room for that. Each
    /// cycle belongs to one player, and never to the one whose turn begins in it.
    pub fn is_spare_cycle_of(&self, unum: Unum, now: f64) -> bool {
        let size = u64::from(self.team_size);
        cycle_at(now) % size == (2 * unum.index() as u64 + 1) % size
    }

    pub fn encode(&self, report: &Report, turn: u64) -> u128 {
        let Report { pose: Pose { position, heading }, ball, kick, .. } = *report;
        let has_room_for_kick = self.fields[NUMBERS - 1].1 > 0;
        let (intent, velocity) = match has_room_for_kick || kick == Vec2::zero() {
            true => (report.intent as u8, report.ball_velocity),
            false => (KICK_FOR_VELOCITY, kick.capped(FASTEST_BALL)),
        };
        let values = [
            position.x(),
            position.y(),
            heading,
            report.is_down.into(),
            intent.into(),
            ball.x(),
            ball.y(),
            velocity.x(),
            velocity.y(),
            report.ball_age,
            kick.angle(),
            kick.length(),
        ];
        let data = self.fields.iter().zip(values).fold(0, |data: u128, ((range, bits), value)| {
            let share = ((value - range.start()) / (range.end() - range.start())).clamp(0.0, 1.0);
            data << bits | (share * f64::from((1 << bits) - 1)).round() as u128
        });
        self.sealed(data, turn)
    }

    /// A report that was heard at `now`, with its sender and its age in seconds.
    pub fn decode(&self, message: u128, now: f64) -> Option<(Unum, Report, f64)> {
        let (mut data, turn) = self.opened(message, now, 0)?;

        let mut values = [0.0; NUMBERS];
        for ((range, bits), value) in self.fields.iter().zip(&mut values).rev() {
            let largest: u32 = (1 << bits) - 1;
            *value = range.start()
                + (range.end() - range.start()) * f64::from(data as u32 & largest)
                    / f64::from(largest.max(1));
            data >>= bits;
        }
        let [x, y, heading, is_down, intent, ball_x, ball_y, rest @ ..] = values;
        let [velocity_x, velocity_y, ball_age, kick_direction, kick_length] = rest;
        let (intent, velocity) = (intent.round() as u8, Vec2::new(velocity_x, velocity_y));
        let (ball_velocity, kick) = match intent {
            KICK_FOR_VELOCITY => (Vec2::zero(), velocity),
            _ => (velocity, Vec2::from_angle(kick_direction) * kick_length),
        };
        let report = Report {
            pose: Pose::new(x, y, heading),
            is_down: is_down > 0.5,
            intent: INTENTS[usize::from(intent)],
            ball: Vec2::new(ball_x, ball_y),
            ball_velocity,
            ball_age,
            kick,
        };
        Some((self.speaker(turn), report, (now - turn as f64 * TURN_SECONDS).max(0.0)))
    }

    /// A message with data that is no report.
    pub fn seal_other(&self, data: u128, now: f64) -> u128 {
        self.sealed(data, turn_at(now) | OTHER_DATA)
    }

    pub fn open_other(&self, message: u128, now: f64) -> Option<u128> {
        self.opened(message, now, OTHER_DATA).map(|(data, _)| data)
    }

    /// A message's data, and the turn in which it was sealed with this mark.
    fn opened(&self, message: u128, now: f64, mark: u64) -> Option<(u128, u64)> {
        let data = message >> self.checksum_bits;
        let mut turns = LATENESS.filter_map(|late| turn_at(now).checked_sub(late));
        turns.find(|&turn| self.sealed(data, turn | mark) == message).map(|turn| (data, turn))
    }

    fn speaker(&self, turn: u64) -> Unum {
        Unum::new((turn % u64::from(self.team_size)) as u8 + 1).expect("a team has at most eleven")
    }

    /// The data with its checksum.
    fn sealed(&self, data: u128, turn: u64) -> u128 {
        let mut hasher = crc32fast::Hasher::new();
        for bytes in [self.team.as_str().as_bytes(), &turn.to_le_bytes(), &data.to_le_bytes()] {
            hasher.update(bytes);
        }
        data << self.checksum_bits | u128::from(hasher.finalize() >> (32 - self.checksum_bits))
    }
}

/// The number of the cycle at a time of the server's clock, which all players share.
fn cycle_at(now: f64) -> u64 {
    (now / CYCLE).round() as u64
}

fn turn_at(now: f64) -> u64 {
    cycle_at(now) / 2
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn large(team: &str) -> Radio {
        Radio::new(RadioBudget::Bits128, team.parse().unwrap(), 11, &Pitch::LEAGUE)
    }

    fn small(team: &str) -> Radio {
        let mut pitch = Pitch::LEAGUE;
        (pitch.length, pitch.width) = (55.0, 36.0);
        Radio::new(RadioBudget::Bits80, team.parse().unwrap(), 7, &pitch)
    }

    /// With the player and the ball up to `x` and `y` from the centre spot.
    fn report(x: f64, y: f64) -> impl Strategy<Value = Report> {
        let point = |x: f64, y: f64| (-x..x, -y..y).prop_map(|(x, y)| Vec2::new(x, y));
        let player = (point(x, y), -PI..PI, any::<bool>(), 0..3_usize);
        (player, point(x, y), point(16.0, 11.0), 0.0..1.2, point(16.0, 11.0)).prop_map(
            |((position, heading, is_down, intent), ball, ball_velocity, ball_age, kick)| {
                let (pose, intent) = (Pose { position, heading }, INTENTS[intent]);
                Report { pose, is_down, intent, ball, ball_velocity, ball_age, kick }
            },
        )
    }

    fn heard(radio: &Radio, sent: &Report, turn: u64) -> (Unum, Report, f64) {
        radio.decode(radio.encode(sent, turn), (turn + 1) as f64 * TURN_SECONDS).unwrap()
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_report_arrives_within_its_precision(sent in report(16.0, 11.0), turn in 0_u64..100_000) {
            let (unum, got, _) = heard(&large("Us"), &sent, turn);
            prop_assert_eq!((unum.index() as u64, got.is_down, got.intent), (turn % 11, sent.is_down, sent.intent));
            prop_assert!(got.pose.position.distance(sent.pose.position) < 0.015);
            prop_assert!((got.pose.heading - sent.pose.heading).abs() < 0.03);
            prop_assert!(got.ball.distance(sent.ball) < 0.004);
            prop_assert!(got.ball_velocity.distance(sent.ball_velocity) < 0.03);
            prop_assert!(got.kick.distance(sent.kick) < 0.6);
        }

        #[test]
        fn eighty_bits_cover_a_large_pitch(sent in report(32.0, 22.0), turn in 0_u64..100_000) {
            let (radio, plain) = (small("Us"), Report { kick: Vec2::zero(), ..sent });
            prop_assert!(radio.encode(&sent, turn) < 1 << 80);
            let (unum, got, _) = heard(&radio, &plain, turn);
            prop_assert_eq!((unum.index() as u64, got.is_down, got.intent, got.kick), (turn % 7, sent.is_down, sent.intent, Vec2::zero()));
            prop_assert!(got.pose.position.distance(sent.pose.position) < 0.12);
            prop_assert!(got.ball.distance(sent.ball) < 0.03);
            prop_assert!(got.ball_velocity.distance(sent.ball_velocity) < 0.12);
            let (_, got, _) = heard(&radio, &sent, turn);
            prop_assert!(got.kick.distance(sent.kick) < 0.12 && got.intent == Intent::OnBall);
        }

        #[test]
        fn a_foreign_old_or_garbled_report_is_not_believed(sent in report(16.0, 11.0), place in 0..128_u32, flips in 1..128_u128) {
            for (radio, bits) in [(large as fn(&str) -> Radio, 128), (small, 80)] {
                let (message, now) = (radio("Us").encode(&sent, 100), 101.0 * TURN_SECONDS);
                prop_assert!(radio("Them").decode(message, now).is_none());
                prop_assert!(radio("Us").decode(message, now + radio("Us").report_interval()).is_none());
                prop_assert!(radio("Us").decode(message ^ flips << (place % (bits - 6)), now).is_none());
            }
        }
    }
}
