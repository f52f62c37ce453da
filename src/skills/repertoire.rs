//! The motions and policies of one robot type.

use std::collections::BTreeMap;
use std::sync::Arc;

use rabona_kinematics::{Joints, RobotType};

use super::embodiment::Embodiment;
use super::learned::bind;
use super::names::*;
use super::parameters::SkillParameters;
use super::skill::{Handling, KickRequest, LearnedSkill, Role, Situation, SkillSet};
use crate::document::{Entry, FileError, Place};
use crate::motion::{Approach, GaitParameters, Motion, Policy};
use crate::soccer::{AnyDistance, Capabilities, Flight, Handle, Kick, Order, World};

/// The motions of one robot type.
#[derive(Clone, Debug)]
pub struct Repertoire {
    robot_type: RobotType,
    pub(crate) embodiment: &'static dyn Embodiment,
    pub(crate) gait: GaitParameters,
    pub(crate) parameters: SkillParameters,
    pub(crate) keyframed: BTreeMap<String, Arc<Motion>>,
    pub(crate) policies: SkillSet,
    /// The file that each TOML motion, and each policy, was last read from.
    pub(crate) sources: BTreeMap<String, Place>,
    pub(crate) policy_sources: BTreeMap<String, Place>,
}

impl PartialEq for Repertoire {
    /// By what plays, wherever it was read from.
    fn eq(&self, other: &Self) -> bool {
        (self.robot_type, &self.gait, &self.parameters, &self.keyframed, &self.policies)
            == (other.robot_type, &other.gait, &other.parameters, &other.keyframed, &other.policies)
    }
}

impl Repertoire {
    pub(crate) fn empty(robot_type: RobotType, embodiment: &'static dyn Embodiment) -> Self {
        Self {
            robot_type,
            embodiment,
            gait: GaitParameters::default(),
            parameters: SkillParameters::default(),
            keyframed: BTreeMap::new(),
            policies: SkillSet::default(),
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

    /// The same with the IK gait and the keyframe kick, in place of the learned skills. A robot
    /// without an IK gait keeps them.
    pub(crate) fn with_ik_gait(&self) -> Self {
        let mut repertoire = self.clone();
        if self.embodiment.has_scripted_walk() {
            repertoire.drop_policies_replacing(WALK);
        }
        repertoire
    }

    /// The same with the named keyframe motion as the kick that `Skills::kick` plays, if there is one.
    #[cfg(feature = "lab")]
    pub(crate) fn with_only_kick(&self, name: &str) -> Self {
        let mut repertoire = self.clone();
        if let Some(kick) = self.motion(name) {
            repertoire.drop_policies_replacing(KICK);
            repertoire.keyframed.insert(KICK.to_owned(), kick.clone());
        }
        repertoire
    }

    /// Sets the targets of a robot that stands still.
    pub(crate) fn stand(&self, targets: &mut Joints<f64>) {
        self.embodiment.stand(self.robot_type, &self.gait, targets);
    }

    pub(super) fn handling(&self) -> Handling {
        let mut handling = Handling::scripted(self.gait.limits.forward, &self.parameters.gait);
        for LearnedSkill { skill, policy, .. } in self.policies.iter().rev() {
            skill.adjust(&mut handling, policy, &self.policies, &self.parameters);
        }
        handling
    }

    /// Before a route has been planned.
    pub(super) fn situation<'a>(
        &'a self,
        world: &'a World,
        order: &'a Order,
        playing: Option<&'static str>,
    ) -> Situation<'a> {
        Situation {
            world,
            order,
            target: None,
            arrived: None,
            playing,
            swing: None,
            learned: &self.policies,
            parameters: &self.parameters,
            handling: self.handling(),
            embodiment: self.embodiment,
        }
    }

    /// The skill that an order names, if its outputs are joint targets. Like a motion, it takes
    /// over at once, and a fall does not end it.
    pub(super) fn joint_skill(&self, order: &Order) -> Option<&LearnedSkill> {
        let Order::Perform { name, .. } = order else { return None };
        self.policies.find(name).filter(|learned| learned.policy.drives_joints())
    }

