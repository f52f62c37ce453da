//! A task that is written outside Rust, and what `eval` makes of it.

use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, ensure};
use rabona_kinematics::frames::{Field, Torso};
use rabona_kinematics::{Joints, Pose, Robot, Transform, Vec2, Vec3};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;
use serde::Deserialize;

use super::learner::{Learner, OwnPolicy};
use crate::env::drill::Drill;
use crate::env::episode::Episode;
use crate::env::measures::{FALLS, Measures, SELF_COLLISIONS, Summary};
use crate::env::runner::EpisodeRunner;
use crate::env::simulation::{Setup, Simulation, TruthPair};
use crate::env::task::Task;
use crate::motion::Action;
use crate::soccer::Goal;

/// A step's reward, and whether it has terminated or truncated the episode.
pub type Outcome = (f64, bool, bool);

const EPISODES: u32 = 40;
const RETURN: &str = "return";
const SECONDS: &str = "seconds";
const TERMINATED_RATE: &str = "terminated_rate";
const MEASURES: &[(&str, Summary)] = &[
    (RETURN, Summary::Median),
    (SECONDS, Summary::Median),
    (TERMINATED_RATE, Summary::Mean),
    (FALLS, Summary::Total),
    (SELF_COLLISIONS, Summary::Total),
];

/// The robot's pose, and the ball's position and velocity.
pub type Start = (Pose<Field>, Vec2<Field>, Vec2<Field>);

/// The truth about a robot and its ball. Velocities are means over the last frame.
#[derive(Clone, Copy, Debug)]
pub struct RobotState {
    pub robot: Robot,
    pub torso: Transform<Torso, Field>,
    pub velocity: Vec3<Field>,
    pub spin: Vec3<Field>,
    pub angles: Joints<f64>,
    pub ball: Vec3<Field>,
    pub ball_velocity: Vec3<Field>,
    pub has_self_collision: bool,
}

impl RobotState {
    pub(super) fn new(truth: TruthPair, sim: &dyn Simulation) -> Self {
        Self {
            robot: sim.robot(),
            torso: truth.now.torso,
            velocity: truth.velocity(),
            spin: truth.spin(),
            angles: *sim.agent_at(0).world().angles(),
            ball: truth.now.ball,
            ball_velocity: truth.ball_velocity(),
            has_self_collision: truth.now.has_self_collision,
        }
    }
}

/// The drill of a task whose goals, rewards and ends the caller decides.
#[derive(Clone)]
pub(super) struct OutsideDrill {
    pub skill: &'static str,
    pub start: Option<Start>,
}

impl Drill for OutsideDrill {
    const MEASURES: &'static [&'static str] = &[];
    const SECONDS: f64 = f64::INFINITY;

    fn begin(&mut self, episode: &mut Episode<'_>) {
        match self.start {
            Some((pose, ball, velocity)) => {
                episode.reset(pose, ball);
                episode.roll_ball(ball, velocity);
            }
            None => episode.skills().perform(self.skill, Goal::default()),
        }
    }

    fn coach(&mut self, _: &mut Episode<'_>) {}
}

pub trait OutsideTask: Send + Sync {
    /// The skill's name, and what its policy observes and moves, as JSON.
    fn description(&self) -> &str;

    /// `actions` is the size of the policy's action.
    fn begin(&self, seed: u64, actions: usize) -> Result<(Start, Box<dyn OutsideEpisode>)>;
}

pub trait OutsideEpisode {
    /// The goal for the first cycle.
    fn first_goal(&mut self, state: RobotState) -> Result<Goal>;

    /// Judges a cycle that has been played with this action, and gives the goal for the next.
    fn step(&mut self, state: RobotState, action: &[f32]) -> Result<(Outcome, Goal)>;
}

/// Finds the task that `FILE.py` or `FILE.py:NAME` stands for.
pub type TaskLoader = Box<dyn Fn(&str) -> Result<Arc<dyn OutsideTask>> + Send + Sync>;

static LOADER: OnceLock<TaskLoader> = OnceLock::new();

