//! Keyframe motions, and their files.

use std::fmt::Write;
use std::ops::RangeInclusive;
use std::path::Path;

use rabona_kinematics::{Joint, Joints, Limb, Robot};

use super::size::size;
use crate::document::{Entry, FileError, Place, VERSION, read_text};
use crate::parameter::{self, parameters, written};

const SECONDS: RangeInclusive<f64> = 0.001..=60.0;
const DEGREES: RangeInclusive<f64> = -360.0..=360.0;
const GAINS: RangeInclusive<f64> = 0.0..=100.0;

parameters! {
    /// Where a kick with the right foot wants the ball, and how exactly.
    Approach {
        /// m from the torso to the ball, forwards
        ball_ahead, 0.12..=0.3;
        /// m, to the right
        ball_aside, -0.05..=0.15;
        /// deg to the left of the heading in which the ball leaves
        aim, -45.0..=45.0, "deg";
        /// m that the ball may be off, forwards
        tolerance_ahead, 0.004..=0.05;
        /// m, sideways
        tolerance_aside, 0.004..=0.05;
        /// deg that the heading may be off
        tolerance_heading, 1.0..=10.0, "deg";
        /// m/s that the walk may still have
        tolerance_speed, 0.01..=0.3;
        /// m that the ball goes
        distance, 0.0..=40.0;
        /// deg by which its direction is off
        spread, 0.0..=180.0, "deg";
        /// m after which it is above the crossbar
        high_from, 0.0..=40.0;
        /// m after which it is below it again
        high_until, 0.0..=40.0;
    }
}

impl Approach {
    /// With the bounds on the ball's place grown with the robot.
    pub(crate) fn parameters_for(&mut self, robot: Option<Robot>) -> Vec<parameter::Parameter<'_>> {
        let (mut parameters, size) = (self.parameters(), size(robot.unwrap_or_default()));
        for parameter in parameters.iter_mut().filter(|it| it.name.starts_with("ball_")) {
            parameter.range = *parameter.range.start()..=written(parameter.range.end() * size);
        }
        parameters
    }

    /// What a new kick's file need not say.
    pub(crate) const PLAIN: Self = Self {
        ball_ahead: 0.19,
        ball_aside: 0.055,
        aim: 0.0,
        tolerance_ahead: 0.015,
        tolerance_aside: 0.015,
        tolerance_heading: 3.0 * parameter::DEGREES,
        tolerance_speed: 0.1,
        distance: 0.0,
        spread: 0.0,
        high_from: 0.0,
        high_until: 0.0,
    };
}

/// How joints get from one keyframe's angles to the next's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Interpolation {
    /// Evenly, arriving as the keyframe ends.
    #[default]
    Linear,
    /// Targets jump as the keyframe begins, and a PD controller chases them.
    Pursuit,
    /// Evenly, but each keyframe lasts whole cycles, and joints run on to the end of its last.
    Overrun,
}

impl Interpolation {
    const ALL: [Self; 3] = [Self::Linear, Self::Pursuit, Self::Overrun];

    fn name(self) -> &'static str {
        ["linear", "pursuit", "overrun"][self as usize]
    }
}

/// The posture that a motion is tried from.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "lab", derive(clap::ValueEnum))]
pub enum Start {
    #[cfg_attr(feature = "lab", value(alias = "upright", alias = "stand"))]
    Standing,
    Front,
    Back,
    #[cfg_attr(feature = "lab", value(alias = "side"))]
    Left,
    Right,
}

impl Start {
    const ALL: [Self; 5] = [Self::Standing, Self::Front, Self::Back, Self::Left, Self::Right];

    /// In a file and on the command line.
    pub fn name(self) -> &'static str {
        ["standing", "front", "back", "left", "right"][self as usize]
    }
}

/// The joints that a name in a file stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selection {
    One(Joint),
    /// This left joint, and its mirror image.
    Both(Joint),
}

impl Selection {
    fn all() -> impl Iterator<Item = Self> {
        let is_left = |joint: &Joint| joint.name().starts_with("left_");
        Joint::all().filter(is_left).map(Self::Both).chain(Joint::all().map(Self::One))
    }

