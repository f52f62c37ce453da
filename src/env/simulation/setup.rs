//! Who plays in a task.

use std::sync::Arc;

use rabona_kinematics::{Robot, RobotType};
use rabona_protocol::{League, PlayerId, Side, Unum};
use rabona_simulator::Rules;

use crate::agent::Agent;
use crate::body::Body;
use crate::skills::Repertoire;
use crate::soccer::{BoxedBehaviour, Skills, World};
use crate::tactics::TacticsParameters;
use crate::team::Team;

/// The robots take the first of these numbers that their league has.
const NUMBERS: [u8; 11] = [9, 10, 11, 8, 7, 6, 5, 4, 3, 2, 1];
/// A team may have no more of one type.
pub const MAX_ROBOTS: usize = 7;

/// Robots of one type. They are on the left team, and so share the server's frame, except for an opponent.
#[derive(Clone, Debug)]
pub struct Setup {
    pub repertoire: Arc<Repertoire>,
    pub robots: usize,
    /// Whether the last of them is on the right team. The twin then has a referee.
    pub has_opponent: bool,
    /// Whether the first of them has the keeper's number, and with it the use of its hands.
    pub has_keeper: bool,
    /// For the twin. A server has its own.
    pub rules: Rules,
    /// For the tasks in which our striker or keeper decides.
    pub tactics: TacticsParameters,
}

impl From<Arc<Repertoire>> for Setup {
    /// One robot, under the default rules.
    fn from(repertoire: Arc<Repertoire>) -> Self {
        Self {
            repertoire,
            robots: 1,
            has_opponent: false,
            has_keeper: false,
            rules: Rules::default(),
            tactics: TacticsParameters::default(),
        }
    }
}

impl Setup {
    /// One robot of a team.
    pub fn of(team: &Team, robot_type: RobotType, rules: Rules) -> Self {
        let tactics = team.playbook().map(|playbook| playbook.parameters).unwrap_or_default();
        Self { rules, tactics, ..team.motions().of(robot_type).clone().into() }
    }

    pub fn robot(&self) -> Robot {
        self.repertoire.robot_type().robot()
    }

    /// The same with other motions.
    pub fn with(&self, repertoire: &Arc<Repertoire>) -> Self {
        Self { repertoire: repertoire.clone(), ..*self }
    }

    /// Each robot's side and number.
    pub(super) fn players(&self) -> Vec<PlayerId> {
        let others = NUMBERS.into_iter().filter(|&it| it <= League::of(self.robot()).team_size);
        let numbers = self.has_keeper.then_some(Unum::KEEPER.get()).into_iter().chain(others);
        let id = |(robot, number)| {
            let is_opponent = self.has_opponent && robot + 1 == self.robots;
            let unum = Unum::new(number).expect("the numbers are valid");
            PlayerId { side: if is_opponent { Side::Right } else { Side::Left }, unum }
        };
        (0..self.robots).zip(numbers).map(id).collect()
    }

    /// An agent that leaves all orders to the task.
    pub(super) fn agent<R: Body>(&self, side: Side) -> Agent<BoxedBehaviour, R> {
        let team = ["Rabona", "Opponent"][side].parse().expect("the names are plain");
        let idle = BoxedBehaviour::new(|_: &World, _: &mut Skills| {});
        Agent::new(team, self.repertoire.clone(), League::of(self.robot()).pitch, idle)
    }
}
