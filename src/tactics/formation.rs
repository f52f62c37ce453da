//! The formation, and its file.

use std::fmt::Write;
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use rabona_kinematics::frames::Field;
use rabona_kinematics::{Robot, Vec2};
use rabona_protocol::{League, Pitch, Unum};

use super::parameters::Style;
use super::point::{self, Point, x_range, y_range};
use crate::document::{Entry, FileError, Place, VERSION, quoted};
use crate::parameter::{Parameter, written};

/// The most that a team has: eleven, less the keeper and the player on the ball.
pub const ROLES: usize = 9;
/// How far a beam may miss, in metres.
const BEAM_ERROR: f64 = 0.1;
const FOLLOW_RANGE: RangeInclusive<f64> = -2.0..=2.0;
const COVER_RANGE: RangeInclusive<f64> = 0.5..=30.0;
/// Near our goal a covering player's distance d shrinks to d / (d + this) of the way there, so that
/// such players keep their order. As a share of the pitch's length.
const COVER_SHRINKING: f64 = 1.0 / 12.0;
/// For each size of team.
const SHIPPED: [(u8, &str); 2] =
    [(11, include_str!("../../formation.toml")), (7, include_str!("../../formation-7.toml"))];

#[derive(Clone, Debug, PartialEq)]
pub struct Role {
    pub name: Arc<str>,
    /// The place while the ball is on the centre spot.
    home: Point,
    /// The shares of the ball's x and y that are added to `home`.
    follow: Point,
    /// The ends of the range of x, in either order.
    x_limits: [f64; 2],
    /// If set, the place is instead this many metres from the ball, towards our goal.
    cover: Option<f64>,
    /// Whether `pressing` draws its place towards the ball.
    presses: bool,
    pub marks: bool,
    /// How far from that place the learned values may put it, in metres.
    pub roams: f64,
}

impl Role {
    /// Where it stands when the ball is at `ball`. Its numbers are for the pitch `from`.
    pub fn place(
        &self,
        ball: Vec2<Field>,
        from: &Pitch,
        pitch: &Pitch,
        style: &Style,
    ) -> Vec2<Field> {
        if let Some(cover) = self.cover {
            let (distance, to_goal) = (cover / style.pressing, pitch.our_goal() - ball);
            return ball
                + to_goal.capped(distance.min(
                    to_goal.length() * distance / (distance + COVER_SHRINKING * from.length),
                ));
        }
        let (home, scale) = (self.home.on(from, pitch), pitch.length / from.length);
        let [a, b] = self.x_limits.map(|x| x * scale);
        let retreat = if home.x() < 0.0 { style.defence_depth } else { 0.0 };
        let place = Vec2::new(
            (home.x() + self.follow.x * ball.x()).clamp(a.min(b), a.max(b)) - retreat,
            home.y() + self.follow.y * ball.y(),
        );
        if self.presses { ball + (place - ball) / style.pressing } else { place }
    }

    fn read(table: &Entry, pitch: &Pitch) -> Result<Self, FileError> {
        let mut role = Self {
            name: "player".into(),
            home: Point::default(),
            follow: Point::default(),
            x_limits: [*x_range(pitch).start(), *x_range(pitch).end()],
            cover: None,
            presses: false,
            marks: false,
            roams: 0.0,
        };
        table.read_each(|entry| {
            match entry.key.as_str() {
                "name" => role.name = entry.text()?.chars().take(40).collect::<String>().into(),
                "home" => role.home = Point::read(entry, &x_range(pitch))?,
                "follow" => role.follow = Point::read(entry, &FOLLOW_RANGE)?,
                "x" => role.x_limits = entry.pair_in(&x_range(pitch))?,
                "cover" => role.cover = Some(entry.number_in(&COVER_RANGE)?),
                "presses" => role.presses = entry.flag()?,
                "marks" => role.marks = entry.flag()?,
                "roams" => role.roams = entry.number_in(&roaming_range(pitch))?,
                _ => {
                    return Err(entry.unknown(
                        "key",
                        ["name", "home", "follow", "x", "cover", "presses", "marks", "roams"],
                    ));
                }
            }
            Ok(())
        })?;
        match role.presses && role.cover.is_some() {
            true => Err(table.place.error("a role with `cover` always presses; remove `presses`")),
            false => Ok(role),
        }
    }

