//! The robot types of numbers 1 to 11, and the league's limits on them.

use std::cmp::Reverse;

use rabona_kinematics::{Robot, RobotType};

use crate::document::{Entry, FileError};

pub type LineUp = [RobotType; 11];

const SHIPPED: [usize; 11] = [0, 0, 2, 2, 4, 4, 4, 4, 4, 4, 4];
const MAX_OF_ONE_TYPE: usize = 7;
/// With eleven players, this also ensures the three different types that the league asks for.
const MAX_OF_TWO_TYPES: usize = 9;

pub fn shipped(robot: Robot) -> LineUp {
    SHIPPED.map(|index| robot.types()[index.min(robot.types().len() - 1)])
}

/// Reads a list of eleven types that a server would accept.
pub fn read(entry: &Entry, robot: Robot) -> Result<LineUp, FileError> {
    let types = robot.types();
    if types.len() == 1 {
        return Err(entry.place.error(format!("the {robot} has only one type; remove `types`")));
    }
    let last_type = types.len() as u64 - 1;
    let indices = entry.read_items(SHIPPED.len(), |item| item.count_in(0..=last_type))?;
    let line_up: LineUp = std::array::from_fn(|number| types[indices[number] as usize]);

    let count = |robot_type| line_up.iter().filter(|&&each| each == robot_type).count();
    let mut by_count = types.to_vec();
    by_count.sort_by_key(|&robot_type| Reverse(count(robot_type)));
    let (first, second) = (by_count[0], by_count[1]);
    let (of_one, of_two) = (count(first), count(first) + count(second));
    if of_one > MAX_OF_ONE_TYPE {
        Err(entry.place.error(format!(
            "`types` has {of_one} robots of type {first}; the league allows {MAX_OF_ONE_TYPE} of one type"
        )))
    } else if of_two > MAX_OF_TWO_TYPES {
        Err(entry.place.error(format!(
            "`types` has {of_two} robots of types {first} and {second}; the league allows \
             {MAX_OF_TWO_TYPES} of any two types, so a team needs at least three"
        )))
    } else {
        Ok(line_up)
    }
}
