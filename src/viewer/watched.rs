//! Wraps a simulation, and shows each of its frames on a page.

use anyhow::Result;
use rabona_protocol::{PlayerId, PlayerPose, Snapshot, TrainerCommand};

use super::telemetry::Telemetry;
use crate::env::simulation::{ActionOf, AnyAgent, Scene, Simulation, Truth};
use crate::tactics::TacticsParameters;

pub struct Watched<'a> {
    pub sim: Box<dyn Simulation>,
    pub telemetry: &'a mut Telemetry,
}

impl Simulation for Watched<'_> {
    fn robots(&self) -> usize {
        self.sim.robots()
    }

    fn player_id(&self, robot: usize) -> PlayerId {
        self.sim.player_id(robot)
    }

    fn tactics(&self) -> TacticsParameters {
        self.sim.tactics()
    }

    fn agent_at(&self, robot: usize) -> &AnyAgent {
        self.sim.agent_at(robot)
    }

    fn agent_of(&mut self, robot: usize) -> &mut AnyAgent {
        self.sim.agent_of(robot)
    }

    fn truth_of(&self, robot: usize) -> Truth {
        self.sim.truth_of(robot)
    }

    fn snapshot(&self) -> &Snapshot {
        self.sim.snapshot()
    }

    fn command(&mut self, command: TrainerCommand) {
        self.sim.command(command);
    }

    fn observe(&mut self) -> Result<()> {
        self.sim.observe()
    }

    fn apply(&mut self, action_of: ActionOf<'_>) -> Result<bool> {
        let has_ended_frame = self.sim.apply(action_of)?;
        if has_ended_frame {
            present(self.sim.as_ref(), self.telemetry)?;
        }
        Ok(has_ended_frame)
    }

    fn scene(&mut self) -> Option<&mut dyn Scene> {
        self.sim.scene()
    }
}

/// Shows a simulation's last frame.
pub fn present(sim: &dyn Simulation, telemetry: &mut Telemetry) -> Result<()> {
    let mut snapshot = Snapshot::default();
    for robot in 0..sim.robots() {
        let (id, torso) = (sim.player_id(robot), sim.truth_of(robot).torso);
        let world = sim.agent_at(robot).world();
        (snapshot.clock, snapshot.mode) = (world.game().clock(), world.game().mode());
        (snapshot.robot, snapshot.pitch) = (world.robot_type().robot(), *world.pitch());
        snapshot.teams[id.side] = world.team().to_string();
        snapshot.players.push(PlayerPose::new(id, world.robot_type(), torso, *world.angles()));
    }
    snapshot.ball = sim.truth_of(0).ball;
    telemetry.present(&snapshot, |player| sim.debug_state(player))
}
