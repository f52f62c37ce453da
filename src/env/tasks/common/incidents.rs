//! The falls and self-collisions in an episode of `eval`.

use anyhow::Result;
use rabona_kinematics::Robot;

use crate::analysis::torso_tracker::{Event, TorsoTracker};
use crate::env::measures::{FALLS, Measures, SELF_COLLISIONS};
use crate::env::simulation::{Simulation, Truth};

#[derive(Clone, Debug)]
pub struct Incidents {
    pub tracker: TorsoTracker,
    pub falls: u32,
    pub has_self_collision: bool,
}

impl Incidents {
    pub fn new(robot: Robot) -> Self {
        Self { tracker: TorsoTracker::new(robot), falls: 0, has_self_collision: false }
    }

    /// Plays a frame, and notes what happens to the first robot.
    pub fn advance(&mut self, sim: &mut dyn Simulation) -> Result<Truth> {
        sim.advance().inspect(|truth| self.note(truth))
    }

    pub fn note(&mut self, truth: &Truth) {
        self.falls += u32::from(self.tracker.watch(&truth.torso) == Some(Event::Fell));
        self.has_self_collision |= truth.has_self_collision;
    }

    pub fn is_clean(&self) -> bool {
        self.falls == 0 && !self.has_self_collision
    }

    pub fn report(&self, measures: &mut Measures) {
        measures.add(FALLS, self.falls);
        measures.add(SELF_COLLISIONS, self.has_self_collision);
    }
}