    /// The policy that plays in place of the get-up of this name.
    pub(super) fn learned_get_up(&self, name: &str) -> Option<&LearnedSkill> {
        let find = |name| self.policies.find(name).filter(|it| it.policy.drives_joints());
        find(name).or_else(|| find(GET_UP))
    }

    /// What a robot with these motions can do.
    pub(crate) fn capabilities(self: &Arc<Self>) -> Capabilities {
        let names = self.policies.iter().map(|learned| learned.name).chain([WALK, SPRINT]);
        let learned = names.filter(|name| self.policy_for(name).is_some());
        let keyframe_kick = || {
            let index = self.keyframed.keys().position(|name| name == KICK).unwrap_or_default();
            keyframe_kick(index, self.shipped(KICK).approach.unwrap_or_default())
        };
        Capabilities {
            top_speed: self.handling().cruising_speed,
            kicks: self.kicks().collect(),
            any_distance: match self.longest_learned_kick() {
                Some(longest) => AnyDistance::Within(KickRequest::SHORTEST..=longest),
                None => AnyDistance::Always(keyframe_kick()),
            },
            learned: learned.map(str::to_owned).collect(),
            can_save: self.policies.has_ours(GOALKEEPING),
            dive: self.motion(DIVE).map(|dive| dive.clone() as Handle),
            repertoire: self.clone(),
        }
    }

    /// The learned kick over each measured distance, and every motion with an `[approach]`.
    pub(crate) fn kicks(&self) -> impl Iterator<Item = Kick> + Clone {
        let flights = self.policies.get(KICK).map_or(&[][..], |policy| &policy.flights);
        let motions = self.keyframed.iter().enumerate();
        motions
            .filter(move |(_, (name, _))| flights.is_empty() || *name != KICK)
            .filter_map(|(index, (_, motion))| Some(keyframe_kick(index, motion.approach?)))
            .chain(flights.iter().map(|&flight| Kick::new(None, flight)))
    }

    /// The longest distance that the learned kick is trained for, in metres.
    fn longest_learned_kick(&self) -> Option<f64> {
        Some(self.policies.find(KICK)?.skill.as_kick()?.longest(self.embodiment.kicking()))
    }

    /// The same, or without a learned kick a request for which a keyframe kick does what it can.
    #[cfg(feature = "lab")]
    pub(crate) fn longest_kick(&self) -> f64 {
        self.longest_learned_kick().unwrap_or(f64::INFINITY)
    }

