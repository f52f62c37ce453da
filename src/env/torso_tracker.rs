//! Speeds, falls and recoveries of one robot, from its true torso at every monitor frame.

use std::collections::VecDeque;

use rabona_kinematics::frames::{Field, Torso};
use rabona_kinematics::{Transform, Vec3};

/// Monitors see every second cycle.
pub const CYCLES_PER_FRAME: u32 = 2;
pub const FRAME_SECONDS: f64 = 0.04;
/// No robot covers this between two frames, in metres.
const TELEPORT_DISTANCE: f64 = 0.35;
pub const SPEED_FRAMES: usize = 50;
const PROOF_FRAMES: u64 = 25;
/// Cosines of the torso's tilt: about 45°, 70° and 25°.
const WALKING_ABOVE: f64 = 0.7;
pub const FALLEN_BELOW: f64 = 0.34;
const RISEN_ABOVE: f64 = 0.9;
const RISEN_HEIGHT: f64 = 0.28;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    /// The torso has tilted past 70°.
    Fell,
    /// It was within 25° and above 0.28 m this many seconds later, and has stayed up for a second.
    Recovered(f64),
}

#[derive(Clone, Debug, Default)]
pub struct TorsoTracker {
    frame: u64,
    trail: VecDeque<Vec3<Field>>,
    fallen_at: Option<u64>,
    risen_at: Option<u64>,
}

impl TorsoTracker {
    pub fn watch(&mut self, torso: &Transform<Torso, Field>) -> Option<Event> {
        let (position, upright) = (torso.origin(), torso.uprightness());
        self.frame += 1;
        if self.trail.back().is_some_and(|last| last.distance(position) > TELEPORT_DISTANCE) {
            self.trail.clear();
            self.fallen_at = None;
        }
        if upright < WALKING_ABOVE {
            self.trail.clear();
            self.risen_at = None;
        } else if self.trail.len() > SPEED_FRAMES {
            self.trail.pop_front();
        }
        self.trail.push_back(position);

        let Some(fallen_at) = self.fallen_at else {
            self.fallen_at = (upright < FALLEN_BELOW).then_some(self.frame);
            return self.fallen_at.map(|_| Event::Fell);
        };
        if upright > RISEN_ABOVE && position.z() > RISEN_HEIGHT {
            self.risen_at.get_or_insert(self.frame);
        }
        let risen_at = self.risen_at.take_if(|risen_at| self.frame >= *risen_at + PROOF_FRAMES)?;
        self.fallen_at = None;
        Some(Event::Recovered(risen_at.saturating_sub(fallen_at) as f64 * FRAME_SECONDS))
    }

    /// The ground covered in the last 2 s, per second, if the torso stayed within 45° of upright.
    pub fn speed(&self) -> Option<f64> {
        let covered = self.trail.get(SPEED_FRAMES)?.xy().distance(self.trail[0].xy());
        Some(covered / (SPEED_FRAMES as f64 * FRAME_SECONDS))
    }
}
