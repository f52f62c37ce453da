//! Speeds, falls and recoveries of one robot, from its true torso at every monitor frame.

use std::collections::VecDeque;

use rabona_kinematics::frames::{Field, Torso};
use rabona_kinematics::{Robot, Transform, Vec3};

use super::stature::stature;
use crate::soccer::DOWN_BELOW;

/// A server sends monitors a frame in every second cycle.
pub const CYCLES_PER_FRAME: u32 = 2;
pub const FRAME_SECONDS: f64 = 0.04;
/// A robot that covers more in one frame has been beamed or moved, in statures.
const TELEPORT_DISTANCE: f64 = 0.875;
/// No robot is faster, in m/s.
const TOP_SPEED: f64 = 4.0;
/// Speed is measured over this many frames.
pub const SPEED_FRAMES: usize = 50;
/// A robot has recovered once it has stayed up for this many frames.
const STANDING_FRAMES: u64 = 25;
/// A robot that is down has fallen once it tilts past 70°, and has risen within 25°. As cosines.
const FALLEN_BELOW: f64 = 0.34;
const RISEN_ABOVE: f64 = 0.9;
/// Of the torso, in statures.
const RISEN_HEIGHT: f64 = 0.7;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    /// The torso has tilted past 70°.
    Fell,
    /// The robot stood again this many seconds after its fall, and has since stayed up for a second.
    Recovered(f64),
}

#[derive(Clone, Debug, Default)]
pub struct TorsoTracker {
    robot: Robot,
    frame: u64,
    /// The torso's positions in the last frames, since it last tilted or was moved.
    trail: VecDeque<Vec3<Field>>,
    /// The frames of the current fall, and of standing up from it.
    fallen_at: Option<u64>,
    risen_at: Option<u64>,
    /// Whether the referee or a beam has stood it up during this fall, which is then no recovery.
    was_stood_up: bool,
}

impl TorsoTracker {
    pub fn new(robot: Robot) -> Self {
        Self { robot, ..Self::default() }
    }

    /// Takes the torso of the next frame.
    pub fn watch(&mut self, torso: &Transform<Torso, Field>) -> Option<Event> {
        self.watch_after(1, torso)
    }

    /// Takes the torso `frames` later, for logs that leave frames out.
    pub fn watch_after(&mut self, frames: u32, torso: &Transform<Torso, Field>) -> Option<Event> {
        let (position, upright) = (torso.origin(), torso.uprightness());
        let stature = stature(self.robot);
        self.frame += u64::from(frames);
        let farthest = TELEPORT_DISTANCE * stature
            + f64::from(frames.saturating_sub(1)) * FRAME_SECONDS * TOP_SPEED;
        if self.trail.back().is_some_and(|last| last.distance(position) > farthest) {
            // A fall lasts until the robot stands, wherever it is put meanwhile.
            self.trail.clear();
            self.was_stood_up |= self.risen_at.is_none() && upright > DOWN_BELOW;
        }
        if upright < DOWN_BELOW {
            self.trail.clear();
            self.risen_at = None;
        }
        self.extend_trail(frames, position);

        let Some(fallen_at) = self.fallen_at else {
            self.was_stood_up = false;
            self.fallen_at = (upright < FALLEN_BELOW).then_some(self.frame);
            return self.fallen_at.map(|_| Event::Fell);
        };
        if upright > RISEN_ABOVE && position.z() > RISEN_HEIGHT * stature {
            self.risen_at.get_or_insert(self.frame);
        }
        let risen_at =
            self.risen_at.take_if(|risen_at| self.frame >= *risen_at + STANDING_FRAMES)?;
        self.fallen_at = None;
        let seconds = risen_at.saturating_sub(fallen_at) as f64 * FRAME_SECONDS;
        (!self.was_stood_up).then_some(Event::Recovered(seconds))
    }

    /// Fills in the frames that were left out, along a straight line.
    fn extend_trail(&mut self, frames: u32, position: Vec3<Field>) {
        if let Some(&last) = self.trail.back() {
            let left_out = frames.saturating_sub(SPEED_FRAMES as u32).max(1)..frames;
            self.trail
                .extend(left_out.map(|frame| {
                    last + (position - last) * (f64::from(frame) / f64::from(frames))
                }));
        }
        self.trail.push_back(position);
        self.trail.drain(..self.trail.len().saturating_sub(SPEED_FRAMES + 1));
    }

    /// The mean speed over the last 2 s, in m/s, if the robot was never down.
    pub fn speed(&self) -> Option<f64> {
        let covered = self.trail.get(SPEED_FRAMES)?.xy().distance(self.trail[0].xy());
        Some(covered / (SPEED_FRAMES as f64 * FRAME_SECONDS))
    }
}
