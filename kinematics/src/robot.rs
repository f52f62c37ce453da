//! The list of robots, and their body types.

use std::fmt;
use std::str::FromStr;

use crate::joint::Joint;

/// A robot that the league plays with. Each has a server of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Robot {
    /// The Nao, on rcssserver3d.
    #[default]
    Nao,
    /// The Booster T1, on the MuJoCo server.
    T1,
}

/// A robot that the league does not have.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("robot {0:?} does not exist; the robots are: {names}", names = Robot::ALL.map(Robot::name).join(", "))]
pub struct UnknownRobot(String);

impl Robot {
    /// Every robot.
    pub const ALL: [Self; 2] = [Self::Nao, Self::T1];

    /// The name in files and on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Nao => "nao",
            Self::T1 => "t1",
        }
    }

    /// Its body types. The first is the standard one.
    pub fn types(self) -> &'static [RobotType] {
        match self {
            Self::Nao => &RobotType::NAO,
            Self::T1 => &[RobotType::T1],
        }
    }

    /// The joints that any of its types has, in the order of arrays of angles in files.
    pub fn joints(self) -> &'static [Joint] {
        match self {
            Self::Nao => &Joint::NAO,
            Self::T1 => &Joint::T1,
        }
    }
}

impl FromStr for Robot {
    type Err = UnknownRobot;
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let known = Self::ALL.into_iter().find(|robot| robot.name().eq_ignore_ascii_case(text));
        known.ok_or_else(|| UnknownRobot(text.to_owned()))
    }
}

impl fmt::Display for Robot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// One body of a [`Robot`].
///
/// 0 is the standard Nao, 1 has longer limbs, 2 faster ankle pitch and slower ankle roll,
/// 3 still longer limbs and wider hips, and 4 toes. The T1 has one type, `t1`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct RobotType(u8);

/// A robot type that the league does not have.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("robot type {0:?} does not exist; the types are 0 to 4")]
pub struct UnknownRobotType(String);

impl RobotType {
    /// The Nao's types, by number.
    pub const NAO: [Self; 5] = [Self(0), Self(1), Self(2), Self(3), Self(4)];
    /// The T1's only type.
    pub const T1: Self = Self(5);
    /// How many types all robots have together.
    pub const COUNT: usize = 6;

    /// The types of all robots, by [`index`](Self::index).
    pub fn all() -> [Self; Self::COUNT] {
        std::array::from_fn(|index| Self(index as u8))
    }

    /// The type with this [`index`](Self::index).
    pub fn from_index(index: usize) -> Option<Self> {
        Self::all().get(index).copied()
    }

    /// A number below [`COUNT`](Self::COUNT), which for a Nao is the server's.
    pub fn index(self) -> usize {
        self.0.into()
    }

    /// The robot that it is a type of.
    pub fn robot(self) -> Robot {
        if self == Self::T1 { Robot::T1 } else { Robot::Nao }
    }

    /// The name of its folder of motions.
    pub fn folder(self) -> &'static str {
        ["type0", "type1", "type2", "type3", "type4", "t1"][self.index()]
    }
}

impl FromStr for RobotType {
    type Err = UnknownRobotType;
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let known = text.parse().ok().and_then(|index: usize| Self::NAO.get(index));
        let t1 = text.eq_ignore_ascii_case(Robot::T1.name()).then_some(Self::T1);
        known.copied().or(t1).ok_or_else(|| UnknownRobotType(text.to_owned()))
    }
}

impl fmt::Display for RobotType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.robot() {
            Robot::Nao => self.0.fmt(f),
            robot => robot.fmt(f),
        }
    }
}
