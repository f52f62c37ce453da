//! A learned skill, and its file.

use std::path::Path;
use std::sync::Arc;

use rabona_kinematics::RobotType;
use rabona_learning::{Actor, Notes};

use super::Motion;
use super::observation::{DUEL_OBSERVATIONS, LAYOUT, OBSERVATIONS, layout};
use super::residual::ACTIONS;
use crate::document::{FileError, Place, read_bytes};
use crate::soccer::Flight;

pub const POLICY_EXTENSION: &str = "safetensors";
/// A file gets the first version that can hold it, so that older releases play what they can.
const VERSIONS: [&str; 2] = ["1", "2"];
const JOINT_TARGETS: &str = "joints";
const DIRECT: &str = "direct";
const LOW: &str = "low";
const MAX_FILE_MEBIBYTES: u64 = 16;

/// What a gait has been measured to do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mobility {
    /// Flat out, in m/s.
    pub speed: f64,
    /// The mean deceleration from that speed to rest, in m/s².
    pub braking: f64,
    /// On the spot, in rad/s.
    pub turning: f64,
}

impl Default for Mobility {
    /// Assumed for a gait that is still in training.
    fn default() -> Self {
        Self { speed: 3.2, braking: 4.0, turning: 5.0 }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Policy {
    pub robot_type: RobotType,
    pub actor: Actor,
    /// Whether its outputs are joint targets, and not residuals on a base motion.
    pub drives_joints: bool,
    /// Whether it takes its commands as they are given. For a kick, that means from a run.
    pub is_direct: bool,
    pub mobility: Option<Mobility>,
    /// A kick's base motion. It is a copy of its own, so that tuning `kick.toml` cannot spoil it.
    pub motion: Option<Arc<Motion>>,
    /// A kick's measured flights, from the shortest request to the longest.
    pub flights: Vec<Flight>,
    /// The commands that made it, one a line, each with its CPU time.
    pub made_by: String,
}

impl Policy {
    /// A residual policy of which nothing has been measured.
    #[cfg(feature = "lab")]
    pub fn new(robot_type: RobotType, actor: Actor) -> Self {
        Self {
            robot_type,
            actor,
            drives_joints: false,
            is_direct: false,
            mobility: None,
            motion: None,
            flights: Vec::new(),
            made_by: String::new(),
        }
    }

    /// Whether its inputs include an opponent.
    pub fn sees_opponent(&self) -> bool {
        self.actor.shape().0 == DUEL_OBSERVATIONS
    }

    pub fn read(path: &Path) -> Result<Self, FileError> {
        Self::parse(&Place::file(path.display()), &read_bytes(path, MAX_FILE_MEBIBYTES)?)
    }

    pub fn parse(place: &Place, bytes: &[u8]) -> Result<Self, FileError> {
        let notes = Actor::notes(bytes).map_err(|error| place.error(error))?;
        let note = |key: &str| {
            let missing = || place.error(format!("not a policy: its metadata has no `{key}`"));
            notes.get(key).ok_or_else(missing)
        };
        let version = note("version")?;
        if !VERSIONS.contains(&version.as_str()) {
            return Err(place.error(format!(
                "version {:.20} is unknown; this release reads versions 1 and 2",
                version.escape_debug().to_string()
            )));
        }
        let given = note("observation")?;
        let observations = [OBSERVATIONS, DUEL_OBSERVATIONS]
            .into_iter()
            .find(|&inputs| layout(inputs).as_ref() == Some(given))
            .ok_or_else(|| place.error(format!("its observation layout must be `{LAYOUT}`")))?;
        let robot_type = note("robot_type")?.parse().map_err(|error| place.error(error))?;
        let actor = Actor::from_safetensors(bytes).map_err(|error| place.error(error))?;
        let (inputs, outputs) = actor.shape();
        if (inputs, outputs) != (observations, ACTIONS) {
            return Err(place.error(format!(
                "its network maps {inputs} numbers to {outputs}, and not {observations} to {ACTIONS}"
            )));
        }
        let flights = parse_flights(&notes)
            .ok_or_else(|| place.error("each line of its `flights` must be five numbers"))?;
        let bad_mobility = || place.error("its `mobility` must be three positive numbers");
        let mobility = notes.get("mobility").map(|text| parse_mobility(text));
        let mobility = mobility.map(|parsed| parsed.ok_or_else(bad_mobility)).transpose()?;
        let is_direct = match notes.get("command").map(String::as_str) {
            None | Some("adapted") => false,
            Some(DIRECT) => true,
            Some(_) => return Err(place.error("its `command` must be `adapted` or `direct`")),
        };
        let made_by = notes.get("made_by").cloned().unwrap_or_default();
        let motion = notes.get("motion").map(|text| Self::parse_motion(place, text)).transpose()?;
        let drives_joints = match notes.get("action").map(String::as_str) {
            None | Some("residual") => false,
            Some(JOINT_TARGETS) => true,
            Some(_) => return Err(place.error("its `action` must be `residual` or `joints`")),
        };
        Ok(Self { robot_type, actor, drives_joints, is_direct, mobility, motion, flights, made_by })
    }

    pub fn parse_motion(place: &Place, text: &str) -> Result<Arc<Motion>, FileError> {
        Motion::parse(&Place::file(format!("{place}, its motion")), text).map(Arc::new)
    }

    /// Refuses a policy in the folder of another type.
    pub fn ensure_type(&self, only: Option<RobotType>, place: &Place) -> Result<(), FileError> {
        only.filter(|&only| only != self.robot_type).map_or(Ok(()), |only| {
            Err(place
                .error(format!("it was trained for type {}, not for type {only}", self.robot_type)))
        })
    }

    #[cfg(feature = "lab")]
    pub fn to_bytes(&self) -> Vec<u8> {
        let flights = self.flights.iter().map(|flight| {
            let Flight { request, is_low, distance, spread, high_from, high_until } = *flight;
            let (spread, low) = (spread.to_degrees(), if is_low { LOW } else { "" });
            let line = format!("{request} {distance} {spread:.2} {high_from} {high_until} {low}");
            line.trim_end().to_owned() + "\n"
        });
        let needs_version_2 = self.drives_joints || self.is_direct || self.actor.is_foreign();
        let notes = [
            ("version", VERSIONS[usize::from(needs_version_2)].to_owned()),
            ("robot_type", self.robot_type.to_string()),
            ("observation", layout(self.actor.shape().0).unwrap_or_default()),
            ("flights", flights.collect()),
            ("made_by", self.made_by.clone()),
        ];
        let motion = self.motion.as_ref().map(|motion| ("motion", motion.to_toml()));
        let action = self.drives_joints.then(|| ("action", JOINT_TARGETS.to_owned()));
        let command = self.is_direct.then(|| ("command", DIRECT.to_owned()));
        let mobility = self.mobility.map(|Mobility { speed, braking, turning }| {
            ("mobility", format!("{speed:.2} {braking:.2} {turning:.2}"))
        });
        let notes =
            notes.into_iter().chain([motion, action, command, mobility].into_iter().flatten());
        self.actor.to_safetensors(&notes.map(|(key, text)| (key.to_owned(), text)).collect())
    }
}

fn parse_numbers<const COUNT: usize>(line: &str) -> Option<[f64; COUNT]> {
    let number = |word: &str| word.parse().ok().filter(|number: &f64| number.is_finite());
    line.split_whitespace().map(number).collect::<Option<Vec<_>>>()?.try_into().ok()
}

fn parse_mobility(text: &str) -> Option<Mobility> {
    let [speed, braking, turning] = parse_numbers(text)?;
    (speed.min(braking).min(turning) > 0.0).then_some(Mobility { speed, braking, turning })
}

fn parse_flights(notes: &Notes) -> Option<Vec<Flight>> {
    let flight = |line: &str| {
        let [request, distance, spread, high_from, high_until] =
            parse_numbers(line.strip_suffix(LOW).unwrap_or(line))?;
        let (is_low, spread) = (line.ends_with(LOW), spread.to_radians());
        Some(Flight { request, is_low, distance, spread, high_from, high_until })
    };
    notes.get("flights").into_iter().flat_map(|text| text.lines()).map(flight).collect()
}
