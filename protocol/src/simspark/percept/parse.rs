//! The percept parser.

use arrayvec::ArrayVec;
use nom::Parser;
use nom::combinator::opt;
use rabona_kinematics::Vec3;

use super::*;
use crate::scan::*;
use crate::sexp::SyntaxError;
use crate::simspark::wire::{from_server_axes, joint_named};

impl<'a> Percept<'a> {
    /// Reads a frame's payload. Perceptors and fields that it does not know are skipped.
    pub fn parse(message: &'a [u8]) -> Result<Self, SyntaxError> {
        let mut percept = Self::default();
        perceptors(message, |name, body| percept.read(name, body))?;
        Ok(percept)
    }

    fn read(&mut self, perceptor: Bytes<'a>, body: Bytes<'a>) -> Parsed<'a> {
        match perceptor {
            b"HJ" => self.read_hinge(body),
            b"time" => only_field(body, 2, b"now", number, &mut self.now),
            b"GS" => read_game_state(body, self.game.insert(GameState::default())),
            b"GYR" => only_field(body, 2, b"rt", angular_rate, &mut self.gyro),
            b"ACC" => only_field(body, 2, b"a", body_vector, &mut self.accelerometer),
            b"FRP" => self.read_force(body),
            b"See" => read_vision(body, self.vision.insert(Vision::default())),
            b"hear" => self.read_heard(body),
            b"foul" => self.read_fouls(body),
            _ => Ok((body, ())),
        }
    }

    fn read_hinge(&mut self, body: Bytes<'a>) -> Parsed<'a> {
        let (mut name, mut degrees) = (Bytes::default(), None);
        let (rest, ()) = fields(body, 2, |field, value| match field {
            b"n" => store(atom(value), &mut name),
            b"ax" => store(number(value), &mut degrees),
            _ => Ok((value, ())),
        })?;
        if let Some(joint) = joint_named(name, b'j') {
            self.angles[joint] = degrees.map(f64::to_radians);
        }
        Ok((rest, ()))
    }

    fn read_force(&mut self, body: Bytes<'a>) -> Parsed<'a> {
        let (mut name, mut centre, mut force) = (Bytes::default(), None, None);
        let (rest, ()) = fields(body, 2, |field, value| match field {
            b"n" => store(atom(value), &mut name),
            b"c" => store(body_vector(value), &mut centre),
            b"f" => store(body_vector(value), &mut force),
            _ => Ok((value, ())),
        })?;
        if let Some(pad) = FootPad::ALL.iter().position(|pad| pad.name().as_bytes() == name) {
            self.forces[pad] = centre.zip(force).map(|(centre, force)| FootForce { centre, force });
        }
        Ok((rest, ()))
    }

    /// Reads `(foul 8)`. Several kinds may share the list, and unknown ones are skipped.
    fn read_fouls(&mut self, mut body: Bytes<'a>) -> Parsed<'a> {
        while let Ok((rest, number)) = atom(body) {
            if let Some(kind) = text(number).parse().ok().and_then(FoulKind::from_number) {
                self.fouls.try_push(kind).ok();
            }
            body = rest;
        }
        Ok((body, ()))
    }

    /// Older servers send no team name. Names and texts can look like numbers, so only the count
    /// of atoms tells the two forms apart.
    fn read_heard(&mut self, body: Bytes<'a>) -> Parsed<'a> {
        let (rest, atoms) = (atom, opt(atom), opt(atom), opt(atom)).parse(body)?;
        let (team, clock, direction, message) = match atoms {
            (team, Some(clock), Some(direction), Some(message)) => {
                (Some(text(team)), clock, direction, message)
            }
            (clock, Some(direction), Some(message), None) => (None, clock, direction, message),
            _ => return Ok((rest, ())),
        };
        let bearing = match direction {
            b"self" => Some(None),
            degrees => number(degrees)?.1.map(|degrees| Some(degrees.to_radians())),
        };
        if let Some((clock, bearing)) = number(clock)?.1.zip(bearing) {
            self.heard.try_push(Heard { team, clock, bearing, text: text(message) }).ok();
        }
        Ok((rest, ()))
    }
}

fn read_game_state<'a>(body: Bytes<'a>, game: &mut GameState) -> Parsed<'a> {
    let (mut left, mut right) = (None, None);
    let side = |name| Side::BOTH.into_iter().find(|&side| name == [&b"left"[..], b"right"][side]);
    let (rest, ()) = fields(body, 2, |field, value| match field {
        b"t" => store(number(value), &mut game.clock),
        b"pm" => {
            store(atom.map(|name| PlayMode::from_name(text(name))).parse(value), &mut game.mode)
        }
        b"sl" => store(number(value), &mut left),
        b"sr" => store(number(value), &mut right),
        b"unum" => store(unum(value), &mut game.unum),
        b"team" => store(atom.map(side).parse(value), &mut game.side),
        _ => Ok((value, ())),
    })?;
    game.score = left.zip(right).map(|(left, right)| [left as u32, right as u32]);
    Ok((rest, ()))
}

fn read_vision<'a>(body: Bytes<'a>, vision: &mut Vision<'a>) -> Parsed<'a> {
    fields(body, 2, |name, entry| match name {
        b"L" => read_line(entry, vision),
        b"P" => read_player(entry, vision),
        b"B" => only_field(entry, 3, b"pol", polar, &mut vision.ball),
        b"mypos" => store(vector(entry), &mut vision.exact.head),
        b"ballpos" => store(vector(entry), &mut vision.exact.ball),
        b"myorien" => store(angle(entry), &mut vision.exact.heading),
        _ => match Landmark::ALL.iter().position(|landmark| landmark.name().as_bytes() == name) {
            Some(landmark) => only_field(entry, 3, b"pol", polar, &mut vision.landmarks[landmark]),
            None => Ok((entry, ())),
        },
    })
}

fn read_line<'a>(entry: Bytes<'a>, vision: &mut Vision<'a>) -> Parsed<'a> {
    let mut ends = ArrayVec::<Polar, 2>::new();
    let (rest, ()) = fields(entry, 3, |field, value| {
        let (rest, end) = if field == b"pol" { polar(value)? } else { (value, None) };
        end.map(|end| ends.try_push(end));
        Ok((rest, ()))
    })?;
    if let Ok(ends) = ends.into_inner() {
        vision.lines.try_push(ends).ok();
    }
    Ok((rest, ()))
}

fn read_player<'a>(entry: Bytes<'a>, vision: &mut Vision<'a>) -> Parsed<'a> {
    let (rest, player) = seen_player(entry, VisiblePart::ALL.map(VisiblePart::name))?;
    if let Some((team, unum, parts)) = player {
        vision.players.try_push(SeenPlayer { team, unum, parts }).ok();
    }
    Ok((rest, ()))
}

fn body_vector<Frame>(input: Bytes<'_>) -> Parsed<'_, Option<Vec3<Frame>>> {
    triple.map(|numbers| numbers.map(from_server_axes)).parse(input)
}

fn angular_rate(input: Bytes<'_>) -> Parsed<'_, Option<Vec3<Torso>>> {
    triple.map(|degrees| Some(from_server_axes(degrees?.map(f64::to_radians)))).parse(input)
}
