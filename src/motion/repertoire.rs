//! The motions and policies of one robot type.

use std::collections::BTreeMap;
use std::sync::Arc;

use rabona_kinematics::RobotType;

use super::name_map::NameMap;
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
/// The gait for all speeds. It stands in for whichever of `walk` and `sprint` has no policy.
pub const LOCOMOTION: &str = "locomotion";
/// The last steps to a kick in stride.
pub const APPROACH: &str = "approach";
/// The approach with an opponent at the ball.
pub const DUEL: &str = "duel";
/// The keeper's steps and dives into a shot. It plays in place of the keyframe dive.
pub const GOALKEEPING: &str = "goalkeeping";
/// The walk that `locomotion` has displaced. It still makes the last steps to an adapted kick or dribble.
pub const STANCE_WALK: &str = "stance_walk";
/// The file with a type's own values for the `[skills]` of a team file.
pub const SKILLS: &str = "skills";
/// Another such file, so that the learned kick's tuner does not write the learned walk's.
pub const KICK_SKILLS: &str = "skills_kick";
/// The skills that hand over to each other between two steps.
const STEPPING_SKILLS: [&str; 9] =
    [WALK, SPRINT, DRIBBLE, KICK, LOCOMOTION, APPROACH, DUEL, GOALKEEPING, STANCE_WALK];
/// Ours always take direct commands. Any other policy with one of these names is a user's own skill.
const DIRECT_SKILLS: [&str; 4] = [LOCOMOTION, APPROACH, DUEL, GOALKEEPING];

/// The motions of one robot type.
#[derive(Clone, Debug, PartialEq)]
pub struct Repertoire {
    robot_type: RobotType,
    pub(crate) gait: GaitParameters,
    pub(crate) parameters: SkillParameters,
    pub(crate) keyframed: BTreeMap<String, Arc<Motion>>,
    pub(crate) policies: NameMap<Arc<Policy>>,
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
            policies: NameMap::default(),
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

    /// The same with the named keyframe motion as the kick that `Skills::kick` plays, if there is one.
    #[cfg(feature = "lab")]
    pub(crate) fn with_only_kick(&self, name: &str) -> Self {
        let mut repertoire = self.clone();
        if let Some(kick) = self.motion(name) {
            repertoire.displace_policies(KICK);
            repertoire.keyframed.insert(KICK.to_owned(), kick.clone());
        }
        repertoire
    }

    /// The policy of this name, if it takes direct commands.
    #[inline]
    pub(crate) fn direct_policy(&self, name: &str) -> Option<&Policy> {
        self.policies.get(name).map(Arc::as_ref).filter(|policy| policy.is_direct)
    }

