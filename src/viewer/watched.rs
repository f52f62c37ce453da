//! Wraps an arena, and shows each of its frames on a page.

use anyhow::Result;
use rabona_kinematics::Vec2;
use rabona_kinematics::frames::Field;
use rabona_protocol::{PlayerId, PlayerPose, Snapshot, TrainerCommand};

use super::telemetry::Telemetry;
use crate::agent::Agent;
use crate::env::arena::{Arena, Truth};
use crate::soccer::BoxedBehaviour;
use crate::tactics::TacticsParameters;

pub struct Watched<'a> {
    pub arena: Box<dyn Arena>,
    pub telemetry: &'a mut Telemetry,
}

impl Arena for Watched<'_> {
    fn robots(&self) -> usize {
        self.arena.robots()
    }

    fn player_id(&self, robot: usize) -> PlayerId {
        self.arena.player_id(robot)
    }

    fn tactics(&self) -> TacticsParameters {
        self.arena.tactics()
    }

    fn agent_of(&mut self, robot: usize) -> &mut Agent<BoxedBehaviour> {
        self.arena.agent_of(robot)
    }

    fn truth_of(&self, robot: usize) -> Truth {
        self.arena.truth_of(robot)
    }

    fn command(&mut self, command: TrainerCommand) -> Result<()> {
        self.arena.command(command)
    }

    fn advance(&mut self) -> Result<Truth> {
        let truth = self.arena.advance()?;
        present(self.arena.as_mut(), self.telemetry)?;
        Ok(truth)
    }

    fn can_push(&self) -> bool {
        self.arena.can_push()
    }

    fn push(&mut self, robot: usize, change: Vec2<Field>) {
        self.arena.push(robot, change);
    }
}

/// Shows an arena's last frame.
pub fn present(arena: &mut dyn Arena, telemetry: &mut Telemetry) -> Result<()> {
    let (mut snapshot, mut debug_states) = (Snapshot::default(), Vec::new());
    for robot in 0..arena.robots() {
        let (id, torso) = (arena.player_id(robot), arena.truth_of(robot).torso);
        let agent = arena.agent_of(robot);
        let world = agent.world();
        (snapshot.clock, snapshot.mode) = (world.game().clock(), world.game().mode());
        snapshot.teams[id.side] = world.team().to_string();
        snapshot.players.push(PlayerPose::new(id, world.robot_type(), torso, *world.angles()));
        debug_states.push((id, agent.skills().debug_state(world)));
    }
    snapshot.ball = arena.truth_of(0).ball;
    telemetry.present(&snapshot, |wanted| {
        debug_states.iter().find(|(id, _)| *id == wanted).map(|(_, state)| state.clone())
    })
}
