//! What a team in training tries besides its best choices, and its record of that.

#![cfg_attr(not(feature = "lab"), allow(dead_code, reason = "only the lab trains"))]

use std::f64::consts::TAU;
use std::sync::Mutex;

use rabona_kinematics::Vec2;
use rabona_kinematics::frames::Field;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use serde::{Deserialize, Serialize};

use super::survey::{KickRow, PlaceRow};

/// The mean time between two records of one player on the ball, and of one off it. In seconds.
const KICK_INTERVAL: f64 = 0.4;
const PLACE_INTERVAL: f64 = 1.5;

/// How far a team strays from its best choices, on average.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Exploration {
    /// The temperature with which a plan is drawn, in goals.
    pub temperature: f64,
    /// From the best place, as a share of the pitch's length.
    pub detour: f64,
}

#[derive(Clone, Copy, Debug)]
pub enum Decision {
    /// A plan that was then kept to.
    Kick(KickRow),
    /// The place that was taken, and one that another detour would have led to.
    Place(PlaceRow, PlaceRow),
}

/// One team's players share it for one game.
#[derive(Debug)]
pub struct Explorer {
    exploration: Exploration,
    rng: Mutex<Pcg64Mcg>,
    /// Each with the server's time.
    decisions: Mutex<Vec<(f64, Decision)>>,
}

impl Explorer {
    pub fn new(exploration: Exploration, seed: u64) -> Self {
        Self { exploration, rng: Pcg64Mcg::seed_from_u64(seed).into(), decisions: Mutex::default() }
    }

    /// The temperature of a plan to try now, if one is due. The last was made `seconds` ago.
    pub fn kick_trial(&self, seconds: f64) -> Option<f64> {
        (self.uniform() < seconds / KICK_INTERVAL)
            .then(|| self.exploration.temperature * self.exponential())
    }

    /// Whether to record a place, if the last was chosen `seconds` ago.
    pub fn records_place(&self, seconds: f64) -> bool {
        self.uniform() < seconds / PLACE_INTERVAL
    }

    /// Added to each value, this makes the best of them a draw from their softmax.
    pub fn gumbel(&self) -> f64 {
        -self.exponential().ln()
    }

    pub fn detour(&self, pitch_length: f64) -> Vec2<Field> {
        Vec2::from_angle(TAU * self.uniform())
            * (self.exploration.detour * pitch_length * self.exponential())
    }

    pub fn record(&self, now: f64, decision: Decision) {
        self.decisions.lock().expect("no holder panics").push((now, decision));
    }

    pub fn take_decisions(&self) -> Vec<(f64, Decision)> {
        std::mem::take(&mut self.decisions.lock().expect("no holder panics"))
    }

    fn uniform(&self) -> f64 {
        self.rng.lock().expect("no holder panics").random_range(f64::EPSILON..1.0)
    }

    fn exponential(&self) -> f64 {
        -self.uniform().ln()
    }
}