    fn write(&self, text: &mut String) {
        let (Self { home, follow, presses, .. }, [a, b]) = (self, self.x_limits.map(written));
        let place = match self.cover {
            Some(cover) => format!("cover = {}", written(cover)),
            None => {
                format!("home = {home}\nfollow = {follow}\nx = [{a}, {b}]\npresses = {presses}")
            }
        };
        let (name, marks, roams) = (quoted(&self.name), self.marks, written(self.roams));
        let _ =
            writeln!(text, "\n[[role]]\nname = {name}\n{place}\nmarks = {marks}\nroams = {roams}");
    }

    fn parameters(&mut self, pitch: &Pitch) -> Vec<Parameter<'_>> {
        let Self { home, follow, x_limits: [x_min, x_max], cover, roams, .. } = self;
        let mut parameters = match cover {
            Some(cover) => vec![Parameter::new("cover", COVER_RANGE, cover)],
            None => vec![
                Parameter::new("home_x", x_range(pitch), &mut home.x),
                Parameter::new("home_y", y_range(pitch), &mut home.y),
                Parameter::new("follow_x", FOLLOW_RANGE, &mut follow.x),
                Parameter::new("follow_y", FOLLOW_RANGE, &mut follow.y),
                Parameter::new("x_min", x_range(pitch), x_min),
                Parameter::new("x_max", x_range(pitch), x_max),
            ],
        };
        parameters.push(Parameter::new("roams", roaming_range(pitch), roams));
        parameters
    }
}

fn roaming_range(pitch: &Pitch) -> RangeInclusive<f64> {
    0.0..=pitch.length / 2.0
}

/// Kick-off positions, and places that move with the ball.
#[derive(Clone, Debug, PartialEq)]
pub struct Formation {
    kick_off: Vec<Point>,
    pub(super) roles: Vec<Role>,
}

impl Default for Formation {
    /// The shipped `formation.toml`.
    fn default() -> Self {
        Self::shipped(Robot::default())
    }
}

impl Formation {
    /// The one for the size of this robot's teams.
    pub(crate) fn shipped(robot: Robot) -> Self {
        static PARSED: LazyLock<[Formation; SHIPPED.len()]> = LazyLock::new(|| {
            SHIPPED.map(|(size, text)| {
                let empty =
                    Formation { kick_off: vec![Point::default(); size.into()], roles: Vec::new() };
                let file = Entry::parse(&Place::file("formation.toml"), text);
                file.and_then(|file| empty.with(&file)).expect("the shipped formation is valid")
            })
        });
        let found =
            PARSED.iter().find(|it| it.team_size() == usize::from(League::of(robot).team_size));
        found.expect("each size of team has a formation").clone()
    }

