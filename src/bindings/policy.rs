//! Policy files that another library's networks become.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::robot::{RobotOptions, skill_name};
use crate::document::Place;
use crate::env::figures::with_figures;
use crate::motion::{ACTIONS, LAYOUT, OBSERVATIONS, POLICY_EXTENSION, Policy, moved_joints};
use crate::util::files::write_atomically;

pub const OBSERVATION_LAYOUT: &str = LAYOUT;
/// The figures in a policy's file are measured over so many episodes.
const EPISODES: u32 = 40;

/// The names of the joints that a policy observes and moves, in its order.
pub fn policy_joints() -> Vec<&'static str> {
    moved_joints().map(|joint| joint.name()).collect()
}

/// A policy as the agent plays it.
#[derive(Debug)]
pub struct LoadedPolicy(Policy);

impl LoadedPolicy {
    pub fn read(path: &Path) -> Result<Self> {
        let policy = Policy::read(path)?;
        ensure!(
            !policy.sees_opponent(),
            "{}: a duel's policy has no environment here",
            path.display()
        );
        Ok(Self(policy))
    }

    pub fn parse(bytes: &[u8]) -> Result<Self> {
        Ok(Self(Policy::parse(&Place::file("the model"), bytes)?))
    }

    pub fn drives_joints(&self) -> bool {
        self.0.drives_joints
    }

    /// One row of actions for each row of observations.
    pub fn act(&self, observations: &[f32]) -> Vec<f32> {
        let act = |observation| {
            let mut action = [0.0; ACTIONS];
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
    let policy = Policy {
        is_direct: setup.repertoire.trains_directly(name, robot.is_built_in),
        motion: setup.repertoire.base_motion(name),
        ..policy.0.clone()
    };
    policy.ensure_name(name, &Place::file("the model"))?;
    let policy = with_figures(name, policy, &setup, EPISODES, 0)?;
    let path = folder.join(format!("type{}/{name}.{POLICY_EXTENSION}", policy.robot_type));
    write_atomically(&path, &policy.to_bytes())?;
    Ok(path)
}
