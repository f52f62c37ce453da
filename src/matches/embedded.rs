//! A game in one thread: the twin and every agent, with no sockets and no text in between.

use anyhow::Result;
use rabona_protocol::{PlayerId, Side, Snapshot, TrainerCommand};
use rabona_simulator::Simulator;

use super::conditions::Conditions;
use super::venue::Venue;
use crate::env::debug_state::DebugState;
use crate::env::scene::Scene;
use crate::team::Team;

#[derive(Clone)]
pub struct Embedded {
    pub scene: Scene,
    snapshot: Snapshot,
}

impl Embedded {
    pub fn new(conditions: &Conditions, teams: [&Team; 2]) -> Result<Self> {
        let mut scene = Scene::new(conditions.settings);
        for (side, team) in Side::BOTH.into_iter().zip(teams) {
            for unum in conditions.numbers(side) {
                scene.add(team.cloneable_agent(team.robot_type(unum)), unum)?;
            }
        }
        Ok(Self { snapshot: scene.twin.snapshot(), scene })
    }
}

impl Venue for Embedded {
    fn advance(&mut self) -> Result<()> {
        self.scene.step();
        let earlier_fouls = self.scene.twin.fouls().to_vec();
        self.scene.step();
        self.snapshot = self.scene.twin.snapshot();
        self.snapshot.fouls.extend(earlier_fouls);
        Ok(())
    }

    fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    fn debug_state(&self, player: PlayerId) -> Option<DebugState> {
        let agent = &self.scene.players.iter().find(|each| each.id == player)?.agent;
        Some(agent.skills().debug_state(agent.world()))
    }

    fn command(&mut self, command: TrainerCommand) {
        self.scene.twin.apply(command);
    }
}
