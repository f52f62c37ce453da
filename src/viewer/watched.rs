//! Any arena, shown on a page.

use anyhow::Result;
use rabona_kinematics::Vec2;
use rabona_kinematics::frames::Field;
use rabona_protocol::{PlayerPose, Side, Snapshot, TrainerCommand};

use crate::agent::Agent;
use crate::env::arena::{Arena, Obedient, PLAYER, Truth};
use crate::viewer::Telemetry;

pub struct Watched<'a> {
    pub arena: Box<dyn Arena>,
    pub show: &'a mut Telemetry,
}

impl Arena for Watched<'_> {
    fn agent(&mut self) -> &mut Agent<Obedient> {
        self.arena.agent()
    }

    fn command(&mut self, command: TrainerCommand) -> Result<()> {
        self.arena.command(command)
    }

    fn advance(&mut self) -> Result<Truth> {
        let truth = self.arena.advance()?;
        let (agent, mut snapshot) = (self.arena.agent(), Snapshot::default());
        let world = agent.world();
        (snapshot.clock, snapshot.mode, snapshot.ball) =
            (world.game().clock(), world.game().mode(), truth.ball);
        snapshot.teams[Side::Left] = world.team().to_string();
        snapshot.players.push(PlayerPose::new(
            PLAYER,
            world.robot_type(),
            truth.torso,
            *world.angles(),
        ));
        self.show.present(&snapshot, |_| Some(agent.skills().debug_state(world)))?;
        Ok(truth)
    }

    fn push(&mut self, change: Vec2<Field>) -> bool {
        self.arena.push(change)
    }
}
