//! Any number of robots on a twin in this thread, with no sockets and no text in between.

use std::sync::OnceLock;

use anyhow::Result;
use rabona_kinematics::frames::Field;
use rabona_kinematics::{Robot, Vec2, Vec3};
use rabona_learning::BatchInference;
use rabona_protocol::{Foul, PlayerId, Side, Snapshot, TrainerCommand, Unum};
use rabona_simulator::{Refusal, RobotId, Settings, Simulator};

use super::interface::{ActionOf, AnyAgent, Scene, Simulation};
use super::setup::Setup;
use super::truth::{Truth, has_charged};
use crate::agent::Agent;
use crate::analysis::torso_tracker::CYCLES_PER_FRAME;
use crate::motion::Action;
use crate::robots::{Platform, with_body};
use crate::skills::PolicyInput;
use crate::soccer::BoxedBehaviour;
use crate::tactics::TacticsParameters;
use crate::team::Team;

/// Fewer players with the same policy infer their actions one by one.
const SMALLEST_BATCH: usize = 2;
/// In a smaller scene, sorting the players into batches costs more than it saves.
const FEWEST_BATCHED_PLAYERS: usize = 4;
/// Below this speed in m/s and this height of its underside in metres, the ball just rolls out.
const ROLLING_SPEED: f64 = 0.5;
const ROLLING_HEIGHT: f64 = 0.018;
const LONGEST_FLIGHT_SECONDS: f64 = 10.0;

/// The robots of a task on their twin.
pub fn new_scene(setup: &Setup, seed: u64) -> Box<dyn Scene> {
    with_body!(setup.robot(), R => Box::new(TwinScene::<R>::for_task(setup, seed)))
}

/// The twin of a robot's server, with nobody on its pitch.
pub fn empty_scene(robot: Robot, settings: Settings) -> Box<dyn Scene> {
    with_body!(robot, R => Box::new(TwinScene::<R>::new(settings)))
}

#[derive(Clone, Debug)]
pub struct TwinPlayer<R> {
    pub robot: RobotId,
    pub id: PlayerId,
    pub agent: Agent<BoxedBehaviour, R>,
    /// Set between the halves of a cycle, while the robot is on the pitch.
    is_pending: bool,
}

#[derive(Clone, Debug)]
pub struct TwinScene<R: Platform> {
    pub twin: R::Twin,
    /// A robot that the trainer removes keeps its entry.
    pub players: Vec<TwinPlayer<R>>,
    tactics: TacticsParameters,
    /// By robot. It is empty in a game, which would spend its time on self-collisions.
    truths: Vec<Truth>,
    /// How many cycles of the current frame have been played.
    cycle: u32,
    /// Those of the frame's cycles before its last.
    earlier_fouls: Vec<Foul>,
    /// Made on demand, as episodes never ask for it.
    snapshot: OnceLock<Snapshot>,
}

impl<R: Platform> TwinScene<R> {
    /// An empty pitch.
    pub fn new(settings: Settings) -> Self {
        Self {
            twin: R::Twin::new(settings),
            players: Vec::new(),
            tactics: TacticsParameters::default(),
            truths: Vec::new(),
            cycle: 0,
            earlier_fouls: Vec::new(),
            snapshot: OnceLock::new(),
        }
    }

    fn for_task(setup: &Setup, seed: u64) -> Self {
        let mut settings = Settings::default();
        (settings.seed, settings.referee, settings.rules) = (seed, setup.has_opponent, setup.rules);
        let mut scene = Self { tactics: setup.tactics, ..Self::new(settings) };
        for id in setup.players() {
            let index = scene.enrol(setup.agent(id.side), id.unum).expect("the numbers are free");
            let (torso, ball) = (scene.twin.torso(scene.players[index].robot), scene.twin.ball());
            scene.truths.push(Truth { torso, ball, has_self_collision: false, has_charged: false });
        }
        scene
    }

