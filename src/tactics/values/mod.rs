//! The learned values of kicks and of places, and their file, which docs/formats.md describes.

mod explorer;
mod survey;

use std::fmt;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use include_dir::{Dir, include_dir};
use rabona_kinematics::Robot;
use rabona_learning::{Actor, ValueNetwork};

#[cfg(feature = "lab")]
pub use self::explorer::Exploration;
pub use self::explorer::{Decision, Explorer};
#[cfg(feature = "lab")]
pub use self::survey::Runner;
pub use self::survey::{KICK_FEATURES, KickRow, PLACE_FEATURES, SURVEYED, Survey, squash};
use crate::document::{FileError, Place, read_bytes, unknown_version};
use crate::soccer::{Player, World};

/// One file for each robot, by its name.
static SHIPPED: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/values");

const VERSION_KEY: &str = "values_version";
const VERSION: u64 = 1;
const MAX_FILE_MEBIBYTES: u64 = 4;

/// What an output of 1 is worth, in goals.
pub const KICK_UNIT: f32 = 0.2;
pub const PLACE_UNIT: f32 = 0.02;

#[derive(Clone)]
pub struct Values {
    pub robot: Robot,
    /// Rates a plan by the goal difference that follows it.
    pub kicks: ValueNetwork,
    /// Rates a place by what it adds to that, to stand there for a few seconds.
    pub places: ValueNetwork,
    /// Only training has one.
    pub explorer: Option<Arc<Explorer>>,
}

impl Values {
    pub fn shipped(robot: Robot) -> Option<Arc<Self>> {
        static PARSED: LazyLock<[Option<Arc<Values>>; Robot::ALL.len()]> = LazyLock::new(|| {
            Robot::ALL.map(|robot| {
                let file = SHIPPED.get_file(format!("{robot}.safetensors"))?;
                Some(Values::parse(file.contents()).expect("the shipped values are valid").into())
            })
        });
        PARSED[robot as usize].clone()
    }

    pub fn read(path: &Path) -> Result<Self, FileError> {
        Self::parse(&read_bytes(path, MAX_FILE_MEBIBYTES)?)
            .map_err(|problem| Place::file(path.display()).error(problem))
    }

    fn parse(bytes: &[u8]) -> Result<Self, String> {
        let notes = Actor::notes(bytes).map_err(|error| error.to_string())?;
        let version = notes.get(VERSION_KEY).and_then(|version| version.parse().ok());
        match version.ok_or("it holds no values of tactics; `rabona train tactics` writes those")? {
            VERSION => {}
            other => return Err(unknown_version(other, VERSION)),
        }
        let robot = notes.get("robot").ok_or("it names no robot")?;
        let network = |name, inputs| {
            let network =
                ValueNetwork::from_safetensors(bytes, name).map_err(|it| it.to_string())?;
            let misfit = || format!("its network `{name}` does not map {inputs} numbers to one");
            network.has_inputs(inputs).then_some(network).ok_or_else(misfit)
        };
        Ok(Self {
            robot: robot.parse().map_err(|error| format!("{error}"))?,
            kicks: network("kicks", KICK_FEATURES)?,
            places: network("places", PLACE_FEATURES)?,
            explorer: None,
        })
    }

    #[cfg(feature = "lab")]
    pub fn to_safetensors(&self) -> Vec<u8> {
        let notes = [(VERSION_KEY, VERSION.to_string()), ("robot", self.robot.to_string())];
        let notes = notes.map(|(key, note)| (key.to_owned(), note)).into();
        ValueNetwork::to_safetensors(&[("kicks", &self.kicks), ("places", &self.places)], notes)
    }

    /// Whether the game is like those that they are learned from: more than half of each team plays.
    pub fn suit(world: &World) -> bool {
        let half = usize::from(world.team_size() / 2);
        world.team_mates().filter(|mate| Player::is_recent(mate)).count() >= half
            && world.opponents().count() > half
    }

    pub fn checksum(&self) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        let weights = [&self.kicks, &self.places].into_iter().flat_map(ValueNetwork::weights);
        weights.for_each(|weight| hasher.update(&weight.to_le_bytes()));
        hasher.finalize()
    }
}

impl PartialEq for Values {
    fn eq(&self, other: &Self) -> bool {
        (self.robot, &self.kicks, &self.places) == (other.robot, &other.kicks, &other.places)
    }
}

impl fmt::Debug for Values {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "values for the {} with checksum {:08x}", self.robot, self.checksum())
    }
}