    /// The name of the policy that plays a skill.
    pub(crate) fn policy_for<'a>(&self, skill: &'a str) -> Option<&'a str> {
        self.policies.policy_for(skill)
    }

    #[cfg(feature = "lab")]
    pub(crate) fn has_learned_gait(&self) -> bool {
        self.policy_for(WALK).or(self.policy_for(SPRINT)).is_some()
    }

    /// What a new policy for a skill observes and does, unless its task says otherwise.
    #[cfg(feature = "lab")]
    pub(crate) fn default_spec(&self, skill: &str) -> crate::motion::PolicySpec {
        let usual = super::learned::skill_named(skill).observation().iter();
        let sensed = |term: &'static _| {
            self.embodiment.substitute(*term).unwrap_or(std::slice::from_ref(term))
        };
        let terms = Vec::from_iter(usual.flat_map(sensed).copied());
        let (action, joints) =
            (crate::motion::ActionKind::Residual, self.embodiment.policy_joints());
        crate::motion::PolicySpec::new(&terms, action, joints)
    }

    /// The same in `rabona train`.
    #[cfg(feature = "lab")]
    pub(crate) fn training_spec(&self, skill: &str) -> crate::motion::PolicySpec {
        let spec = self.default_spec(skill);
        let terms = [spec.terms(), super::learned::skill_named(skill).trained_terms()].concat();
        crate::motion::PolicySpec::new(&terms, spec.action(), spec.joints())
    }

    /// A policy for a skill, of which nothing has been measured. A kick gets the keyframes of the
    /// learned kick, or else `kick.toml`.
    #[cfg(feature = "lab")]
    pub(crate) fn new_policy(
        &self,
        skill: &str,
        spec: crate::motion::PolicySpec,
        actor: rabona_learning::Actor,
    ) -> Policy {
        let learned = || self.policies.get(KICK)?.motion.clone();
        let motion =
            (skill == KICK).then(|| learned().unwrap_or_else(|| self.shipped(KICK).clone()));
        Policy { motion, ..Policy::new(self.robot_type, spec, actor) }
    }

    /// Refuses a policy that cannot play under this name.
    pub(crate) fn ensure_playable(
        &self,
        name: &str,
        policy: &Policy,
        place: &Place,
    ) -> Result<(), FileError> {
        let (skill, joints) = (super::learned::skill_for(name, policy), policy.spec.joints());
        let usual = self.embodiment.policy_joints();
        let (model, terms) = (self.robot_type.model(), policy.spec.terms());
        let lacking = joints.iter().find(|it| !usual.contains(it) && model.link(**it).is_none());
        let has_kick_motion = policy.motion.as_ref().is_some_and(|it| it.approach.is_some());
        let problem = if let Some(joint) = lacking {
            format!("type {} has no joint `{}`", self.robot_type, joint.name())
        } else if let Some(term) =
            terms.iter().find(|it| self.embodiment.substitute(**it).is_some())
        {
            format!("robot `{}` cannot sense the term `{}`", self.robot_type.robot(), term.name())
        } else if policy.drives_joints() && skill.role() != Role::Own {
            format!(
                "`{name}` hands over to other skills between two steps, so its actions must be residuals"
            )
        } else if !policy.drives_joints() && joints != usual {
            "residuals move a fixed set of joints; other `joints` need `action = \"joints\"`"
                .to_owned()
        } else if skill.as_kick().is_some() != has_kick_motion {
            format!("a kick, and no other policy, must be named `{KICK}`")
        } else {
            return Ok(());
        };
        Err(place.error(problem))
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
            DIVE => self.policies.has_ours(GOALKEEPING).then_some(GOALKEEPING),
            KICK => self.policy_for(name),
            GET_UP_FRONT | GET_UP_BACK | GET_UP_SIDE => self.learned_get_up(name).map(|it| it.name),
            _ => None,
        };
        rival.map_or(self.sources.get(name), |rival| self.policy_sources.get(rival))
    }

    /// Whether the IK gait would play in place of the policy of this name.
    pub(crate) fn is_dropped_by_ik_gait(&self, name: &str) -> bool {
        self.policies.has_ours(name)
    }

    /// Why our tactics never play the policy of this name, though they play a motion of that name.
    pub(crate) fn why_unplayed(&self, name: &str) -> Option<&'static str> {
        match name {
            DIVE => Some("the keeper's policy is `goalkeeping`, and `dive` is only keyframes"),
            BRACE => Some("`brace` is only keyframes"),
            GET_UP_FRONT | GET_UP_BACK | GET_UP_SIDE if !self.policies[name].drives_joints() => {
                Some("a get-up's actions must be joint targets, and these are residuals on steps")
            }
            _ => None,
        }
    }

    /// The same without the named policy.
    #[cfg(feature = "lab")]
    pub(crate) fn without_policy(&self, name: &str) -> Self {
        let mut repertoire = self.clone();
        repertoire.remove_policies(|learned| learned.name == name);
        repertoire
    }

    pub(crate) fn add_policy(&mut self, name: &str, policy: Policy) {
        let new = bind(name, policy.into());
        let superseded = self.remove_policies(|old| {
            old.skill.role() != Role::Own && new.skill.supersedes().contains(&old.name)
        });
        for old in superseded {
            if let Some(name) = old.skill.name_when_superseded() {
                self.policies.insert(bind(name, old.policy));
            }
        }
        self.policies.insert(new);
    }

    /// The names of the policies that play here, and not with `other`.
    pub(crate) fn policies_missing_from(&self, other: &Self) -> Vec<String> {
        let is_missing = |it: &&LearnedSkill| {
            it.skill.role() != Role::Auxiliary && !other.policies.contains(it.name)
        };
        let mut names =
            Vec::from_iter(self.policies.iter().filter(is_missing).map(|it| it.name.to_owned()));
        names.sort();
        names
    }

    /// Drops the policies that play in place of the TOML file of this name. Our skills all hand
    /// over to the learned gait, so they go with it.
    pub(crate) fn drop_policies_replacing(&mut self, motion: &str) {
        let is_get_up = [GET_UP_FRONT, GET_UP_BACK, GET_UP_SIDE].contains(&motion);
        self.remove_policies(|LearnedSkill { name, skill, policy, .. }| {
            motion == skill.replaced_motion().unwrap_or(name)
                || is_get_up && *name == GET_UP && policy.drives_joints()
                || motion == WALK && skill.role() != Role::Own
        });
    }

    fn remove_policies(&mut self, is_removed: impl Fn(&LearnedSkill) -> bool) -> Vec<LearnedSkill> {
        let removed = self.policies.remove(is_removed);
        removed.iter().for_each(|learned| _ = self.policy_sources.remove(learned.name));
        removed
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
        let gait = self.embodiment.has_scripted_walk().then(|| (WALK, self.gait.to_toml()));
        let tables = gait.into_iter().chain([(SKILLS, self.parameters.to_toml())]);
        tables.map(|(name, text)| (name.to_owned(), text)).chain(keyframed).collect()
    }

    /// A checksum of all that plays.
    #[cfg(feature = "lab")]
    pub(crate) fn fingerprint(&self) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        hasher.update(format!("{:?} {:?}", self.to_files(), self.parameters.values()).as_bytes());
        for name in self.policies.names() {
            let policy = &self.policies[name];
            let motion = policy.motion.as_ref().map(|motion| motion.to_toml());
            let Policy { flights, is_adapted, mobility, .. } = &**policy;
            let is_direct = !is_adapted;
            hasher.update(
                format!("{name} {motion:?} {flights:?} {is_direct} {mobility:?}").as_bytes(),
            );
            hasher.combine(&weights_checksum(policy));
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

    pub(crate) fn add(&mut self, name: &str, file: &Entry) -> Result<(), FileError> {
        self.sources.insert(name.to_owned(), file.place.clone());
        if is_skills_file(name, file) {
            return self.parameters.read(file);
        }
        let robot = self.robot_type.robot();
        if name == WALK && !self.embodiment.has_scripted_walk() {
            return Err(file
                .place
                .error(format!("robot `{robot}` has no IK gait, only a learned one")));
        }
        self.drop_policies_replacing(name);
        if name == WALK {
            return self.gait.read(file);
        }
        let (approach, mut problems) =
            (self.motion(name).and_then(|old| old.approach), FileError::default());
        self.keyframed.insert(
            name.to_owned(),
            Motion::from_entries(Some(robot), file, approach, &mut problems).into(),
        );
        problems.or(())
    }
}

