//! Any number of robots on the twin, each with its agent. Episodes, scenarios and embedded matches
//! all run on this one loop.

use rabona_protocol::{PlayerId, Unum};
use rabona_simulator::{Refusal, RobotId, Settings, Simulator, Twin};

use crate::agent::Agent;
use crate::body::{Executor, PolicyInput};
use crate::motion::Action;
use crate::soccer::BoxedBehaviour;

/// A matrix product with fewer rows takes them one by one anyway.
const SMALLEST_BATCH: usize = 4;

#[derive(Clone, Debug)]
pub struct ScenePlayer {
    pub robot: RobotId,
    pub id: PlayerId,
    pub agent: Agent<BoxedBehaviour>,
    /// Set between [`Scene::observe`] and [`Scene::apply`], while the robot is on the pitch.
    pub is_pending: bool,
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
        self.players.push(ScenePlayer { robot, id, agent, is_pending: false });
        Ok(self.players.len() - 1)
    }

    /// Plays one cycle, in which every agent runs its own policies.
    pub fn step(&mut self) {
        self.observe();
        let actions = self.infer_in_batches();
        self.apply(|index| actions[index]);
    }

    /// The actions of the players who share a network with several others. They are the same as
    /// one by one, but the weights pass through the cache only once.
    fn infer_in_batches(&self) -> Vec<Option<Action>> {
        let inferences = self.players.iter().enumerate().filter_map(|(index, player)| {
            let PolicyInput { actor, observation, .. } = player.agent.body.policy_input()?;
            (!actor.is_foreign()).then_some((actor, observation, index))
        });
        let mut inferences = Vec::from_iter(inferences);
        inferences.sort_unstable_by_key(|&(actor, ..)| std::ptr::from_ref(actor));
        let mut actions = vec![None; self.players.len()];
        let batches = inferences.chunk_by(|a, b| std::ptr::eq(a.0, b.0));
        for batch in batches.filter(|batch| batch.len() >= SMALLEST_BATCH) {
            let observations = Vec::from_iter(batch.iter().map(|&(_, observation, _)| observation));
            let mut outputs = vec![Action::default(); batch.len()];
            batch[0].0.sampler().act(&observations.concat(), outputs.as_flattened_mut());
            for (&(.., index), action) in batch.iter().zip(outputs) {
                actions[index] = Some(action);
            }
        }
        actions
    }

    /// The first half of a cycle: every agent perceives, thinks, and builds its policy's input.
    /// Calling it again before [`Self::apply`] changes nothing.
    pub fn observe(&mut self) {
        for player in &mut self.players {
            if !player.is_pending && self.twin.contains(player.robot) {
                player.agent.perceive(&self.twin.sense(player.robot));
                player.agent.observe();
                player.is_pending = true;
            }
        }
    }

    /// The second half: every agent acts, and the twin steps. A player for whose index `action_of`
    /// has no action runs its own policy.
    pub fn apply(&mut self, mut action_of: impl FnMut(usize) -> Option<Action>) {
        for (index, player) in self.players.iter_mut().enumerate() {
            if std::mem::take(&mut player.is_pending) {
                let action = action_of(index);
                self.twin.act(player.robot, &player.agent.apply(action.as_ref().map(|it| &it[..])));
            }
        }
        self.twin.step();
        // The teams may have changed ends.
        for player in &mut self.players {
            player.id = self.twin.player(player.robot).unwrap_or(player.id);
        }
    }
}

#[cfg(test)]
mod tests {
    use rabona_kinematics::RobotType;

    use super::*;
    use crate::soccer::{Skills, Twist, World};
    use crate::team::Team;

    #[test]
    fn a_batch_gives_each_player_the_action_that_it_infers_alone() {
        let team = Team::default().with_behaviour(|_: &World, skills: &mut Skills| {
            skills.walk(Twist::new(0.5, 0.0, 0.3))
        });
        let mut batched = Scene::new(Settings::default());
        for unum in Unum::all().take(2 * SMALLEST_BATCH - 1) {
            batched.add(team.cloneable_agent(RobotType::default()), unum).unwrap();
        }
        let mut alone = batched.clone();
        for _ in 0..150 {
            batched.step();
            alone.observe();
            alone.apply(|_| None);
        }
        assert_eq!(batched.twin.snapshot(), alone.twin.snapshot());
        batched.observe();
        assert!(batched.infer_in_batches().iter().all(Option::is_some));
    }
}
