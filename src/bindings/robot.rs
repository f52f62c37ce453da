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
use crate::library::is_plain_name;
use crate::motion::ActionKind;
use crate::team::Team;
use crate::team::file::TeamFile;
use crate::util::log::start_log;

#[derive(Debug, Deserialize)]
pub struct RobotOptions {
    /// The policy's name.
    pub skill: String,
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
        let action = if self.drives_joints { ActionKind::Joints } else { ActionKind::Residual };
        let spec = setup.repertoire.default_spec(name).with_action(action);
        let actor = Actor::random(spec.inputs(), &[], spec.outputs(), rng);
        let stand_in = setup.repertoire.new_policy(name, spec, actor);
        setup.repertoire.ensure_playable(name, &stand_in, &Place::file("the task"))?;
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
