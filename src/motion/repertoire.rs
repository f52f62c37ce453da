//! The motions and policies of one robot type.

use std::collections::BTreeMap;
use std::sync::Arc;

use rabona_kinematics::RobotType;

use super::{GaitParameters, Motion, Policy};
use crate::document::{Entry, FileError, Place};
use crate::skills::parameters::SkillParameters;

pub const WALK: &str = "walk";
pub const BRACE: &str = "brace";
pub const DIVE: &str = "dive";
pub const GET_UP_FRONT: &str = "get_up_front";
pub const GET_UP_BACK: &str = "get_up_back";
pub const GET_UP_SIDE: &str = "get_up_side";
pub const KICK: &str = "kick";
pub const SPRINT: &str = "sprint";
pub const DRIBBLE: &str = "dribble";

/// The motions of one robot type.
#[derive(Clone, Debug, PartialEq)]
pub struct Repertoire {
    robot_type: RobotType,
    pub(crate) gait: GaitParameters,
    pub(crate) parameters: SkillParameters,
    pub(crate) keyframed: BTreeMap<String, Arc<Motion>>,
    pub(crate) policies: BTreeMap<String, Arc<Policy>>,
    /// The file that each TOML motion, and each policy, was last read from.
    pub(crate) sources: BTreeMap<String, Place>,
    pub(crate) policy_sources: BTreeMap<String, Place>,
}

impl Repertoire {
    pub(super) fn empty(robot_type: RobotType) -> Self {
        Self {
            robot_type,
            gait: GaitParameters::default(),
            parameters: SkillParameters::default(),
            keyframed: BTreeMap::new(),
            policies: BTreeMap::new(),
            sources: BTreeMap::new(),
            policy_sources: BTreeMap::new(),
        }
    }

    /// The robot type that these motions are for.
    pub fn robot_type(&self) -> RobotType {
        self.robot_type
    }

    /// The keyframe motion whose file is `name.toml`.
    pub fn motion(&self, name: &str) -> Option<&Arc<Motion>> {
        self.keyframed.get(name)
    }

    /// The same with the IK gait and the keyframe kick, in place of the learned skills.
    pub(crate) fn with_ik_gait(&self) -> Self {
        let mut repertoire = self.clone();
        repertoire.displace_policies(WALK);
        repertoire
    }

    /// Drops the policy that a TOML file named `by` replaces. The sprint, the dribble and the kick
    /// hand over to the learned walk, so they cannot play without it.
    fn displace_policies(&mut self, by: &str) {
        let is_displaced =
            |name: &str| name == by || by == WALK && [SPRINT, DRIBBLE, KICK].contains(&name);
        self.policies.retain(|name, _| !is_displaced(name));
        self.policy_sources.retain(|name, _| !is_displaced(name));
    }

    /// One of the motions that ship for every type.
    pub(crate) fn shipped(&self, name: &str) -> &Arc<Motion> {
        &self.keyframed[name]
    }

    /// The text of each motion's file, by name.
    #[cfg(feature = "lab")]
    pub(crate) fn to_files(&self) -> BTreeMap<String, String> {
        let keyframed =
            self.keyframed.iter().map(|(name, motion)| (name.clone(), motion.to_toml()));
        keyframed.chain([(WALK.to_owned(), self.gait.to_toml())]).collect()
    }

    /// These motions, with those of [`Self::to_files`] in their place.
    #[cfg(feature = "lab")]
    pub(crate) fn with_files(&self, files: &BTreeMap<String, String>) -> Result<Self, FileError> {
        let mut repertoire = self.clone();
        for (name, text) in files {
            repertoire.add(name, &Entry::parse(&Place::file(format!("{name}.toml")), text)?)?;
        }
        Ok(repertoire)
    }

    pub(super) fn add(&mut self, name: &str, file: &Entry) -> Result<(), FileError> {
        self.sources.insert(name.to_owned(), file.place.clone());
        self.displace_policies(name);
        if name == WALK {
            return self.gait.read(file);
        }
        let (approach, mut problems) =
            (self.motion(name).and_then(|old| old.approach), FileError::default());
        self.keyframed
            .insert(name.to_owned(), Motion::from_entries(file, approach, &mut problems).into());
        problems.or(())
    }
}