    fn enrol(&mut self, mut agent: Agent<BoxedBehaviour, R>, unum: Unum) -> Result<usize, Refusal> {
        let robot = self.twin.spawn(agent.world().robot_type());
        let enrolled = self.twin.enrol(robot, Some(unum), agent.world().team());
        let id = enrolled.inspect_err(|_| self.twin.remove(robot))?;
        agent.body.take_number(unum);
        self.players.push(TwinPlayer { robot, id, agent, is_pending: false });
        Ok(self.players.len() - 1)
    }

    /// Plays one cycle, in which every agent runs its own policies. Says whether it has ended a frame.
    pub fn step(&mut self) -> bool {
        self.perceive();
        if self.players.len() < FEWEST_BATCHED_PLAYERS {
            return self.act(|_| None);
        }
        let mut actions = self.infer_in_batches();
        self.act(|index| actions[index].take())
    }

    /// The actions of the players who share a network with several others. They are the same as
    /// one by one, but the weights pass through the cache only once.
    fn infer_in_batches(&self) -> Vec<Option<Action>> {
        let mut inferences = Vec::with_capacity(self.players.len());
        inferences.extend(self.players.iter().enumerate().filter_map(|(index, player)| {
            let PolicyInput { actor, observation, .. } =
                player.agent.body.sequencer().policy_input()?;
            (!actor.is_foreign()).then_some((actor, observation, index))
        }));
        inferences.sort_unstable_by_key(|&(actor, ..)| std::ptr::from_ref(actor));
        let (mut actions, mut inference) =
            (vec![None; self.players.len()], BatchInference::default());
        let batches = inferences.chunk_by(|a, b| std::ptr::eq(a.0, b.0));
        for batch in batches.filter(|batch| batch.len() >= SMALLEST_BATCH) {
            let (actor, observations) = (batch[0].0, batch.iter().map(|it| it.1));
            let (outputs, (_, width)) = (inference.act(actor, observations), actor.shape());
            for (&(.., index), action) in batch.iter().zip(outputs.chunks(width)) {
                actions[index] = Some(action.iter().copied().collect());
            }
        }
        actions
    }

    fn perceive(&mut self) {
        for player in &mut self.players {
            if !player.is_pending && self.twin.contains(player.robot) {
                let mut percept = R::Percept::default();
                self.twin.sense_into(player.robot, &mut percept);
                player.agent.perceive(&percept);
                player.agent.observe();
                player.is_pending = true;
            }
        }
    }

    fn act(&mut self, mut action_of: impl FnMut(usize) -> Option<Action>) -> bool {
        for (index, player) in self.players.iter_mut().enumerate() {
            if std::mem::take(&mut player.is_pending) {
                let action = action_of(index);
                self.twin.act(player.robot, &player.agent.apply(action.as_ref().map(|it| &it[..])));
            }
        }
        match self.cycle {
            0 => self.earlier_fouls.clear(),
            _ => self.earlier_fouls.extend(self.twin.fouls()),
        }
        self.twin.step();
        self.snapshot.take();
        // The teams may have changed ends.
        for player in &mut self.players {
            player.id = self.twin.player(player.robot).unwrap_or(player.id);
        }
        self.update_truths();
        self.cycle = (self.cycle + 1) % CYCLES_PER_FRAME;
        self.cycle == 0
    }

    fn update_truths(&mut self) {
        let twin = &self.twin;
        for (truth, &TwinPlayer { robot, id, .. }) in self.truths.iter_mut().zip(&self.players) {
            (truth.ball, truth.has_charged) = (twin.ball(), has_charged(twin.fouls(), id));
            truth.has_self_collision &= self.cycle > 0;
            if twin.contains(robot) {
                truth.has_self_collision |= twin.collides_with_itself(robot);
                truth.torso = twin.torso(robot);
            }
        }
    }
}

impl<R: Platform> Simulation for TwinScene<R> {
    fn robots(&self) -> usize {
        self.players.len()
    }

