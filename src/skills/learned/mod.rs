//! The skills that policies play. A policy's name says which plays it.

mod approach;
mod dribble;
mod gaits;
mod goalkeeping;
mod kick;
mod own;
mod version_1;

use std::sync::Arc;

use super::names::{APPROACH, DRIBBLE, DUEL, GOALKEEPING, KICK, LOCOMOTION, SPRINT, WALK, intern};
use super::skill::{LearnedSkill, Skill};
use crate::motion::Policy;

/// Of two that may start, the earlier does. Any other name is a user's own skill.
const BUILT_IN: &[(&str, &dyn Skill)] = &[
    (GOALKEEPING, &goalkeeping::Goalkeeping),
    (DUEL, &approach::Duel),
    (APPROACH, &approach::Approach),
    (KICK, &kick::Kick),
    (DRIBBLE, &dribble::Dribble),
    (SPRINT, &gaits::Sprint),
    (WALK, &gaits::Walk),
    (LOCOMOTION, &gaits::Locomotion),
];

fn rank(name: &str) -> usize {
    BUILT_IN.iter().take_while(|(known, _)| *known != name).count()
}

/// Whether one of our skills has this name.
#[cfg(feature = "lab")]
pub fn is_built_in(name: &str) -> bool {
    rank(name) < BUILT_IN.len()
}

/// The skill that plays a new policy of this name.
pub fn skill_named(name: &str) -> &'static dyn Skill {
    BUILT_IN.get(rank(name)).map_or(&own::Own, |&(_, skill)| skill)
}

pub fn skill_for(name: &str, policy: &Policy) -> &'static dyn Skill {
    version_1::skill(name, policy).unwrap_or_else(|| skill_named(name))
}

pub fn bind(name: &str, policy: Arc<Policy>) -> LearnedSkill {
    let skill = skill_for(name, &policy);
    LearnedSkill { name: intern(name), skill, policy, rank: rank(name) }
}