/// Printing a policy's weights takes milliseconds, and teams share most policies, so each is done once.
#[cfg(feature = "lab")]
fn weights_checksum(policy: &Arc<Policy>) -> crc32fast::Hasher {
    use std::sync::{Mutex, PoisonError, Weak};
    static KNOWN: Mutex<Vec<(Weak<Policy>, crc32fast::Hasher)>> = Mutex::new(Vec::new());
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    known.retain(|(other, _)| other.strong_count() > 0);
    if let Some((_, hasher)) = known.iter().find(|(it, _)| it.as_ptr() == Arc::as_ptr(policy)) {
        return hasher.clone();
    }
    let mut hasher = crc32fast::Hasher::new();
    // A file's notes come in no fixed order, unlike these.
    hasher.update(&serde_json::to_vec(&policy.actor).unwrap_or_default());
    known.push((Arc::downgrade(policy), hasher.clone()));
    hasher
}

/// The kick of the keyframe motion with this index.
fn keyframe_kick(index: usize, approach: Approach) -> Kick {
    let Approach { distance, spread, high_from, high_until, .. } = approach;
    let flight =
        Flight { request: distance, is_low: false, distance, spread, high_from, high_until };
    Kick::new(Some(index), flight)
}

/// A keyframe motion may have that name too, and has keyframes.
pub(crate) fn is_skills_file(name: &str, file: &Entry) -> bool {
    [SKILLS, KICK_SKILLS].contains(&name)
        && file.table().is_ok_and(|table| table.iter().all(|entry| entry.key != "keyframe"))
}
