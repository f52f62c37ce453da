//! The robot that an environment trains.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Result, ensure};
use rabona_kinematics::RobotType;
use rabona_learning::Actor;
use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;
use serde::Deserialize;

use crate::document::Place;
use crate::env::simulation::Setup;
use crate::motion::{ACTIONS, OBSERVATIONS, Policy, is_plain_name};
use crate::team::Team;
use crate::team::file::TeamFile;
use crate::util::log::start_log;

#[derive(Debug, Deserialize)]
pub struct RobotOptions {
    /// The policy's name.
    pub skill: String,
    /// Whether the task is ours. A user's may have the same name.
    pub is_built_in: bool,
    pub drives_joints: bool,
    robot_type: i64,
    rules: String,
    motions: Option<PathBuf>,
    team_file: Option<PathBuf>,
    pub server: Option<String>,
}

impl RobotOptions {
    /// What the robot plays now.
    pub fn setup(&self) -> Result<Setup> {
        start_log(false, false);
        let robot_type: RobotType = self.robot_type.to_string().parse()?;
        let team = with_files(Team::default(), self.team_file.as_deref(), self.motions.as_deref())?;
        team.motions().warn([robot_type]);
        Ok(Setup::of(&team, robot_type, self.rules.parse()?))
    }

    /// The same with a policy of the skill's name, as the agent only plays a skill that it has.
    /// Its actions are near zero, and play only in the cycle or two before an episode's first.
    pub fn training_setup(&self) -> Result<Setup> {
        let (setup, name) = (self.setup()?, skill_name(&self.skill)?);
        let rng = &mut Pcg64Mcg::seed_from_u64(0);
        let actor = Actor::random(OBSERVATIONS, &[], ACTIONS, rng);
        let stand_in = Policy {
            drives_joints: self.drives_joints,
            is_direct: setup.repertoire.trains_directly(name, self.is_built_in),
            motion: setup.repertoire.base_motion(name),
            ..Policy::new(setup.repertoire.robot_type(), actor)
        };
        stand_in.ensure_name(name, &Place::file("the task"))?;
        Ok(setup.with(&setup.repertoire.with_policy(name, stand_in).into()))
    }
}

/// A team with a team file, and a folder of motions on top of that.
pub fn with_files(team: Team, team_file: Option<&Path>, motions: Option<&Path>) -> Result<Team> {
    let file = match team_file {
        Some(path) => TeamFile::read(path, team)?,
        None => TeamFile::new(team),
    };
    Ok(motions.into_iter().try_fold(file, TeamFile::with_motions)?.playable_team()?)
}

/// A skill's name for [`Skills::perform`](crate::Skills::perform). Each is stored once, for good.
pub fn skill_name(name: &str) -> Result<&'static str> {
    static NAMES: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    ensure!(
        is_plain_name(name),
        "{name:?} cannot name a skill: use lower-case letters, digits and `_`"
    );
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    let name = names.get(name).copied().unwrap_or_else(|| name.to_owned().leak());
    names.insert(name);
    Ok(name)
}
