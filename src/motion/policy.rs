//! A learned skill, and its file.

use std::path::Path;
use std::sync::Arc;

use rabona_kinematics::RobotType;
use rabona_learning::{Actor, Notes};

use super::Motion;
use super::migration::{self, Migrated};
use super::spec::{ActionKind, PolicySpec};
use crate::document::{FileError, Place, read_bytes};
use crate::soccer::Flight;

pub const POLICY_EXTENSION: &str = "safetensors";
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
    pub spec: PolicySpec,
    /// Whether it was trained on the rewritten commands of format version 1.
    pub is_adapted: bool,
    pub mobility: Option<Mobility>,
    /// A kick's base motion. It is a copy of its own, so that tuning `kick.toml` cannot spoil it.
    pub motion: Option<Arc<Motion>>,
    /// A kick's measured flights, from the shortest request to the longest.
    pub flights: Vec<Flight>,
    /// The commands that made it, one a line, each with its CPU time.
    pub made_by: String,
}

impl Policy {
    /// One of which nothing has been measured.
    #[cfg(feature = "lab")]
    pub fn new(robot_type: RobotType, spec: PolicySpec, actor: Actor) -> Self {
        let (mobility, motion, flights, made_by) = Default::default();
        Self { robot_type, actor, spec, is_adapted: false, mobility, motion, flights, made_by }
    }

    pub fn drives_joints(&self) -> bool {
        self.spec.action() == ActionKind::Joints
    }

    pub fn read(path: &Path) -> Result<Self, FileError> {
        Self::parse(&Place::file(path.display()), &read_bytes(path, MAX_FILE_MEBIBYTES)?)
    }

    pub fn parse(place: &Place, bytes: &[u8]) -> Result<Self, FileError> {
        let notes = Actor::notes(bytes).map_err(|error| place.error(error))?;
        let Migrated { notes, is_adapted, spare_outputs } =
            migration::migrate(notes).map_err(|it| place.error(it))?;
        let spec = PolicySpec::from_notes(&notes).map_err(|problem| place.error(problem))?;
        let robot_type = notes.get("robot_type");
        let robot_type =
            robot_type.ok_or_else(|| place.error("its metadata has no `robot_type`"))?;
        let robot_type = robot_type.parse().map_err(|error| place.error(error))?;
        let actor = Actor::from_safetensors(bytes).map_err(|error| place.error(error))?;
        let (inputs, outputs) = actor.shape();
        let (observations, actions) = (spec.inputs(), spec.outputs() + spare_outputs);
        if (inputs, outputs) != (observations, actions) {
            return Err(place.error(format!(
                "its network maps {inputs} numbers to {outputs}, and not {observations} to {actions}"
            )));
        }
        let flights = parse_flights(&notes)
            .ok_or_else(|| place.error("each line of its `flights` must be five numbers"))?;
        let bad_mobility = || place.error("its `mobility` must be three positive numbers");
        let mobility = notes.get("mobility").map(|text| parse_mobility(text));
        let mobility = mobility.map(|parsed| parsed.ok_or_else(bad_mobility)).transpose()?;
        let made_by = notes.get("made_by").cloned().unwrap_or_default();
        let motion = notes.get("motion").map(|text| Self::parse_motion(place, text)).transpose()?;
        Ok(Self { robot_type, actor, spec, is_adapted, mobility, motion, flights, made_by })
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
        assert!(!self.is_adapted, "no file of today's version is adapted");
        let flights = self.flights.iter().map(|flight| {
            let Flight { request, is_low, distance, spread, high_from, high_until } = *flight;
            let (spread, low) = (spread.to_degrees(), if is_low { LOW } else { "" });
            let line = format!("{request} {distance} {spread:.2} {high_from} {high_until} {low}");
            line.trim_end().to_owned() + "\n"
        });
        let notes = [
            ("version", migration::VERSION.to_string()),
            ("robot_type", self.robot_type.to_string()),
            ("flights", flights.collect()),
            ("made_by", self.made_by.clone()),
        ];
        let motion = self.motion.as_ref().map(|motion| ("motion", motion.to_toml()));
        let mobility = self.mobility.map(|Mobility { speed, braking, turning }| {
            ("mobility", format!("{speed:.2} {braking:.2} {turning:.2}"))
        });
        let notes = notes.into_iter().chain([motion, mobility].into_iter().flatten());
        let notes = notes.map(|(key, text)| (key.to_owned(), text));
        self.actor.to_safetensors(&notes.chain(self.spec.notes()).collect())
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