    /// Reads a formation file for eleven. Kick-off positions or roles that it lacks are the shipped ones.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, FileError> {
        Self::read_for(Robot::default(), path.as_ref())
    }

    /// Likewise, for the team size and the pitch of a robot's league.
    pub fn read_for(robot: Robot, path: impl AsRef<Path>) -> Result<Self, FileError> {
        Self::shipped(robot).with(&Entry::read(path.as_ref())?)
    }

    pub(super) fn team_size(&self) -> usize {
        self.kick_off.len()
    }

    /// The robot whose league has teams of its size.
    fn robot(&self) -> Robot {
        let has_size =
            |&robot: &Robot| self.team_size() == usize::from(League::of(robot).team_size);
        Robot::ALL.into_iter().find(has_size).unwrap_or_default()
    }

    /// The one that its numbers are for.
    pub(super) fn pitch(&self) -> Pitch {
        League::of(self.robot()).pitch
    }

    pub(crate) fn is_shipped(&self) -> bool {
        *self == Self::shipped(self.robot())
    }

    fn with(mut self, file: &Entry) -> Result<Self, FileError> {
        let (pitch, size) = (&self.pitch(), self.team_size());
        file.read_each(|entry| {
            match entry.key.as_str() {
                "kick_off" => {
                    self.kick_off = entry.read_items(size, |it| legal_kick_off(it, pitch))?
                }
                "role" => self.roles = entry.read_items(size - 2, |it| Role::read(it, pitch))?,
                _ => return Err(entry.unknown("key", ["version", "kick_off", "role"])),
            }
            Ok(())
        })?;
        Ok(self)
    }

    /// The text of its file.
    pub(crate) fn to_toml(&self) -> String {
        let shipped = SHIPPED.iter().find(|(size, _)| self.team_size() == usize::from(*size));
        if let Some((_, text)) = shipped.filter(|_| self.is_shipped()) {
            return (*text).to_owned();
        }
        let mut text = format!("version = {VERSION}\nkick_off = {}\n", point::list(&self.kick_off));
        self.roles.iter().for_each(|role| role.write(&mut text));
        text
    }

    /// Its numbers, with names such as `formation.left_back.home_x` and `formation.kick_off.9.x`.
    pub(crate) fn parameters(&mut self) -> Vec<(String, Parameter<'_>)> {
        let key =
            |role: &Role| role.name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "_");
        let keys: Vec<_> = self.roles.iter().map(key).collect();
        let (mut parameters, pitch) = (Vec::new(), &self.pitch());
        for ((role, key), number) in self.roles.iter_mut().zip(&keys).zip(1..) {
            let is_shared = keys.iter().filter(|other| *other == key).count() > 1;
            let key = if is_shared { format!("{key}_{number}") } else { key.clone() };
            let with_name =
                |parameter: &Parameter<'_>| format!("formation.{key}.{}", parameter.name);
            parameters.extend(role.parameters(pitch).into_iter().map(|it| (with_name(&it), it)));
        }
        for (Point { x, y }, unum) in self.kick_off.iter_mut().zip(Unum::all()) {
            let axes = [
                Parameter::new("x", *x_range(pitch).start()..=-BEAM_ERROR, x),
                Parameter::new("y", y_range(pitch), y),
            ];
            parameters
                .extend(axes.map(|it| (format!("formation.kick_off.{unum}.{}", it.name), it)));
        }
        parameters
    }

    /// Moves the kick-off positions that a search has put inside the centre circle back out of it.
    pub(crate) fn make_kick_off_legal(&mut self) {
        let least = self.pitch().circle_radius + BEAM_ERROR;
        for place in self.kick_off.iter_mut().filter(|it| it.distance_from_centre() < least) {
            // A millimetre more survives the rounding in a file.
            let scale = (least + 0.001) / place.distance_from_centre();
            *place = Point { x: written(place.x * scale), y: written(place.y * scale) };
        }
    }

    pub(crate) fn kick_off(&self, unum: Unum, pitch: &Pitch) -> Vec2<Field> {
        let place = self.kick_off[unum.index() % self.team_size()].on(&self.pitch(), pitch);
        place.with_length(place.length().max(pitch.circle_radius + BEAM_ERROR))
    }

    /// The number that stands nearest to the centre spot.
    pub(super) fn kick_off_taker(&self, team_size: u8) -> Option<Unum> {
        let distance = |unum: &Unum| self.kick_off[unum.index()].distance_from_centre();
        Unum::all().take(team_size.into()).min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }
}

fn legal_kick_off(entry: &Entry, pitch: &Pitch) -> Result<Point, FileError> {
    let place = Point::read(entry, &x_range(pitch))?;
    let is_legal =
        place.x <= -BEAM_ERROR && place.distance_from_centre() >= pitch.circle_radius + BEAM_ERROR;
    is_legal.then_some(place).ok_or_else(|| {
        entry.place.error("a kick-off position must be in our half, and outside the centre circle")
    })
}
