//! The formation, and its file.

use std::path::Path;
use std::sync::Arc;

use rabona_kinematics::Vec2;
use rabona_kinematics::frames::Field;
use rabona_protocol::{Pitch, Unum};

use crate::document::{Entry, FileError, Place};

/// Eleven, less the keeper and the player on the ball.
pub const ROLES: usize = 9;
/// How far a beam may miss, in metres.
const BEAM_ERROR: f64 = 0.1;

#[derive(Clone, Debug, PartialEq)]
pub struct Role {
    pub name: Arc<str>,
    home: Vec2<Field>,
    follow: [f64; 2],
    x_range: [f64; 2],
    cover: Option<f64>,
    pub marks: bool,
}

impl Role {
    /// Where it stands when the ball is at `ball`.
    pub fn place(&self, ball: Vec2<Field>, pitch: &Pitch) -> Vec2<Field> {
        if let Some(distance) = self.cover {
            let way_home = pitch.our_goal() - ball;
            // Near the goal, those who cover line up in the same order.
            return ball
                + way_home.capped(distance.min(way_home.length() * distance / (distance + 2.5)));
        }
        let (home, scale) = (fitted(self.home, pitch), pitch.length / Pitch::LEAGUE.length);
        let [least, most] = self.x_range.map(|x| x * scale);
        Vec2::new(
            (home.x() + self.follow[0] * ball.x()).clamp(least, most),
            home.y() + self.follow[1] * ball.y(),
        )
    }

    fn read(table: &Entry) -> Result<Self, FileError> {
        let mut role = Self {
            name: "player".into(),
            home: Vec2::zero(),
            follow: [0.0; 2],
            x_range: [-15.0, 15.0],
            cover: None,
            marks: false,
        };
        table.read_each(|entry| {
            match entry.key.as_str() {
                "name" => role.name = entry.text()?.chars().take(40).collect::<String>().into(),
                "home" => role.home = point(entry)?,
                "follow" => role.follow = entry.pair_in(&(-2.0..=2.0))?,
                "x" => {
                    role.x_range =
                        entry.pair_in(&(-15.0..=15.0)).map(|[a, b]| [a.min(b), a.max(b)])?
                }
                "cover" => role.cover = Some(entry.number_in(&(0.5..=30.0))?),
                "marks" => role.marks = entry.flag()?,
                _ => {
                    return Err(
                        entry.unknown("key", ["name", "home", "follow", "x", "cover", "marks"])
                    );
                }
            }
            Ok(())
        })?;
        Ok(role)
    }
}

fn point(entry: &Entry) -> Result<Vec2<Field>, FileError> {
    entry.pair_in(&(-15.0..=15.0)).map(|[x, y]| Vec2::new(x, y))
}

/// Files are written for the league's pitch.
fn fitted(point: Vec2<Field>, pitch: &Pitch) -> Vec2<Field> {
    Vec2::new(
        point.x() * pitch.length / Pitch::LEAGUE.length,
        point.y() * pitch.width / Pitch::LEAGUE.width,
    )
}

/// Kick-off positions, and places that move with the ball.
#[derive(Clone, Debug, PartialEq)]
pub struct Formation {
    kick_off: Vec<Vec2<Field>>,
    pub(super) roles: Vec<Role>,
}

impl Default for Formation {
    /// The shipped `formation.toml`.
    fn default() -> Self {
        let file =
            Entry::parse(&Place::file("formation.toml"), include_str!("../../formation.toml"));
        let empty = Self { kick_off: Vec::new(), roles: Vec::new() };
        file.and_then(|file| empty.with(&file)).expect("the shipped formation is valid")
    }
}

impl Formation {
    /// Reads a formation file. Kick-off positions or roles that it lacks are the shipped ones.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, FileError> {
        Self::default().with(&Entry::read(path.as_ref())?)
    }

    fn with(mut self, file: &Entry) -> Result<Self, FileError> {
        file.read_each(|entry| {
            match entry.key.as_str() {
                "kick_off" => {
                    self.kick_off = entry.read_items(Unum::all().count(), legal_kick_off)?
                }
                "role" => self.roles = entry.read_items(ROLES, Role::read)?,
                _ => return Err(entry.unknown("key", ["version", "kick_off", "role"])),
            }
            Ok(())
        })?;
        Ok(self)
    }

    pub(super) fn kick_off(&self, unum: Unum, pitch: &Pitch) -> Vec2<Field> {
        let place = fitted(self.kick_off[unum.index()], pitch);
        place.with_length(place.length().max(pitch.circle_radius + BEAM_ERROR))
    }

    /// Who stands nearest to the centre spot.
    pub(super) fn kick_off_taker(&self) -> Option<Unum> {
        let distance = |unum: &Unum| self.kick_off[unum.index()].length();
        Unum::all().min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }
}

fn legal_kick_off(entry: &Entry) -> Result<Vec2<Field>, FileError> {
    let place = point(entry)?;
    let is_legal =
        place.x() <= -BEAM_ERROR && place.length() >= Pitch::LEAGUE.circle_radius + BEAM_ERROR;
    is_legal.then_some(place).ok_or_else(|| {
        entry.place.error("a kick-off position must be in our half, and outside the centre circle")
    })
}
