//! Everything about the tactics that a team file can set.

use super::formation::Formation;
use super::parameters::TacticsParameters;
use super::set_plays::SetPlays;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Playbook {
    pub parameters: TacticsParameters,
    pub formation: Formation,
    pub set_plays: SetPlays,
}
