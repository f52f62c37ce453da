//! An arena on the embedded twin.

use anyhow::Result;
use rabona_kinematics::Vec2;
use rabona_kinematics::frames::Field;
use rabona_protocol::{PlayerId, TrainerCommand};
use rabona_simulator::{Settings, Simulator, Twin};

use super::interface::{Arena, Truth, has_charged};
use super::setup::Setup;
use super::stepwise::{ActionOf, Stepwise};
use crate::agent::Agent;
use crate::analysis::torso_tracker::CYCLES_PER_FRAME;
use crate::body::{Executor, PolicyInput};
use crate::env::scene::{Scene, ScenePlayer};
use crate::soccer::BoxedBehaviour;
use crate::tactics::TacticsParameters;

/// A ball on the ground rolls this many metres for each m/s.
pub const ROLL_METRES_PER_SPEED: f64 = 0.7;
/// Below this speed in m/s and this height in metres, the ball just rolls out.
const ROLLING_SPEED: f64 = 0.5;
const ROLLING_HEIGHT: f64 = 0.06;
const LONGEST_FLIGHT_SECONDS: f64 = 10.0;

/// A [`Scene`] under a task's orders. It can be cloned, so that many episodes go on from one state.
#[derive(Clone, Debug)]
pub struct TwinArena {
    pub scene: Scene,
    tactics: TacticsParameters,
    truths: Vec<Truth>,
    /// How many cycles of the current frame have been played.
    cycle: u32,
}

impl TwinArena {
    pub fn new(setup: impl Into<Setup>, seed: u64) -> Self {
        let (setup, mut settings) = (setup.into(), Settings::default());
        (settings.seed, settings.referee, settings.rules) = (seed, setup.has_opponent, setup.rules);
        let mut scene = Scene::new(settings);
        for player in setup.players() {
            scene.add(setup.agent(player.side), player.unum).expect("the numbers are free");
        }
        let truth = |player: &ScenePlayer| Truth {
            torso: scene.twin.torso(player.robot),
            ball: scene.twin.ball(),
            has_self_collision: false,
            has_charged: false,
        };
        Self {
            truths: scene.players.iter().map(truth).collect(),
            scene,
            tactics: setup.tactics,
            cycle: 0,
        }
    }

    /// Draws all further noise from another seed.
    pub fn reseed(&mut self, seed: u64) {
        self.scene.twin.reseed(seed);
    }
}

impl Stepwise for TwinArena {
    fn observe(&mut self) -> Result<()> {
        self.scene.observe();
        Ok(())
    }

    fn policy_input(&self, robot: usize) -> Option<PolicyInput<'_>> {
        self.scene.players[robot].agent.body.policy_input()
    }

    fn apply(&mut self, action_of: ActionOf<'_>) -> Result<bool> {
        self.scene.apply(action_of);
        let Scene { twin, players } = &self.scene;
        for (truth, &ScenePlayer { robot, id, .. }) in self.truths.iter_mut().zip(players) {
            (truth.ball, truth.has_charged) = (twin.ball(), has_charged(twin.fouls(), id));
            truth.has_self_collision &= self.cycle > 0;
            if twin.contains(robot) {
                truth.has_self_collision |= twin.collides_with_itself(robot);
                truth.torso = twin.torso(robot);
            }
        }
        self.cycle = (self.cycle + 1) % CYCLES_PER_FRAME;
        Ok(self.cycle == 0)
    }
}

impl Arena for TwinArena {
    fn robots(&self) -> usize {
        self.truths.len()
    }

    fn player_id(&self, robot: usize) -> PlayerId {
        self.scene.players[robot].id
    }

    fn tactics(&self) -> TacticsParameters {
        self.tactics
    }

    fn agent_of(&mut self, robot: usize) -> &mut Agent<BoxedBehaviour> {
        &mut self.scene.players[robot].agent
    }

    fn truth_of(&self, robot: usize) -> Truth {
        self.truths[robot]
    }

    fn command(&mut self, command: TrainerCommand) -> Result<()> {
        self.scene.twin.apply(command);
        Ok(())
    }

    fn advance(&mut self) -> Result<Truth> {
        self.finish_frame()
    }

    fn can_push(&self) -> bool {
        true
    }

    fn push(&mut self, robot: usize, change: Vec2<Field>) {
        self.scene.twin.push(self.scene.players[robot].robot, change.with_z(0.0));
    }

    fn follow_only_the_ball(&mut self) {
        self.scene.players.iter().for_each(|player| self.scene.twin.remove(player.robot));
    }

    fn predict_ball_rest(&self) -> Option<Vec2<Field>> {
        let mut twin = self.scene.twin.clone();
        self.scene.players.iter().for_each(|player| twin.remove(player.robot));
        let is_rolling = |twin: &Twin| {
            twin.ball_velocity().length() <= ROLLING_SPEED && twin.ball().z() <= ROLLING_HEIGHT
        };
        while !is_rolling(&twin) && twin.now() < self.scene.twin.now() + LONGEST_FLIGHT_SECONDS {
            twin.step();
        }
        Some((twin.ball() + twin.ball_velocity() * ROLL_METRES_PER_SPEED).xy())
    }
}
