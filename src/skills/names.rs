//! The names of our motions and policies, which are also those of their files.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

pub const WALK: &str = "walk";
pub const BRACE: &str = "brace";
pub const DIVE: &str = "dive";
/// A policy that gets up from any side.
pub const GET_UP: &str = "get_up";
pub const GET_UP_FRONT: &str = "get_up_front";
pub const GET_UP_BACK: &str = "get_up_back";
pub const GET_UP_SIDE: &str = "get_up_side";
pub const KICK: &str = "kick";
pub const SPRINT: &str = "sprint";
pub const DRIBBLE: &str = "dribble";
pub const LOCOMOTION: &str = "locomotion";
pub const APPROACH: &str = "approach";
pub const DUEL: &str = "duel";
pub const GOALKEEPING: &str = "goalkeeping";
/// The file with a type's own values for the `[skills]` of a team file.
pub const SKILLS: &str = "skills";
/// Another such file, so that the learned kick's tuner does not write the learned walk's.
pub const KICK_SKILLS: &str = "skills_kick";

/// A name that orders can hold without allocating. Each is stored once, for good.
pub fn intern(name: &str) -> &'static str {
    static NAMES: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    let name = names.get(name).copied().unwrap_or_else(|| name.to_owned().leak());
    names.insert(name);
    name
}
