//! All that decides a game, apart from its teams.

use std::time::Duration;

use anyhow::Result;
use rabona_kinematics::Robot;
use rabona_protocol::{League, Side, Unum};
use rabona_simulator::{Rules, Settings};

use crate::env::simulation::{Scene, empty_scene};
use crate::team::Team;

/// The order in which a small team gets the numbers of a full team of eleven or of seven: the
/// striker first, and then the keeper.
const NUMBERS: [&[u8]; 2] = [&[9, 1, 10, 4, 7, 8, 2, 3, 5, 6, 11], &[7, 1, 4, 2, 6, 5, 3]];
/// The keeper and the kicker.
const SHOOT_OUT_NUMBERS: [u8; 2] = [1, 11];
/// In the older shoot-out, the left team's kicker and the right team's keeper.
const SINGLE_PENALTY_NUMBERS: [[u8; 1]; 2] = [[9], [1]];
/// A goal stops play for this long, in seconds.
const GOAL_PAUSE_SECONDS: f64 = 3.0;
/// A turn of a shoot-out with its pause takes at most this long, in seconds.
const TURN_SECONDS: f64 = 28.1;

#[derive(Clone, Debug)]
pub struct Conditions {
    pub robot: Robot,
    /// On each side. A shoot-out has its own number.
    pub players: usize,
    /// On the game clock. The shoot-out of 2023 goes on until it is decided.
    pub seconds: f64,
    pub settings: Settings,
    /// The command that starts a server, in place of the twin.
    pub server: Option<String>,
    /// How long to wait for each further player of a team that is joining.
    pub join_timeout: Duration,
}

impl Conditions {
    pub const JOIN_TIMEOUT: Duration = Duration::from_secs(60);

    /// Full teams on the twin.
    pub fn on_twin(robot: Robot, seconds: f64, rules: Rules, seed: u64) -> Self {
        let mut settings = Settings::default();
        (settings.seed, settings.rules) = (seed, rules);
        let players = League::of(robot).team_size.into();
        Self { robot, players, seconds, settings, server: None, join_timeout: Self::JOIN_TIMEOUT }
    }

    /// Whether this is the shoot-out of 2023, in which the teams take turns.
    pub fn is_shoot_out(&self) -> bool {
        self.settings.is_alternating_shootout()
    }

    /// Whether this is the older shoot-out, of the left team's kicker against the right's keeper.
    pub fn is_single_penalty(&self) -> bool {
        self.settings.penalty_shootout && !self.is_shoot_out()
    }

    /// The numbers that a team fields. Both have equally many.
    pub fn numbers(&self, side: Side) -> Vec<Unum> {
        let is_full = |order: &&[u8]| order.len() == usize::from(League::of(self.robot).team_size);
        let order = NUMBERS.into_iter().find(is_full).expect("each size of team has an order");
        let numbers = if self.is_shoot_out() {
            &SHOOT_OUT_NUMBERS[..]
        } else if self.is_single_penalty() {
            &SINGLE_PENALTY_NUMBERS[side][..]
        } else {
            &order[..self.players.min(order.len())]
        };
        let mut numbers: Vec<_> = numbers.iter().copied().filter_map(Unum::new).collect();
        numbers.sort();
        numbers
    }

    /// Both teams on the twin in this thread, before the kick-off.
    pub fn scene(&self, teams: [&Team; 2]) -> Result<Box<dyn Scene>> {
        let mut scene = empty_scene(self.robot, self.settings);
        for (side, team) in Side::BOTH.into_iter().zip(teams) {
            for unum in self.numbers(side) {
                scene.add(team, unum)?;
            }
        }
        Ok(scene)
    }

    /// The game clock at which the game ends at the latest.
    pub fn longest_seconds(&self) -> f64 {
        match self.is_shoot_out() {
            true => 2.0 * TURN_SECONDS * f64::from(self.settings.shootout_rounds.max),
            false => self.seconds,
        }
    }

    /// No game can have more goals.
    pub fn most_goals(&self) -> f64 {
        (self.longest_seconds() / GOAL_PAUSE_SECONDS).ceil()
    }
}
