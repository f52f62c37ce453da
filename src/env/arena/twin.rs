//! An arena on the embedded twin.

use std::sync::Arc;

use anyhow::Result;
use rabona_kinematics::Vec2;
use rabona_kinematics::frames::Field;
use rabona_protocol::{Pitch, TrainerCommand};
use rabona_simulator::{RobotId, Settings, Twin};

use super::{Arena, Obedient, PLAYER, Truth, team};
use crate::agent::Agent;
use crate::env::torso_tracker::CYCLES_PER_FRAME;
use crate::motion::Repertoire;

/// It can be cloned, so that many trials go on from one moment.
#[derive(Clone, Debug)]
pub struct TwinArena {
    twin: Twin,
    robot: RobotId,
    agent: Agent<Obedient>,
    truth: Truth,
}

impl TwinArena {
    pub fn new(repertoire: Arc<Repertoire>, seed: u64) -> Self {
        let mut settings = Settings::default();
        (settings.seed, settings.referee) = (seed, false);
        let mut twin = Twin::new(settings);
        let robot = twin.spawn(repertoire.robot_type());
        twin.enrol(robot, Some(PLAYER.unum), team()).expect("the pitch is empty");
        let truth =
            Truth { torso: twin.torso(robot), ball: twin.ball(), has_self_collision: false };
        Self { twin, robot, agent: Agent::new(team(), repertoire, Pitch::LEAGUE, Obedient), truth }
    }

    /// Draws all further noise from another seed.
    pub fn reseed(&mut self, seed: u64) {
        self.twin.reseed(seed);
    }
}

impl Arena for TwinArena {
    fn agent(&mut self) -> &mut Agent<Obedient> {
        &mut self.agent
    }

    fn command(&mut self, command: TrainerCommand) -> Result<()> {
        self.twin.apply(command);
        Ok(())
    }

    fn advance(&mut self) -> Result<Truth> {
        self.truth.has_self_collision = false;
        for _ in 0..CYCLES_PER_FRAME {
            if !self.twin.contains(self.robot) {
                self.twin.step();
                continue;
            }
            self.agent.perceive(&self.twin.sense(self.robot));
            self.twin.act(self.robot, &self.agent.act());
            self.twin.step();
            self.truth.has_self_collision |= self.twin.collides_with_itself(self.robot);
            self.truth.torso = self.twin.torso(self.robot);
        }
        self.truth.ball = self.twin.ball();
        Ok(self.truth)
    }

    fn push(&mut self, change: Vec2<Field>) -> bool {
        self.twin.push(self.robot, change.with_z(0.0));
        true
    }

    fn follow_only_the_ball(&mut self) {
        self.twin.remove(self.robot);
    }

    fn foresee_ball(&self) -> Option<Vec2<Field>> {
        /// A ball on the ground rolls this many metres for each m/s, and has settled below this speed.
        const ROLL: f64 = 0.7;
        const SETTLED_SPEED: f64 = 0.5;
        let mut twin = self.twin.clone();
        twin.remove(self.robot);
        let is_moving =
            |twin: &Twin| twin.ball_velocity().length() > SETTLED_SPEED || twin.ball().z() > 0.06;
        while is_moving(&twin) && twin.now() < self.twin.now() + 10.0 {
            twin.step();
        }
        Some((twin.ball() + twin.ball_velocity() * ROLL).xy())
    }
}
