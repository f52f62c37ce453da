//! The robot that learns a skill under another library, and the policy files that come of it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rabona_kinematics::{Joint, RobotType};
use rabona_learning::{Actor, Notes};
use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;
use serde::Deserialize;

use super::files::{rules_of, team_of, with_files};
use super::network::Network;
use super::threads::Threads;
use crate::document::{Place, unknown};
use crate::env::figures::with_figures;
use crate::env::registry::Registry;
use crate::env::simulation::Setup;
use crate::env::task::Training;
use crate::library::{Motions, is_plain_name};
use crate::motion::{ActionKind, POLICY_EXTENSION, Policy, PolicySpec};
use crate::skills::{intern, is_built_in};
use crate::util::files::write_atomically;
use crate::util::log::start_log;

/// The episodes over which the figures in a policy's file are measured.
const EPISODES: u32 = 40;

#[derive(Debug, Deserialize)]
struct Options {
    skill: String,
    /// None for one of our tasks.
    own: Option<OwnPolicy>,
    robot: Option<String>,
    robot_type: Option<i64>,
    rules: String,
    motions: Option<PathBuf>,
    team_file: Option<PathBuf>,
}

#[derive(Debug, Deserialize)]
pub(super) struct OwnPolicy {
    drives_joints: bool,
    observation: Option<Vec<String>>,
}

/// A robot type, and the skill that it learns.
#[derive(Debug)]
pub struct Learner {
    pub(super) skill: &'static str,
    /// None for a user's task.
    pub(super) training: Option<Training>,
    /// What the robot plays now.
    setup: Setup,
    /// An agent only plays a skill that it has. This policy's actions are near zero, and play only
    /// in the cycle or two before an episode's first.
    pub(super) stand_in: Policy,
}

impl Learner {
    /// The names of our tasks. One with an opponent needs the pool that `rabona train` keeps.
    pub fn tasks() -> Vec<&'static str> {
        let registry = Registry::default();
        let tasks = registry.tasks().filter(|task| task.training.is_some() && !task.has_opponent);
        tasks.map(|task| task.name).collect()
    }

    /// The names of the joints that the default robot's policies move, in their order.
    pub fn default_joints() -> Vec<&'static str> {
        let motions = Motions::default().of(RobotType::default()).clone();
        motions.embodiment.policy_joints().iter().map(|joint| joint.name()).collect()
    }

    /// From [`Options`].
    pub fn new(options: &str) -> Result<Self> {
        start_log(false, false);
        let Options { skill, own, robot, robot_type, rules, motions, team_file } =
            serde_json::from_str(options)?;
        let team =
            with_files(team_of(robot.as_deref())?, team_file.as_deref(), motions.as_deref())?;
        let (robot, types) = (team.robot(), team.robot().types());
        let robot_type = robot_type.map_or(Ok(types[0]), |index| {
            ensure!(types.len() > 1, "the robot {robot} has one body, so give no robot_type");
            Ok(index.to_string().parse::<RobotType>()?)
        })?;
        team.motions().warn([robot_type]);
        Self::of(Setup::of(&team, robot_type, rules_of(robot, &rules)?), &skill, own)
    }

    /// For a user's skill if `own` describes one, and else for our task of this name.
    pub(super) fn of(mut setup: Setup, skill: &str, own: Option<OwnPolicy>) -> Result<Self> {
        let (mut spec, mut training) = (setup.repertoire.default_spec(skill), None);
        let skill = if let Some(OwnPolicy { drives_joints, observation }) = own {
            ensure!(
                !is_built_in(skill),
                "`{skill}` is a skill of Rabona's; give your task another name"
            );
            spec = spec.with_action(if drives_joints {
                ActionKind::Joints
            } else {
                ActionKind::Residual
            });
            if let Some(terms) = observation {
                spec = spec
                    .with_terms(terms.iter().map(String::as_str))
                    .map_err(anyhow::Error::msg)?;
            }
            skill_name(skill)?
        } else {
            let registry = Registry::default();
            let task = registry.get(skill).filter(|task| !task.has_opponent);
            let task = task.and_then(|task| Some((task, task.training.clone()?)));
            let (task, ours) = task.with_context(|| unknown("task", skill, Self::tasks()))?;
            setup = task.setup(setup);
            let defaults = training.insert(ours).defaults(task.name, setup.robot())?;
            for file in &defaults.files {
                file.read_each(|entry| match PolicySpec::KEYS.contains(&entry.key.as_str()) {
                    true => spec.read_key(entry),
                    false => Ok(()),
                })?;
            }
            intern(&task.name.replace('-', "_"))
        };
        let rng = &mut Pcg64Mcg::seed_from_u64(0);
        let actor = Actor::random(spec.inputs(), &[], spec.outputs(), rng);
        let stand_in = setup.repertoire.new_policy(skill, spec, actor);
        setup.repertoire.ensure_playable(skill, &stand_in, &Place::file("the task"))?;
        Ok(Self { skill, training, setup, stand_in })
    }

    pub(super) fn setup(&self) -> Setup {
        self.setup
            .with(&self.setup.repertoire.with_policy(self.skill, self.stand_in.clone()).into())
    }

    /// The sizes of an observation and of an action.
    pub fn shape(&self) -> (usize, usize) {
        self.stand_in.actor.shape()
    }

    /// Those that the policy observes and moves, in its order.
    pub fn joints(&self) -> &[Joint] {
        self.stand_in.spec.joints()
    }

    /// The metadata that a policy's file must have.
    pub fn notes(&self) -> Result<Notes> {
        Ok(Actor::notes(&self.stand_in.to_bytes())?)
    }

    /// Of the policy's file in a folder of motions.
    pub fn path(&self, folder: &Path) -> PathBuf {
        folder
            .join(self.stand_in.robot_type.folder())
            .join(self.skill)
            .with_extension(POLICY_EXTENSION)
    }

    /// Writes a policy there, with the measured figures that tactics and path planning read.
    pub fn export(&self, network: &Network, folder: &Path) -> Result<()> {
        let policy = network.of_skill()?;
        let measure = || with_figures(self.skill, policy, &self.setup, EPISODES, 0);
        let policy = Threads::on_all_cores(measure)??;
        write_atomically(&self.path(folder), &policy.to_bytes())
    }
}

/// A skill's name for [`Skills::perform`](crate::Skills::perform).
pub fn skill_name(name: &str) -> Result<&'static str> {
    ensure!(
        is_plain_name(name),
        "{name:?} cannot name a skill: use lower-case letters, digits and `_`"
    );
    Ok(intern(name))
}
