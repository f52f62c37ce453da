//! Where the other robots were last seen.

use rabona_kinematics::Vec2;
use rabona_kinematics::frames::Field;
use rabona_protocol::{CYCLE, Unum};

use super::radio::{Intent, Report};

/// The time constant of the velocity's low-pass filter.
const VELOCITY_SECONDS: f64 = 0.4;
/// No robot is faster, in m/s.
const TOP_SPEED: f64 = 4.0;
/// A team mate's intent expires after three missed reports.
const INTENT_SECONDS: f64 = 1.4;

/// Another robot, as we last saw it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Player {
    /// Its number.
    pub unum: Unum,
    /// Where it was.
    pub position: Vec2<Field>,
    /// How it moved, in m/s.
    pub velocity: Vec2<Field>,
    /// Whether it was falling or on the ground.
    pub is_down: bool,
    /// Seconds since then.
    pub age: f64,
    /// For a team mate, the heading that it last reported.
    pub heading: Option<f64>,
    /// For a team mate, what it has lately reported that it means to do.
    pub intent: Intent,
    /// For a team mate, where it has lately reported that it will kick the ball.
    pub kick_target: Option<Vec2<Field>>,
    seconds_unheard: f64,
    /// Whether the position is that of a hand or a foot, which is too noisy for a velocity.
    is_rough: bool,
}

impl Player {
    fn first_seen(unum: Unum) -> Self {
        let (position, velocity, intent) = Default::default();
        let (age, seconds_unheard) = (f64::INFINITY, f64::INFINITY);
        Self {
            unum,
            position,
            velocity,
            is_down: false,
            age,
            heading: None,
            intent,
            kick_target: None,
            seconds_unheard,
            is_rough: false,
        }
    }

    /// Takes in a sighting of this age.
    fn move_to(&mut self, position: Vec2<Field>, age: f64, is_rough: bool) {
        let seconds = (self.age - age).max(CYCLE);
        let measured = ((position - self.position) / seconds).capped(TOP_SPEED);
        if seconds > VELOCITY_SECONDS || !(is_rough || self.is_rough) {
            self.velocity += (measured - self.velocity) * (seconds / VELOCITY_SECONDS).min(1.0);
        }
        (self.position, self.age, self.is_rough) = (position, age, is_rough);
    }
}

type Squad = [Option<Player>; 11];

/// A robot in a camera frame.
#[derive(Clone, Copy, Debug)]
pub struct Sighting {
    pub position: Vec2<Field>,
    /// None if only a hand or a foot was seen.
    pub is_down: Option<bool>,
}

#[derive(Clone, Debug, Default)]
pub struct Players {
    pub ours: Squad,
    pub theirs: Squad,
}

impl Players {
    pub fn advance(&mut self, seconds: f64) {
        for player in self.ours.iter_mut().chain(&mut self.theirs).flatten() {
            player.age += seconds;
            player.seconds_unheard += seconds;
            if player.seconds_unheard > INTENT_SECONDS {
                (player.intent, player.kick_target) = (Intent::Available, None);
            }
        }
    }

    pub fn hear(&mut self, unum: Unum, report: &Report, age: f64) {
        let player = self.ours[unum.index()].get_or_insert(Player::first_seen(unum));
        if age < player.age {
            player.move_to(report.pose.position, age, false);
        }
        (player.is_down, player.heading) = (report.is_down, Some(report.pose.heading));
        (player.intent, player.seconds_unheard) = (report.intent, 0.0);
        player.kick_target = (report.kick != Vec2::zero()).then(|| report.ball + report.kick);
    }

    pub fn see(&mut self, is_ours: bool, unum: Unum, Sighting { position, is_down }: Sighting) {
        let squad = if is_ours { &mut self.ours } else { &mut self.theirs };
        let player = squad[unum.index()].get_or_insert(Player::first_seen(unum));
        player.move_to(position, 0.0, is_down.is_none());
        player.is_down = is_down.unwrap_or(player.is_down);
    }
}