    fn read(entry: &Entry, other_keys: &[&'static str]) -> Result<Self, FileError> {
        let known = || Self::all().map(Self::name).chain(other_keys.iter().copied());
        Self::all()
            .find(|selection| selection.name() == entry.key)
            .ok_or_else(|| entry.unknown("joint", known()))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::One(joint) => joint.name(),
            Self::Both(joint) => joint.name().trim_start_matches("left_"),
        }
    }

    /// The joint whose angle is given.
    pub fn joint(self) -> Joint {
        let (Self::One(joint) | Self::Both(joint)) = self;
        joint
    }

    /// Each joint, with the factor from the given angle to its own.
    pub fn joints(self) -> impl Iterator<Item = (Joint, f64)> {
        let joint = self.joint();
        let image = matches!(self, Self::Both(_)).then(|| (joint.mirrored(), joint.mirror_sign()));
        [(joint, 1.0)].into_iter().chain(image)
    }
}

/// One line of a keyframe.
#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    pub selection: Selection,
    pub angle: f64,
    pub place: Place,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Keyframe {
    pub seconds: f64,
    /// Those for both sides come first, so that one for a single joint overrules them.
    pub targets: Vec<Target>,
    /// For [`Interpolation::Pursuit`]: factors on the controller's gains, from here on.
    pub gains: Vec<(Selection, f64)>,
    pub place: Place,
}

impl Keyframe {
    fn read(table: &Entry, problems: &mut FileError) -> Self {
        // Until it is read, a duration that gives no cause for further complaints.
        let mut keyframe =
            Self { seconds: *SECONDS.end(), place: table.place.clone(), ..Self::default() };
        problems.note(table.read_each(|entry| {
            match entry.key.as_str() {
                "seconds" => keyframe.seconds = entry.number_in(&SECONDS)?,
                "gain" => entry.read_each(|gain| {
                    keyframe.gains.push((Selection::read(gain, &[])?, gain.number_in(&GAINS)?));
                    Ok(())
                })?,
                _ => keyframe.targets.push(Target {
                    selection: Selection::read(entry, &["seconds", "gain"])?,
                    angle: entry.number_in(&DEGREES)?.to_radians(),
                    place: entry.place.clone(),
                }),
            }
            Ok(())
        }));
        if table.table().is_ok_and(|entries| entries.iter().all(|entry| entry.key != "seconds")) {
            problems.add(&table.place, "this keyframe has no `seconds`");
        }
        keyframe.targets.sort_by_key(|target| matches!(target.selection, Selection::One(_)));
        keyframe
    }

    /// Sets the angles that the keyframe names.
    pub fn apply(&self, angles: &mut Joints<f64>) {
        for target in &self.targets {
            target.selection.joints().for_each(|(joint, sign)| angles[joint] = sign * target.angle);
        }
    }
}

/// A sequence of poses with their durations.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Motion {
    /// The robot that it is for, if its file or its folder says so.
    pub(crate) robot: Option<Robot>,
    pub(crate) interpolation: Interpolation,
    /// What the tools start it from, if its file says so.
    pub(crate) posture: Option<Start>,
    /// Only kicks have one.
    pub(crate) approach: Option<Approach>,
    pub(crate) keyframes: Vec<Keyframe>,
}

