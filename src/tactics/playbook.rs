//! Everything about the tactics that a team file can set.

use std::sync::{Arc, LazyLock};

use rabona_kinematics::Robot;
use rabona_protocol::{League, Pitch};

use super::formation::Formation;
use super::parameters::{Style, TacticsParameters};
use super::set_plays::SetPlays;
use super::values::Values;
use crate::document::{Entry, Place};
use crate::parameter::{self, Table};
use crate::soccer::World;

/// The defaults that differ for teams of this size.
const SEVEN_A_SIDE: (u8, &str) = (7, include_str!("../../tactics-7.toml"));

#[derive(Clone, Debug, PartialEq)]
pub struct Playbook {
    /// The one whose defaults it has.
    pub robot: Robot,
    pub parameters: TacticsParameters,
    pub formation: Formation,
    pub set_plays: SetPlays,
    /// Without them, the hand-written values play.
    pub values: Option<Arc<Values>>,
}

impl Default for Playbook {
    fn default() -> Self {
        let (robot, parameters, formation, set_plays) = Default::default();
        Self { robot, parameters, formation, set_plays, values: Values::shipped(robot) }
    }
}

impl Playbook {
    pub fn has_shipped_values(&self) -> bool {
        self.values == Values::shipped(self.robot)
    }

    #[cfg(feature = "lab")]
    pub fn describe_values(&self) -> String {
        self.values
            .as_ref()
            .map_or("hand-written values".to_owned(), |values| format!("{values:?}"))
    }

    /// The learned values, if they are to play in this game.
    pub(super) fn values_in(&self, world: &World) -> Option<&Values> {
        self.values.as_deref().filter(|_| Values::suit(world))
    }

    /// The same with this robot's parameters unless it has its own, and with a formation for its
    /// teams unless it has its own that is large enough. Values for another robot give way to this one's.
    pub fn for_robot(mut self, robot: Robot) -> Self {
        if self.parameters == TacticsParameters::shipped(self.robot) {
            self.parameters = TacticsParameters::shipped(robot);
        }
        let size = League::of(robot).team_size.into();
        if self.formation.is_shipped() || self.formation.team_size() < size {
            self.formation = Formation::shipped(robot);
        }
        if self.has_shipped_values() || self.values.as_ref().is_some_and(|it| it.robot != robot) {
            self.values = Values::shipped(robot);
        }
        Self { robot, ..self }
    }
}

/// The parameters' lengths are held for the default pitch, and grow with that of a robot's league.
/// Files show them in that league's metres.
impl TacticsParameters {
    pub fn shipped(robot: Robot) -> Self {
        static PARSED: LazyLock<[TacticsParameters; Robot::ALL.len()]> = LazyLock::new(|| {
            Robot::ALL.map(|robot| {
                let (mut parameters, (size, text)) = (TacticsParameters::default(), SEVEN_A_SIDE);
                let text = if League::of(robot).team_size == size { text } else { "" };
                let mut rows = parameter::rows(parameters.resized_tables(robot));
                Entry::parse(&Place::file("tactics-7.toml"), text)
                    .and_then(|file| parameter::read_rows(&file, "tactics", &mut rows))
                    .expect("the shipped tactics are valid");
                parameters
            })
        });
        PARSED[robot as usize]
    }

    /// The same with the shipped numbers for the hand-written values, unless it has those already.
    /// Both are in the metres of the robot's league.
    pub(super) fn with_shipped_valuation(self, robot: Robot) -> Option<Self> {
        let Self { style: Style { shot_bonus, caution, .. }, attack, model, .. } =
            Self::shipped(robot).in_metres_of(robot);
        let neutral =
            Self { style: Style { shot_bonus, caution, ..self.style }, attack, model, ..self };
        (neutral != self).then_some(neutral)
    }

    /// With this robot's defaults.
    pub fn tables_for(&mut self, robot: Robot) -> Vec<Table<'_>> {
        let (mut tables, mut shipped) = (self.resized_tables(robot), Self::shipped(robot));
        let defaults = shipped.tables().into_iter().flat_map(|table| table.parameters);
        for (it, default) in tables.iter_mut().flat_map(|it| &mut it.parameters).zip(defaults) {
            it.default = *default.value;
        }
        tables
    }

    fn resized_tables(&mut self, robot: Robot) -> Vec<Table<'_>> {
        let (mut tables, size) =
            (self.tables(), League::of(robot).pitch.length / Pitch::default().length);
        tables.iter_mut().flat_map(|table| &mut table.parameters).for_each(|it| it.resize(size));
        tables
    }

    /// The values to play with.
    pub fn in_metres_of(mut self, robot: Robot) -> Self {
        for parameter in self.resized_tables(robot).into_iter().flat_map(|table| table.parameters) {
            *parameter.value *= parameter.stretch;
        }
        self
    }
}
