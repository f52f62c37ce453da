//! Everything about the tactics that a team file can set.

use rabona_kinematics::Robot;
use rabona_protocol::{League, Pitch};

use super::formation::Formation;
use super::parameters::TacticsParameters;
use super::set_plays::SetPlays;
use crate::parameter::Table;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Playbook {
    pub parameters: TacticsParameters,
    pub formation: Formation,
    pub set_plays: SetPlays,
}

impl Playbook {
    /// The same with a formation for this robot's teams, unless it has its own that is large enough.
    pub fn for_robot(mut self, robot: Robot) -> Self {
        let size = League::of(robot).team_size.into();
        if self.formation.is_shipped() || self.formation.team_size() < size {
            self.formation = Formation::shipped(robot);
        }
        self
    }
}

/// The parameters' lengths are held for the default pitch, and grow with that of a robot's league.
/// Files show them in that league's metres.
impl TacticsParameters {
    pub fn tables_for(&mut self, robot: Robot) -> Vec<Table<'_>> {
        let (mut tables, size) =
            (self.tables(), League::of(robot).pitch.length / Pitch::default().length);
        tables.iter_mut().flat_map(|table| &mut table.parameters).for_each(|it| it.resize(size));
        tables
    }

    /// The values to play with.
    pub fn in_metres_of(mut self, robot: Robot) -> Self {
        for parameter in self.tables_for(robot).into_iter().flat_map(|table| table.parameters) {
            *parameter.value *= parameter.stretch;
        }
        self
    }
}
