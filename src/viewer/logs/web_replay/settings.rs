//! The lines at the top of a web replay.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use rabona_kinematics::RobotType;
use rabona_protocol::Pitch;
use serde_json::{Map, Value};

/// Lengths and coordinates beyond this, in metres, are corrupt.
pub const LARGEST_LENGTH: f64 = 1e4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Version {
    /// `.replay`, with whole numbers: tenths of a second, millimetres and hundredths of a degree.
    Zero,
    /// `.rpl3d`, with seconds, metres and degrees.
    One,
}

impl Version {
    pub fn ticks_per_second(self) -> f64 {
        [10.0, 1.0][self as usize]
    }

    /// A quaternion's entries have the same scale.
    pub fn units_per_metre(self) -> f64 {
        [1000.0, 1.0][self as usize]
    }

    pub fn units_per_degree(self) -> f64 {
        [100.0, 1.0][self as usize]
    }
}

#[derive(Debug)]
pub struct Settings {
    pub version: Version,
    /// Whether the file starts with `V`. Its teams then have quotes, and each its colour after it.
    has_old_header: bool,
    /// Between two frames, in seconds, if the file states it.
    pub interval: Option<f64>,
    pub pitch: Pitch,
    /// The file's own numbers for robot types.
    player_types: BTreeMap<u8, RobotType>,
}

impl Settings {
    pub fn from_header(line: &str) -> Result<Self> {
        let (version, interval) = match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["RPL", "2D", ..] | ["T", ..] => bail!("it is a replay of the 2D league"),
            ["RPL", "3D", "0", ..] => (Version::Zero, None),
            ["RPL", "3D", "1", ..] => (Version::One, None),
            ["RPL", "3D", version, ..] => bail!(
                "version {} is unknown; this release reads versions 0 and 1",
                version.escape_debug()
            ),
            [first, _, _, frames_per_second, ..] if first.starts_with('V') => {
                let rate = frames_per_second.parse::<f64>().ok();
                (Version::Zero, Some(interval(rate.map(f64::recip))?))
            }
            _ => bail!("the replay's header is garbled"),
        };
        Ok(Self {
            version,
            has_old_header: line.starts_with('V'),
            interval,
            pitch: Pitch::LEAGUE,
            player_types: BTreeMap::new(),
        })
    }

    /// A JSON object with the server's settings, under the names that monitors get.
    pub fn read_environment(&mut self, json: &str) -> Result<()> {
        let settings: Map<_, _> = serde_json::from_str(json).context("its settings are no JSON")?;
        if let Some(milliseconds) = settings.get("log_step") {
            self.interval = Some(interval(number(milliseconds).map(|step| step / 1000.0))?);
        }
        let pitch = &mut self.pitch;
        for (name, size) in [
            ("FieldLength", &mut pitch.length),
            ("FieldWidth", &mut pitch.width),
            ("GoalWidth", &mut pitch.goal_width),
            ("GoalDepth", &mut pitch.goal_depth),
            ("GoalHeight", &mut pitch.goal_height),
            ("FreeKickDistance", &mut pitch.circle_radius),
            ("BallRadius", &mut pitch.ball_radius),
        ] {
            let Some(value) = settings.get(name) else { continue };
            let metres = number(value).filter(|&metres| metres > 0.0 && metres < LARGEST_LENGTH);
            *size = metres.with_context(|| format!("{name} is no length"))?;
        }
        Ok(())
    }

    /// A `.replay` gives its pitch as the version of the server, such as 64 for 0.6.4.
    pub fn read_server_version(&mut self, line: &str) -> Result<()> {
        let version = line.split_whitespace().next().and_then(|word| word.parse::<u32>().ok());
        let pitch = &mut self.pitch;
        match version.context("the server's version is no number")? {
            62 => {
                (pitch.length, pitch.width, pitch.circle_radius) = (12.0, 8.0, 1.0);
                (pitch.goal_width, pitch.goal_depth) = (1.4, 0.4);
            }
            63 => (pitch.length, pitch.width, pitch.circle_radius) = (18.0, 12.0, 1.8),
            64 | 65 => (pitch.length, pitch.width, pitch.circle_radius) = (21.0, 14.0, 1.8),
            _ => {}
        }
        Ok(())
    }

    /// A number, and a JSON object that says which Nao it stands for.
    pub fn read_player_type(&mut self, line: &str) -> Result<()> {
        let (id, json) = line.trim().split_once(' ').context("the player type is not described")?;
        let id = id.parse().context("the player type has no number")?;
        let description: Map<_, _> = serde_json::from_str(json).context("it is no JSON")?;
        let index = description.get("model_type").map_or(Some(0.0), number);
        let robot_type = RobotType::NAO.into_iter().find(|it| Some(it.index() as f64) == index);
        self.player_types.insert(id, robot_type.context("its robot type is unknown")?);
        Ok(())
    }

    /// Version 0 names a model, such as `nao_hetero4` or just `nao`.
    pub fn robot_type(&self, word: &str) -> Result<RobotType> {
        let id = match self.version {
            Version::Zero => word.matches(char::is_numeric).next_back().unwrap_or("0"),
            Version::One => word,
        };
        let described = id.parse().ok().and_then(|id| self.player_types.get(&id).copied());
        described.or(id.parse().ok()).context("its robot type is unknown")
    }

    /// The names, left first.
    pub fn read_teams<'a>(&self, line: &'a str) -> Result<[&'a str; 2]> {
        let words: Vec<_> = line.split_whitespace().map(|word| word.trim_matches('"')).collect();
        match words[..] {
            [left, _, right, _, ..] if self.has_old_header => Ok([left, right]),
            [left, right, ..] if !self.has_old_header => Ok([left, right]),
            _ => bail!("it does not name two teams"),
        }
    }
}

fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.parse().ok())
}

fn interval(seconds: Option<f64>) -> Result<f64> {
    let seconds = seconds.context("the frame rate is no number")?;
    ensure!((0.01..=2.0).contains(&seconds), "frames must be 0.01 to 2 s apart, not {seconds} s");
    Ok(seconds)
}
