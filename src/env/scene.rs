//! Any number of robots on the twin, each with its agent. Episodes, scenarios and embedded matches
//! all run on this one loop.

use rabona_protocol::{PlayerId, Unum};
use rabona_simulator::{Refusal, RobotId, Settings, Twin};

use crate::agent::{Agent, BoxedBehaviour};
use crate::motion::Action;
use crate::skills::execution::PendingCycle;

#[derive(Clone, Debug)]
pub struct ScenePlayer {
    pub robot: RobotId,
    pub id: PlayerId,
    pub agent: Agent<BoxedBehaviour>,
    /// Set between [`Scene::observe`] and [`Scene::apply`], while the robot is on the pitch.
    pub pending: Option<PendingCycle>,
}

/// A clone goes on exactly as the original would, behaviours included.
#[derive(Clone, Debug)]
pub struct Scene {
    pub twin: Twin,
    /// In the order in which they were added. A robot that the trainer removes keeps its entry.
    pub players: Vec<ScenePlayer>,
}

impl Scene {
    pub fn new(settings: Settings) -> Self {
        Self { twin: Twin::new(settings), players: Vec::new() }
    }

    /// Adds a robot to its agent's team, and returns its index. The first team plays on the left.
    pub fn add(&mut self, agent: Agent<BoxedBehaviour>, unum: Unum) -> Result<usize, Refusal> {
        let robot = self.twin.spawn(agent.world().robot_type());
        let enrolled = self.twin.enrol(robot, Some(unum), agent.world().team());
        let id = enrolled.inspect_err(|_| self.twin.remove(robot))?;
        self.players.push(ScenePlayer { robot, id, agent, pending: None });
        Ok(self.players.len() - 1)
    }

    /// Plays one cycle, in which every agent runs its own policies.
    pub fn step(&mut self) {
        self.observe();
        self.apply(|_| None);
    }

    /// The first half of a cycle: every agent perceives, thinks, and builds its policy's input.
    /// Calling it again before [`Self::apply`] changes nothing.
    pub fn observe(&mut self) {
        let unobserved = self.players.iter_mut().filter(|player| player.pending.is_none());
        for ScenePlayer { robot, agent, pending, .. } in unobserved {
            *pending = self.twin.contains(*robot).then(|| {
                agent.perceive(&self.twin.sense(*robot));
                agent.observe()
            });
        }
    }

    /// The second half: every agent acts, and the twin steps. A player for whose index `action_of`
    /// has no action runs its own policy.
    pub fn apply(&mut self, mut action_of: impl FnMut(usize) -> Option<Action>) {
        for (index, player) in self.players.iter_mut().enumerate() {
            let Some(cycle) = &player.pending else { continue };
            self.twin.act(player.robot, &player.agent.apply(cycle, action_of(index)));
            player.pending = None;
        }
        self.twin.step();
    }
}
