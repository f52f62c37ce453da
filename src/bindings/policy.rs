//! Policy files that another library's networks become.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::batch::OBSERVATIONS;
use super::robot::{RobotOptions, skill_name};
use crate::document::Place;
use crate::env::figures::with_figures;
use crate::library::Motions;
use crate::motion::{POLICY_EXTENSION, Policy};
use crate::util::files::write_atomically;

pub const OBSERVATION_LAYOUT: &str = "phase:2 up:2 spin:3 velocity:3 height:1 load:2 angles:18 speeds:18 \
    way:4 turn:1 pace:1 amount:1 ball:5 ball_velocity:2 aim:3";
/// The figures in a policy's file are measured over so many episodes.
const EPISODES: u32 = 40;

/// The names of the joints that a policy observes and moves, in its order.
pub fn policy_joints() -> Vec<&'static str> {
    Motions::default()
        .of(Default::default())
        .embodiment
        .policy_joints()
        .iter()
        .map(|joint| joint.name())
        .collect()
}

/// A policy as the agent plays it.
#[derive(Debug)]
pub struct LoadedPolicy(Policy);

impl LoadedPolicy {
    pub fn read(path: &Path) -> Result<Self> {
        let policy = Policy::read(path)?;
        ensure!(
            policy.spec.inputs() == OBSERVATIONS,
            "{}: a duel's policy has no environment here",
            path.display()
        );
        Ok(Self(policy))
    }

    pub fn parse(bytes: &[u8]) -> Result<Self> {
        Ok(Self(Policy::parse(&Place::file("the model"), bytes)?))
    }

    pub fn drives_joints(&self) -> bool {
        self.0.drives_joints()
    }

    /// One row of actions for each row of observations.
    pub fn act(&self, observations: &[f32]) -> Vec<f32> {
        let act = |observation| {
            let mut action = vec![0.0; self.0.actor.shape().1];
            self.0.actor.act(observation, &mut action);
            action
        };
        observations.chunks_exact(OBSERVATIONS).flat_map(act).collect()
    }
}

/// Writes a policy into a folder of motions, and returns its path. A kick also gets the base motion
/// that it was trained on, and the measured flights that tactics choose among.
pub fn write_policy(policy: &LoadedPolicy, robot: &str, folder: &Path) -> Result<PathBuf> {
    let robot: RobotOptions = serde_json::from_str(robot)?;
    let (name, setup) = (skill_name(&robot.skill)?, robot.setup()?);
    let Policy { spec, actor, made_by, .. } = policy.0.clone();
    let policy = Policy { made_by, ..setup.repertoire.new_policy(name, spec, actor) };
    setup.repertoire.ensure_playable(name, &policy, &Place::file("the model"))?;
    let policy = with_figures(name, policy, &setup, EPISODES, 0)?;
    let path = folder.join(format!("type{}/{name}.{POLICY_EXTENSION}", policy.robot_type));
    write_atomically(&path, &policy.to_bytes())?;
    Ok(path)
}
