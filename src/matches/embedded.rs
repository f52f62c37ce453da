//! A game in one thread: the twin and every agent, with no text in between.

use anyhow::Result;
use rabona_protocol::{PlayerId, Snapshot, TrainerCommand};
use rabona_simulator::{RobotId, Twin};

use super::{Fixture, Venue, numbers};
use crate::agent::Agent;
use crate::skills::DebugState;
use crate::team::{AnyBehaviour, Team};

pub struct Embedded {
    twin: Twin,
    players: Vec<(RobotId, Agent<AnyBehaviour>)>,
    snapshot: Snapshot,
}

impl Embedded {
    pub fn new(fixture: &Fixture, teams: [&Team; 2]) -> Result<Self> {
        let (mut twin, mut players) = (Twin::new(fixture.settings), Vec::new());
        for team in teams {
            for unum in numbers(fixture.players) {
                let robot = twin.spawn(team.robot_type(unum));
                twin.enrol(robot, Some(unum), team.name())?;
                players.push((robot, team.agent(team.robot_type(unum))));
            }
        }
        Ok(Self { snapshot: twin.snapshot(), twin, players })
    }

    fn step(&mut self) {
        for (robot, agent) in &mut self.players {
            agent.perceive(&self.twin.sense(*robot));
            self.twin.act(*robot, &agent.act());
        }
        self.twin.step();
    }
}

impl Venue for Embedded {
    fn advance(&mut self) -> Result<()> {
        self.step();
        let earlier_fouls = self.twin.fouls().to_vec();
        self.step();
        self.snapshot = self.twin.snapshot();
        self.snapshot.fouls.extend(earlier_fouls);
        Ok(())
    }

    fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    fn debug_state(&self, player: PlayerId) -> Option<DebugState> {
        let index = self.snapshot.players.iter().position(|pose| pose.id == player)?;
        self.players.get(index).map(|(_, agent)| agent.skills().debug_state(agent.world()))
    }

    fn command(&mut self, command: TrainerCommand) {
        self.twin.apply(command);
    }
}
