//! Set plays from a team file: where team mates stand, and where the taker kicks to.

use std::fmt::Write;
use std::ops::RangeInclusive;

use rabona_kinematics::Vec2;
use rabona_kinematics::frames::Field;
use rabona_protocol::{League, Phase, Pitch};

use super::formation::ROLES;
use super::point::{self, Point, x_range, y_range};
use crate::document::{Entry, FileError};
use crate::parameter::{Parameter, written};
use crate::soccer::{Play, World};

/// The set plays that a file can describe, with their keys.
const KINDS: [(Phase, &str); 4] = [
    (Phase::KickOff, "kick_off"),
    (Phase::CornerKick, "corner_kick"),
    (Phase::KickIn, "kick_in"),
    (Phase::GoalKick, "goal_kick"),
];
/// In seconds. The longest wait leaves time for the kick before the drop ball at 15 s.
const WAIT_RANGE: RangeInclusive<f64> = 0.0..=8.0;
const DEFAULT_WAIT: f64 = 5.0;

#[derive(Clone, Debug, PartialEq)]
pub struct SetPlay {
    phase: Phase,
    /// Without one, the taker chooses its kick as in open play.
    target: Option<Point>,
    /// The most needed first.
    positions: Vec<Point>,
    /// The longest that the taker waits for the positions to be taken, in seconds.
    pub wait: f64,
}

impl SetPlay {
    pub fn target(&self, world: &World) -> Option<Vec2<Field>> {
        self.target.map(|target| self.on_field(target, world))
    }

    pub fn positions(&self, world: &World) -> impl Iterator<Item = Vec2<Field>> {
        self.positions.iter().map(|&position| self.on_field(position, world))
    }

    /// Corners and kick-ins are written for the left side, and a kick-in's x counts from the ball.
    fn on_field(&self, point: Point, world: &World) -> Vec2<Field> {
        let from = League::of(world.robot_type().robot()).pitch;
        let (point, ball) = (point.on(&from, world.pitch()), world.ball().position());
        let mirrored_y = point.y() * ball.y().signum();
        let point = match self.phase {
            Phase::CornerKick => Vec2::new(point.x(), mirrored_y),
            Phase::KickIn => Vec2::new(ball.x() + point.x(), mirrored_y),
            _ => point,
        };
        world.pitch().clamp(point, 0.0)
    }

    fn read(phase: Phase, table: &Entry, pitch: &Pitch) -> Result<Self, FileError> {
        let mut play = Self { phase, target: None, positions: Vec::new(), wait: DEFAULT_WAIT };
        let position = |entry: &Entry| {
            let position = read_on_pitch(entry, pitch)?;
            if phase == Phase::KickOff && position.x > 0.0 {
                return Err(entry.place.error("at a kick-off, `positions` must be in our half"));
            }
            Ok(position)
        };
        table.read_each(|entry| {
            match entry.key.as_str() {
                "target" => play.target = Some(read_on_pitch(entry, pitch)?),
                "positions" => play.positions = entry.read_up_to(ROLES, position)?,
                "wait" => play.wait = entry.number_in(&WAIT_RANGE)?,
                _ => return Err(entry.unknown("key", ["target", "positions", "wait"])),
            }
            Ok(())
        })?;
        if play.target.is_none() && play.positions.is_empty() {
            return Err(table.place.error("a set play needs a `target`, `positions` or both"));
        }
        Ok(play)
    }

    fn key(&self) -> &'static str {
        KINDS.iter().find(|(phase, _)| *phase == self.phase).map_or("", |(_, key)| key)
    }
}

fn read_on_pitch(entry: &Entry, pitch: &Pitch) -> Result<Point, FileError> {
    let point = Point::read(entry, &x_range(pitch))?;
    let side = pitch.width / 2.0;
    let off_pitch =
        || entry.place.error(format!("{point} is off the pitch: y ends at -{side} and {side}"));
    y_range(pitch).contains(&point.y).then_some(point).ok_or_else(off_pitch)
}

/// In the order of [`KINDS`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SetPlays([Option<SetPlay>; KINDS.len()]);

impl SetPlays {
    /// The one to play now, if the referee has given us a set play that the file describes.
    pub fn current(&self, world: &World) -> Option<&SetPlay> {
        self.0.iter().flatten().find(|play| world.game().play() == Play::Ours(play.phase))
    }

    pub fn keys(&self) -> impl Iterator<Item = &'static str> {
        self.0.iter().flatten().map(SetPlay::key)
    }

    /// Makes sure that there is a play of this kind for a search to start from.
    /// A new one is a short kick towards the middle, with a player beside its target.
    pub fn provide(&mut self, phase: Phase, pitch: &Pitch) {
        let Some(index) = KINDS.iter().position(|&(kind, _)| kind == phase) else { return };
        let (x, y) = match phase {
            Phase::KickOff => (-0.8, 4.0),
            Phase::CornerKick => (11.0, 2.0),
            Phase::KickIn => (3.0, 5.0),
            _ => (-6.0, 5.0),
        };
        let point = Point { x, y }.on(&Pitch::default(), pitch);
        let (x, y) = (written(point.x()), written(point.y()));
        let (target, positions) = (Some(Point { x, y }), vec![Point { x: x - 1.0, y }]);
        self.0[index].get_or_insert(SetPlay { phase, target, positions, wait: DEFAULT_WAIT / 2.0 });
    }

    /// Reads the table `[set_plays]`.
    pub fn read(table: &Entry, pitch: &Pitch) -> Result<Self, FileError> {
        let mut plays = Self::default();
        table.read_each(|entry| {
            let index = KINDS.iter().position(|(_, key)| *key == entry.key);
            let index =
                index.ok_or_else(|| entry.unknown("set play", KINDS.map(|(_, key)| key)))?;
            plays.0[index] = Some(SetPlay::read(KINDS[index].0, entry, pitch)?);
            Ok(())
        })?;
        Ok(plays)
    }

    pub fn write(&self, text: &mut String) {
        for play in self.0.iter().flatten() {
            let _ = writeln!(text, "\n[set_plays.{}]", play.key());
            if let Some(target) = play.target {
                let _ = writeln!(text, "target = {target}");
            }
            let _ = writeln!(text, "positions = {}", point::list(&play.positions));
            let _ = writeln!(text, "wait = {}", written(play.wait));
        }
    }

    /// Their numbers, with names such as `set_plays.kick_in.target.x` and `set_plays.kick_in.2.y`.
    pub fn parameters(&mut self, pitch: &Pitch) -> Vec<(String, Parameter<'_>)> {
        let mut parameters = Vec::new();
        for play in self.0.iter_mut().flatten() {
            let table = format!("set_plays.{}", play.key());
            // Nobody may be past the halfway line at a kick-off.
            let places = if play.phase == Phase::KickOff {
                -pitch.length / 2.0..=0.0
            } else {
                x_range(pitch)
            };
            let target =
                play.target.iter_mut().map(|point| ("target".to_owned(), x_range(pitch), point));
            let positions = (1..).zip(&mut play.positions);
            let positions =
                positions.map(|(number, point)| (format!("{number}"), places.clone(), point));
            for (key, x_range, Point { x, y }) in target.chain(positions) {
                parameters.push((format!("{table}.{key}.x"), Parameter::new("x", x_range, x)));
                parameters
                    .push((format!("{table}.{key}.y"), Parameter::new("y", y_range(pitch), y)));
            }
            parameters.push((
                format!("{table}.wait"),
                Parameter::new("wait", WAIT_RANGE, &mut play.wait),
            ));
        }
        parameters
    }
}
