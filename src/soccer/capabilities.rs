//! What a robot has been measured to do, for behaviours to plan with.

use std::any::Any;
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

/// A robot's motions, or one of them. Only its executor looks inside.
pub type Handle = Arc<dyn Any + Send + Sync>;

/// A kick's median result. Lengths are in metres.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Flight {
    /// The distance that a learned kick was asked for.
    pub request: f64,
    /// Whether it was asked to stay below the crossbar.
    pub is_low: bool,
    pub distance: f64,
    /// By how much the direction is off, in radians.
    pub spread: f64,
    /// Between these the ball is above the crossbar.
    pub high_from: f64,
    pub high_until: f64,
}

/// One of a robot's kicks: the learned one over some distance, or any motion with an `[approach]`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Kick {
    /// The executor's number for a keyframe kick. A kick that takes any distance has none.
    pub(crate) motion: Option<usize>,
    pub(crate) flight: Flight,
    pub(crate) is_careful: bool,
}

impl Kick {
    pub(crate) fn new(motion: Option<usize>, flight: Flight) -> Self {
        Self { motion, flight, is_careful: false }
    }

    /// The same from a more exact stance, which takes longer to reach. A kick out of a run has no
    /// stance, and stays as it is.
    #[must_use]
    pub fn careful(self) -> Self {
        Self { is_careful: true, ..self }
    }

    pub(crate) fn is_learned(self) -> bool {
        self.motion.is_none()
    }

    /// How far the ball usually goes, in metres.
    pub fn distance(self) -> f64 {
        self.flight.distance
    }

    /// By how much its direction is usually off, in radians.
    pub fn spread(self) -> f64 {
        self.flight.spread
    }

    /// Whether it is asked to keep the ball below the crossbar, however hard it is.
    pub fn is_low(self) -> bool {
        self.flight.is_low
    }

    /// Whether the ball is usually too high for the goal after so many metres.
    pub fn is_high_at(self, distance: f64) -> bool {
        self.high_stretch().contains(&distance)
    }

    pub(crate) fn high_stretch(self) -> Range<f64> {
        self.flight.high_from..self.flight.high_until
    }
}

/// The kick that plays when a behaviour asks for a distance.
#[derive(Clone, Debug)]
pub enum AnyDistance {
    /// One that can be asked for any of these, in metres.
    Within(RangeInclusive<f64>),
    Always(Kick),
}

#[derive(Clone, Debug)]
pub struct Capabilities {
    /// The average over a few metres, in m/s.
    pub top_speed: f64,
    pub kicks: Vec<Kick>,
    pub any_distance: AnyDistance,
    /// The names of the skills that a policy plays.
    pub learned: Vec<String>,
    pub can_save: bool,
    /// The keeper's dive to the left.
    pub dive: Option<Handle>,
    pub repertoire: Handle,
}

impl Capabilities {
    pub fn kick_over(&self, distance: f64) -> Kick {
        match &self.any_distance {
            AnyDistance::Always(kick) => *kick,
            AnyDistance::Within(range) => {
                let request = distance.min(*range.end()).max(*range.start());
                Kick::new(None, Flight { request, distance: request, ..Flight::default() })
            }
        }
    }

    /// [`Self::kick_over`], or the keyframe kick that comes nearest to the distance.
    pub fn nearest_kick(&self, distance: f64) -> Kick {
        let usual = self.kick_over(distance);
        let miss = |kick: &Kick| (kick.distance() - distance).abs();
        let nearest = self.kicks.iter().copied().min_by(|a, b| miss(a).total_cmp(&miss(b)));
        nearest.filter(|_| !usual.is_learned()).unwrap_or(usual)
    }
}
