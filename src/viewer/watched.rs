//! Wraps an arena, and shows each of its frames on a page.

use anyhow::Result;
use rabona_kinematics::Vec2;
use rabona_kinematics::frames::Field;
use rabona_protocol::{PlayerPose, Side, Snapshot, TrainerCommand};

use super::telemetry::Telemetry;
use crate::agent::{Agent, BoxedBehaviour};
use crate::env::arena::{Arena, Truth, player_id};

pub struct Watched<'a> {
    pub arena: Box<dyn Arena>,
    pub show: &'a mut Telemetry,
}

impl Arena for Watched<'_> {
    fn robots(&self) -> usize {
        self.arena.robots()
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
        let (mut snapshot, mut debug_states) = (Snapshot::default(), Vec::new());
        for robot in 0..self.robots() {
            let (id, torso) = (player_id(robot), self.truth_of(robot).torso);
            let agent = self.arena.agent_of(robot);
            let world = agent.world();
            (snapshot.clock, snapshot.mode) = (world.game().clock(), world.game().mode());
            snapshot.teams[Side::Left] = world.team().to_string();
            snapshot.players.push(PlayerPose::new(id, world.robot_type(), torso, *world.angles()));
            debug_states.push((id, agent.skills().debug_state(world)));
        }
        snapshot.ball = truth.ball;
        self.show.present(&snapshot, |wanted| {
            debug_states.iter().find(|(id, _)| *id == wanted).map(|(_, state)| state.clone())
        })?;
        Ok(truth)
    }

    fn can_push(&self) -> bool {
        self.arena.can_push()
    }

    fn push(&mut self, robot: usize, change: Vec2<Field>) {
        self.arena.push(robot, change);
    }
}