/// Lets this process's `eval` take a Python file. The first loader stays.
pub fn load_tasks_with(loader: TaskLoader) {
    LOADER.get_or_init(|| loader);
}

#[derive(Deserialize)]
struct Description {
    skill: String,
    own: OwnPolicy,
}

/// An outside task, and what a policy for it has to beat.
pub(crate) struct Examination {
    pub task: Task,
    /// The motions that play now. If those lack the skill, it has actions near zero.
    pub baseline: Setup,
    pub is_baseline_trained: bool,
}

impl Examination {
    /// The measure by which the verdict goes.
    pub const SCORE: &str = RETURN;

    /// Whether the name of a task is that of a Python file.
    pub fn is_named_by(source: &str) -> bool {
        source.ends_with(".py") || source.contains(".py:")
    }

    /// `now` has the motions without the folder that is to be judged.
    pub fn new(source: &str, candidate: &Setup, now: Setup) -> Result<Self> {
        let load =
            LOADER.get().context("a task in Python needs the Python package's `rabona` command")?;
        let outside = load(source)?;
        let Description { skill, own } = serde_json::from_str(outside.description())?;
        let learner = Learner::of(now.clone(), &skill, Some(own))?;
        let (skill, spec) = (learner.skill, &learner.stand_in.spec);
        let policy = candidate.repertoire.policies.get(skill).with_context(|| {
            let robot_type = candidate.repertoire.robot_type();
            format!("type {robot_type} has no policy `{skill}`; give the --motions and the --type that it was exported for")
        })?;
        let earlier = now.repertoire.policies.get(skill).filter(|it| !Arc::ptr_eq(it, policy));
        ensure!(
            earlier
                .into_iter()
                .chain([policy])
                .all(|it| it.spec.action() == spec.action() && it.spec.outputs() == spec.outputs()),
            "the policy `{skill}` was trained with another `action` than the task has"
        );
        let (is_baseline_trained, actions) = (earlier.is_some(), spec.outputs());
        let task = Task::new(skill, MEASURES, EPISODES, move |sim, _, rng| {
            play(outside.as_ref(), (skill, actions), sim, rng)
        });
        let baseline = if is_baseline_trained { now } else { learner.setup() };
        Ok(Self { task, baseline, is_baseline_trained })
    }
}

/// An episode as an environment plays it, but with the robot's own policy.
fn play(
    task: &dyn OutsideTask,
    (skill, actions): (&'static str, usize),
    sim: &mut dyn Simulation,
    rng: &mut Pcg64Mcg,
) -> Result<Measures> {
    let (start, mut episode) = task.begin(rng.next_u64(), actions)?;
    let drill = OutsideDrill { skill, start: Some(start) };
    let mut runner =
        EpisodeRunner::begin(&drill, sim, Pcg64Mcg::from_rng(rng), 1.0, Arc::default())?;
    let mut goal = episode.first_goal(RobotState::new(runner.state.truths[0], sim))?;
    let mut measures = Measures::default();
    loop {
        sim.skills().perform(skill, goal);
        sim.observe()?;
        let input = sim.agent_at(0).body.sequencer().policy_input().filter(|it| it.name == skill);
        let action = input.map(|input| {
            let mut action = Action::from_iter(std::iter::repeat_n(0.0, input.actor.shape().1));
            input.actor.act(input.observation, &mut action);
            action
        });
        if sim.apply(&mut |_| action.clone())? {
            runner.end_frame(sim)?;
        }
        let action = action.unwrap_or_else(|| std::iter::repeat_n(0.0, actions).collect());
        let ((reward, terminated, truncated), next) =
            episode.step(RobotState::new(runner.state.truths[0], sim), &action[..actions])?;
        measures.add(RETURN, reward);
        measures.add(SECONDS, rabona_protocol::CYCLE);
        if terminated || truncated {
            measures.add(TERMINATED_RATE, terminated);
            measures.add_scaled(&runner.state.rewards[0], 1.0);
            return Ok(measures);
        }
        goal = next;
    }
}