    fn player_id(&self, robot: usize) -> PlayerId {
        self.players[robot].id
    }

    fn agent_at(&self, robot: usize) -> &AnyAgent {
        &self.players[robot].agent
    }

    fn agent_of(&mut self, robot: usize) -> &mut AnyAgent {
        &mut self.players[robot].agent
    }

    fn tactics(&self) -> TacticsParameters {
        self.tactics
    }

    fn truth_of(&self, robot: usize) -> Truth {
        self.truths[robot]
    }

    fn snapshot(&self) -> &Snapshot {
        self.snapshot.get_or_init(|| {
            let mut snapshot = self.twin.snapshot();
            snapshot.fouls.extend(&self.earlier_fouls);
            snapshot
        })
    }

    fn command(&mut self, command: TrainerCommand) {
        self.twin.apply(command);
    }

    fn observe(&mut self) -> Result<()> {
        self.perceive();
        Ok(())
    }

    fn apply(&mut self, action_of: ActionOf<'_>) -> Result<bool> {
        Ok(self.act(action_of))
    }

    fn scene(&mut self) -> Option<&mut dyn Scene> {
        Some(self)
    }

    fn play_frame(&mut self) -> Result<()> {
        while !self.step() {}
        Ok(())
    }
}

impl<R: Platform> Scene for TwinScene<R> {
    fn boxed(&self) -> Box<dyn Scene> {
        Box::new(self.clone())
    }

    fn add(&mut self, team: &Team, unum: Unum) -> Result<usize, Refusal> {
        self.enrol(team.agent_of(team.robot_type(unum)), unum)
    }

    fn reseed(&mut self, seed: u64) {
        self.twin.reseed(seed);
    }

    fn add_velocity(&mut self, robot: usize, change: Vec3<Field>) {
        self.twin.push(self.players[robot].robot, change);
    }

    fn ball_velocity(&self) -> Vec3<Field> {
        self.twin.ball_velocity()
    }

    fn predict_ball_rest(&self) -> Vec2<Field> {
        let (mut twin, radius) = (self.twin.clone(), self.pitch().ball_radius);
        self.players.iter().for_each(|player| twin.remove(player.robot));
        let is_rolling = |twin: &R::Twin| {
            twin.ball_velocity().length() <= ROLLING_SPEED
                && twin.ball().z() <= radius + ROLLING_HEIGHT
        };
        while !is_rolling(&twin) && twin.now() < self.twin.now() + LONGEST_FLIGHT_SECONDS {
            twin.step();
        }
        (twin.ball() + twin.ball_velocity() * R::ROLL_METRES_PER_SPEED).xy()
    }

    fn follow_only_the_ball(&mut self) {
        self.players.iter().for_each(|player| self.twin.remove(player.robot));
    }

    fn substitute(&mut self, side: Side, team: &Team) {
        for player in self.players.iter_mut().filter(|player| player.id.side == side) {
            player.agent.take_after(team.agent_of(player.agent.world().robot_type()));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::robots::DefaultBody;
    use crate::soccer::{Skills, Twist, World};

    #[test]
    fn a_batch_gives_each_player_the_action_that_it_infers_alone() {
        let team = Team::default().with_line_up(Default::default()).with_behaviour(
            |_: &World, skills: &mut Skills| skills.walk(Twist::new(0.5, 0.0, 0.3)),
        );
        let mut batched = TwinScene::<DefaultBody>::new(Settings::default());
        for unum in Unum::all().take(7) {
            batched.add(&team, unum).unwrap();
        }
        let mut alone = batched.clone();
        for _ in 0..150 {
            batched.step();
            alone.perceive();
            alone.act(|_| None);
        }
        assert_eq!(batched.twin.snapshot(), alone.twin.snapshot());
        batched.perceive();
        assert!(batched.infer_in_batches().iter().all(Option::is_some));
    }
}