    /// The name of the policy that plays a skill.
    #[inline]
    pub(crate) fn policy_for<'a>(&self, skill: &'a str) -> Option<&'a str> {
        if self.policies.contains_key(skill) {
            return Some(skill);
        }
        let is_gait = [WALK, SPRINT].contains(&skill);
        (is_gait && self.direct_policy(LOCOMOTION).is_some()).then_some(LOCOMOTION)
    }

    #[cfg(feature = "lab")]
    pub(crate) fn has_learned_gait(&self) -> bool {
        self.policy_for(WALK).or(self.policy_for(SPRINT)).is_some()
    }

    /// Whether a policy that is trained among these motions gets direct commands. One that learns
    /// in a user's task never does, whatever its name.
    #[cfg(feature = "lab")]
    pub(crate) fn trains_directly(&self, name: &str, is_our_task: bool) -> bool {
        let is_direct = DIRECT_SKILLS.contains(&name)
            || name == KICK && self.direct_policy(APPROACH).is_some()
            || name == DRIBBLE && self.direct_policy(LOCOMOTION).is_some();
        is_direct && is_our_task
    }

    /// The keyframes under a kick: those of the learned kick, or else `kick.toml`.
    #[cfg(feature = "lab")]
    pub(crate) fn base_motion(&self, skill: &str) -> Option<Arc<Motion>> {
        let learned = || self.policies.get(KICK)?.motion.clone();
        (skill == KICK).then(|| learned().unwrap_or_else(|| self.shipped(KICK).clone()))
    }

    /// The same with a policy in place of those that it replaces.
    #[cfg(feature = "lab")]
    pub(crate) fn with_policy(&self, name: &str, policy: Policy) -> Self {
        let mut repertoire = self.clone();
        repertoire.add_policy(name, policy);
        repertoire
    }

    /// The file that plays for a TOML file's name: the last one of that name, or a policy's in its place.
    #[cfg(feature = "lab")]
    pub(crate) fn source_of_played(&self, name: &str) -> Option<&Place> {
        let rival = match name {
            WALK => self.policy_for(WALK).or(self.policy_for(SPRINT)),
            DIVE => self.direct_policy(GOALKEEPING).map(|_| GOALKEEPING),
            KICK | GET_UP_FRONT | GET_UP_BACK | GET_UP_SIDE => self.policy_for(name),
            _ => None,
        };
        rival.map_or(self.sources.get(name), |rival| self.policy_sources.get(rival))
    }

    /// Whether the IK gait would play in place of the policy of this name.
    pub(crate) fn is_dropped_by_ik_gait(&self, name: &str) -> bool {
        STEPPING_SKILLS.contains(&name) && !self.is_own_skill(name)
    }

    /// Why our tactics never play the policy of this name, though they play a motion of that name.
    pub(crate) fn why_unplayed(&self, name: &str) -> Option<&'static str> {
        match name {
            DIVE => Some("the keeper's policy is `goalkeeping`, and `dive` is only keyframes"),
            BRACE => Some("`brace` is only keyframes"),
            GET_UP_FRONT | GET_UP_BACK | GET_UP_SIDE if !self.policies[name].drives_joints => {
                Some("a get-up's actions must be joint targets, and these are residuals on steps")
            }
            _ => None,
        }
    }

    /// The same without the named policy.
    #[cfg(feature = "lab")]
    pub(crate) fn without_policy(&self, name: &str) -> Self {
        let mut repertoire = self.clone();
        repertoire.remove_policies(&[name]);
        repertoire
    }

    pub(super) fn add_policy(&mut self, name: &str, policy: Policy) {
        match (name, policy.is_direct) {
            (LOCOMOTION, true) => {
                if let Some(walk) = self.policies.get(WALK).cloned() {
                    self.policies.insert(STANCE_WALK, walk);
                }
                self.remove_policies(&[WALK, SPRINT]);
            }
            // Such a kick starts from a stance, which the gait walks up to.
            (KICK, false) => self.remove_policies(&[APPROACH, DUEL]),
            _ => {}
        }
        self.policies.insert(name, policy.into());
    }

    /// The names of the policies that play here, and not with `other`.
    pub(crate) fn policies_missing_from(&self, other: &Self) -> Vec<String> {
        let names = self.policies.keys().filter(|name| *name != STANCE_WALK);
        names.filter(|name| !other.policies.contains_key(name)).cloned().collect()
    }

    /// Drops the policies that a TOML file named `by` replaces. The others of our skills hand over
    /// to the learned walk, so they cannot play without it.
    pub(crate) fn displace_policies(&mut self, by: &str) {
        match by {
            WALK => self.remove_policies(&STEPPING_SKILLS),
            KICK => self.remove_policies(&[KICK, APPROACH, DUEL]),
            DIVE => self.remove_policies(&[DIVE, GOALKEEPING]),
            // A user's keyframe motion may have the name of one of these, and is no gait.
            _ if DIRECT_SKILLS.contains(&by) && self.direct_policy(by).is_some() => {}
            _ => self.remove_policies(&[by]),
        }
    }

    fn remove_policies(&mut self, names: &[&str]) {
        for &name in names {
            if !self.is_own_skill(name) {
                self.policies.remove(name);
                self.policy_sources.remove(name);
            }
        }
    }

    /// Whether this is the name of one of our newer skills, and a user's own policy has it.
    pub(crate) fn is_own_skill(&self, name: &str) -> bool {
        DIRECT_SKILLS.contains(&name)
            && self.policies.get(name).is_some_and(|policy| !policy.is_direct)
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
        let tables = [(WALK, self.gait.to_toml()), (SKILLS, self.parameters.to_toml())];
        tables.into_iter().map(|(name, text)| (name.to_owned(), text)).chain(keyframed).collect()
    }

    /// A checksum of all that plays.
    #[cfg(feature = "lab")]
    pub(crate) fn fingerprint(&self) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        hasher.update(format!("{:?} {:?}", self.to_files(), self.parameters.values()).as_bytes());
        for name in self.policies.keys() {
            let policy = &self.policies[name];
            let motion = policy.motion.as_ref().map(|motion| motion.to_toml());
            let Policy { flights, is_direct, mobility, .. } = &**policy;
            hasher.update(
                format!("{name} {motion:?} {flights:?} {is_direct} {mobility:?}").as_bytes(),
            );
            // A file's notes come in no fixed order, unlike these.
            hasher.update(&serde_json::to_vec(&policy.actor).unwrap_or_default());
        }
        hasher.finalize()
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
        if is_skills_file(name, file) {
            return self.parameters.read(file);
        }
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

impl Policy {
    /// Refuses a policy that cannot play under this name.
    pub fn ensure_name(&self, name: &str, place: &Place) -> Result<(), FileError> {
        if self.drives_joints && (self.is_direct || [WALK, SPRINT, DRIBBLE, KICK].contains(&name)) {
            return Err(place.error(format!(
                "`{name}` hands over to other skills between two steps, so its actions must be residuals"
            )));
        }
        if self.is_direct && !DIRECT_SKILLS.contains(&name) && ![KICK, DRIBBLE].contains(&name) {
            return Err(place.error(format!(
                "it takes direct commands, so it must be named `{LOCOMOTION}`, `{APPROACH}`, `{DUEL}`, `{KICK}`, `{DRIBBLE}` or `{GOALKEEPING}`"
            )));
        }
        if self.sees_opponent() != (self.is_direct && name == DUEL) {
            return Err(place.error(format!(
                "a policy that observes an opponent, and no other direct one, must be named `{DUEL}`"
            )));
        }
        if (name == KICK) != self.motion.as_ref().is_some_and(|motion| motion.approach.is_some()) {
            return Err(place.error(format!("a kick, and no other policy, must be named `{KICK}`")));
        }
        Ok(())
    }
}

/// A keyframe motion may have that name too, and has keyframes.
pub(crate) fn is_skills_file(name: &str, file: &Entry) -> bool {
    [SKILLS, KICK_SKILLS].contains(&name)
        && file.table().is_ok_and(|table| table.iter().all(|entry| entry.key != "keyframe"))
}
