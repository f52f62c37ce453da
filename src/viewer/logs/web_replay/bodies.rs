//! The lines of a web replay that place the ball and the robots.

use anyhow::{Context, Result, bail};
use nalgebra::{Quaternion, UnitQuaternion};
use rabona_kinematics::BodySide::{Left, Right};
use rabona_kinematics::Limb::{Arm, Head, Leg};
use rabona_kinematics::frames::{Field, Torso};
use rabona_kinematics::{Joint, Joints, RobotType, Transform, Vec3};
use rabona_protocol::{Foul, FoulKind, PlayerId, Unum};

use super::settings::{LARGEST_LENGTH, Settings, Version};

/// x, y and z, and a quaternion with the real part first.
const POSE_NUMBERS: usize = 7;

pub fn read_ball(version: Version, line: &str) -> Result<Vec3<Field>> {
    match numbers(line.split_whitespace(), version.units_per_metre())?[..] {
        [x, y, z, _, _, _, _, ..] => Ok(Vec3::new(x, y, z)),
        _ => bail!("the ball's pose is incomplete"),
    }
}

#[derive(Debug)]
pub struct RobotLine {
    pub unum: Unum,
    pub robot_type: Option<RobotType>,
    /// A bit for each of the server's numbers for fouls.
    flags: u32,
    pub torso: Transform<Torso, Field>,
    pub angles: Option<Joints<f64>>,
}

impl RobotLine {
    /// The line has the number, perhaps the type, the flags, the pose and perhaps the joints.
    /// Version 0 has no flags, and version 1 has the joints in a list: `(j 0 0 ...)`.
    pub fn read(settings: &Settings, has_type: bool, line: &str) -> Result<Self> {
        let version = settings.version;
        let (words, lists) = line.split_at(line.find('(').unwrap_or(line.len()));
        let mut words = words.split_whitespace();
        let mut word = || words.next().context("it is incomplete");
        let unum = word()?.parse().ok().context("its number is not 1 to 11")?;
        let robot_type = if has_type { Some(settings.robot_type(word()?)?) } else { None };
        let flags = match version {
            Version::Zero => 0,
            Version::One => u32::from_str_radix(word()?.trim_start_matches("0x"), 16)
                .context("its flags are no hexadecimal number")?,
        };
        let torso = pose(&numbers(words.by_ref().take(POSE_NUMBERS), version.units_per_metre())?)?;
        let degrees = match version {
            Version::Zero => numbers(words, version.units_per_degree())?,
            Version::One if words.next().is_some() => bail!("its pose has too many numbers"),
            Version::One => numbers(joint_list(lists)?.split_whitespace(), 1.0)?,
        };
        let angles = if degrees.is_empty() { None } else { Some(angles(version, &degrees)?) };
        Ok(Self { unum, robot_type, flags, torso, angles })
    }

    pub fn fouls(&self, player: PlayerId) -> impl Iterator<Item = Foul> {
        let numbers = (0..u32::BITS as u8).filter(|number| self.flags >> number & 1 == 1);
        numbers.filter_map(FoulKind::from_number).map(move |kind| Foul { kind, player })
    }
}

fn numbers<'a>(words: impl Iterator<Item = &'a str>, units: f64) -> Result<Vec<f64>> {
    let number = |word: &str| {
        let number = word.parse::<f64>().ok().map(|number| number / units);
        number.filter(|number| number.abs() < LARGEST_LENGTH).context("a number is corrupt")
    };
    words.map(number).collect()
}

/// Without a rotation, a robot faces along x.
fn pose(numbers: &[f64]) -> Result<Transform<Torso, Field>> {
    let &[x, y, z, w, i, j, k] = numbers else { bail!("its pose is incomplete") };
    let rotation = UnitQuaternion::try_new(Quaternion::new(w, i, j, k), 0.5);
    Ok(Transform::new(Vec3::new(x, y, z), rotation.context("its rotation is no unit quaternion")?))
}

/// The entries of the list that is named `j`, or none.
fn joint_list(mut lists: &str) -> Result<&str> {
    let mut joints = "";
    while !lists.is_empty() {
        let list = lists.strip_prefix('(').and_then(|rest| rest.split_once(')'));
        let (list, rest) = list.context("its parentheses do not match")?;
        joints = list.trim_start().strip_prefix("j ").unwrap_or(joints);
        lists = rest.trim_start();
    }
    Ok(joints)
}

/// The angles have the server's signs.
fn angles(version: Version, degrees: &[f64]) -> Result<Joints<f64>> {
    let has_toes = match degrees.len() {
        22 => false,
        24 => true,
        count => bail!("it has {count} joints, and not 22 or 24"),
    };
    let limbs = match version {
        Version::Zero => [Head, Arm(Left), Leg(Left), Arm(Right), Leg(Right)],
        Version::One => [Head, Arm(Right), Arm(Left), Leg(Right), Leg(Left)],
    };
    let joints = limbs.into_iter().flat_map(rabona_kinematics::nao::limb_joints);
    let joints = joints.filter(|joint| has_toes || joint.on(Left) != Joint::LeftToe);
    let mut angles = Joints::default();
    for (&joint, degrees) in joints.zip(degrees) {
        angles[joint] = degrees.to_radians();
    }
    Ok(angles)
}