impl Motion {
    /// Reads a keyframe file.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, FileError> {
        Self::parse(&Place::file(path.as_ref().display()), &read_text(path.as_ref())?)
    }

    /// As much of a file as makes sense. What its `[approach]` lacks is taken from `approach`.
    /// It is for the robot that it names, or else for `player`, or else for the default one.
    pub(crate) fn from_entries(
        player: Option<Robot>,
        file: &Entry,
        approach: Option<Approach>,
        problems: &mut FileError,
    ) -> Self {
        let named = problems.note(Self::robot_of(file)).flatten();
        if let Some((named, player)) = named.zip(player).filter(|(named, player)| named != player) {
            problems.add(&file.place, format!("it is for robot `{named}`, not for `{player}`"));
        }
        let robot = named.or(player.filter(|&player| player != Robot::default()));
        let (mut motion, mut keyframe_problems) =
            (Self { robot, approach, ..Self::default() }, FileError::default());
        let outline = file.read_each(|entry| {
            match entry.key.as_str() {
                "keyframe" => {
                    motion.keyframes = entry
                        .list()?
                        .iter()
                        .map(|table| Keyframe::read(table, &mut keyframe_problems))
                        .collect();
                }
                "approach" => parameter::read(
                    entry,
                    &mut motion.approach.get_or_insert(Approach::PLAIN).parameters_for(robot),
                )?,
                "robot" => {}
                "interpolation" => {
                    motion.interpolation =
                        entry.choice(&Interpolation::ALL.map(|it| (it.name(), it)))?
                }
                "posture" => {
                    let start = entry.choice(&Start::ALL.map(|start| (start.name(), start)))?;
                    let is_kick = approach.is_some()
                        || file.table()?.iter().any(|entry| entry.key == "approach");
                    if is_kick && start != Start::Standing {
                        return Err(entry.place.error("a kick's `posture` must be \"standing\""));
                    }
                    motion.posture = Some(start);
                }
                _ => {
                    let keys =
                        ["version", "robot", "keyframe", "approach", "interpolation", "posture"];
                    return Err(entry.unknown("key", keys));
                }
            }
            Ok(())
        });
        if problems.note(outline).is_some() && motion.keyframes.is_empty() {
            problems.add(&file.place.at_line(1), "a motion needs at least one [[keyframe]]");
        }
        problems.note(keyframe_problems.or(()));
        let robot = robot.unwrap_or_default();
        let targets = motion.keyframes.iter().flat_map(|keyframe| &keyframe.targets);
        for it in targets.filter(|it| !robot.joints().contains(&it.selection.joint())) {
            problems
                .add(&it.place, format!("robot `{robot}` has no joint `{}`", it.selection.name()));
        }
        motion
    }

    /// The robot that a file names.
    pub(crate) fn robot_of(file: &Entry) -> Result<Option<Robot>, FileError> {
        let named = file.table()?.iter().find(|entry| entry.key == "robot");
        named.map(|entry| entry.choice(&Robot::ALL.map(|robot| (robot.name(), robot)))).transpose()
    }

    /// How long it takes.
    pub fn seconds(&self) -> f64 {
        self.keyframes.iter().map(|keyframe| keyframe.seconds).sum()
    }

    /// From the text of a file, for any robot type.
    pub(crate) fn parse(place: &Place, text: &str) -> Result<Self, FileError> {
        Self::parse_in_place_of(place, text, None, None)
    }

    /// The same for a file that replaces a motion with this approach, and inherits it.
    pub(crate) fn parse_in_place_of(
        place: &Place,
        text: &str,
        player: Option<Robot>,
        approach: Option<Approach>,
    ) -> Result<Self, FileError> {
        let mut problems = FileError::default();
        let motion =
            Self::from_entries(player, &Entry::parse(place, text)?, approach, &mut problems);
        problems.or(motion)
    }

    /// Fails if the text of its file would be refused.
    #[cfg(feature = "lab")]
    pub(crate) fn reread(&self, source: &Place) -> Result<(), FileError> {
        Self::parse(&Place::file(format!("{source}, converted")), &self.to_toml()).map(drop)
    }

    pub(crate) fn moves_head(&self) -> bool {
        let mut targets = self.keyframes.iter().flat_map(|keyframe| &keyframe.targets);
        targets.any(|target| target.selection.joint().limb() == Limb::Head)
    }

    /// The text of its file.
    pub fn to_toml(&self) -> String {
        let mut text = format!("version = {VERSION}\n");
        if let Some(robot) = self.robot {
            let _ = writeln!(text, "robot = \"{robot}\"");
        }
        if self.interpolation != Interpolation::Linear {
            let _ = writeln!(text, "interpolation = \"{}\"", self.interpolation.name());
        }
        if let Some(posture) = self.posture {
            let _ = writeln!(text, "posture = \"{}\"", posture.name());
        }
        if let Some(mut approach) = self.approach {
            parameter::write(&mut text, "approach", &approach.parameters_for(self.robot));
        }
        for keyframe in &self.keyframes {
            let _ = writeln!(text, "\n[[keyframe]]\nseconds = {}", written(keyframe.seconds));
            for target in &keyframe.targets {
                let _ = writeln!(
                    text,
                    "{} = {}",
                    target.selection.name(),
                    written(target.angle.to_degrees())
                );
            }
            for (selection, gain) in &keyframe.gains {
                let _ = writeln!(text, "gain.{} = {}", selection.name(), written(*gain));
            }
        }
        text
    }
}
