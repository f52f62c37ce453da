//! Eleven players under one name.

use std::fmt;

use rabona_kinematics::RobotType;
use rabona_protocol::{Pitch, TeamName, Unum};

use crate::agent::{Agent, Behaviour, BoxedBehaviour};
use crate::motion::Motions;
use crate::skills::Skills;
use crate::tactics::Tactics;
use crate::world::World;

/// Any behaviour, boxed.
pub type AnyBehaviour = Box<dyn FnMut(&World, &mut Skills) + Send>;

/// The types of numbers 1 to 11. The rules allow seven of one type, and nine of any two.
const LINE_UP: [usize; 11] = [0, 0, 2, 2, 4, 4, 4, 4, 4, 4, 4];

/// A name, a line-up, motions, and a behaviour for each player.
#[derive(Clone)]
pub struct Team {
    name: TeamName,
    line_up: [RobotType; 11],
    motions: Motions,
    pitch: Pitch,
    behaviour: BoxedBehaviour,
}

impl Default for Team {
    /// Rabona's own.
    fn default() -> Self {
        let name = "Rabona".parse().expect("the name is plain");
        Self::new(name, Tactics::default())
    }
}

impl Team {
    /// A team in which every player starts with a clone of `behaviour`.
    pub fn new(name: TeamName, behaviour: impl Behaviour + Clone + Send + Sync + 'static) -> Self {
        Self {
            name,
            line_up: LINE_UP.map(|index| RobotType::ALL[index]),
            motions: Motions::default(),
            pitch: Pitch::LEAGUE,
            behaviour: BoxedBehaviour::new(behaviour),
        }
    }

    /// The same team with another behaviour.
    #[must_use]
    pub fn with_behaviour(self, behaviour: impl Behaviour + Clone + Send + Sync + 'static) -> Self {
        Self { behaviour: BoxedBehaviour::new(behaviour), ..self }
    }

    /// The same team under another name.
    #[must_use]
    pub fn with_name(self, name: TeamName) -> Self {
        Self { name, ..self }
    }

    /// The same team with these robot types for numbers 1 to 11.
    #[must_use]
    pub fn with_line_up(self, line_up: [RobotType; 11]) -> Self {
        Self { line_up, ..self }
    }

    /// The same team with other motions.
    #[must_use]
    pub fn with_motions(self, motions: Motions) -> Self {
        Self { motions, ..self }
    }

    /// The same team, prepared for another pitch.
    #[must_use]
    pub fn with_pitch(self, pitch: Pitch) -> Self {
        Self { pitch, ..self }
    }

    /// Its name on the wire.
    pub fn name(&self) -> TeamName {
        self.name
    }

    /// Its motions.
    pub fn motions(&self) -> &Motions {
        &self.motions
    }

    /// The type that a number has in the line-up.
    pub fn robot_type(&self, unum: Unum) -> RobotType {
        self.line_up[unum.index()]
    }

    /// A new player with this body. The server tells it its number.
    pub fn agent(&self, robot_type: RobotType) -> Agent<AnyBehaviour> {
        let mut behaviour = self.behaviour.clone();
        let think: AnyBehaviour = Box::new(move |world, skills| behaviour.think(world, skills));
        Agent::new(self.name, self.motions.of(robot_type).clone(), self.pitch, think)
    }

    /// Like [`Self::agent`], but it can be cloned.
    #[cfg(feature = "lab")]
    pub(crate) fn cloneable_agent(&self, robot_type: RobotType) -> Agent<BoxedBehaviour> {
        let repertoire = self.motions.of(robot_type).clone();
        Agent::new(self.name, repertoire, self.pitch, self.behaviour.clone())
    }
}

impl fmt::Debug for Team {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Team")
            .field("name", &self.name)
            .field("line_up", &self.line_up)
            .finish_non_exhaustive()
    }
}
