//! The percept parser. It runs every cycle, so it reads in one pass and allocates nothing.

use arrayvec::ArrayVec;
use nom::bytes::complete::{take_while, take_while1};
use nom::character::complete::char;
use nom::combinator::{map_opt, opt};
use nom::error::{Error, ErrorKind};
use nom::sequence::preceded;
use nom::{IResult, Parser};
use rabona_kinematics::Vec3;

use super::*;
use crate::sexp::{self, MAX_DEPTH, SyntaxError, is_atom, is_blank};
use crate::simspark::wire::{from_server_axes, joint_named};

type Bytes<'a> = &'a [u8];
type Parsed<'a, T = ()> = IResult<Bytes<'a>, T>;

/// Larger readings are dropped, so that sums of their squares stay finite.
const LARGEST_READING: f64 = 1e9;

impl<'a> Percept<'a> {
    /// Reads a frame's payload. Perceptors and fields that it does not know are skipped.
    pub fn parse(message: &'a [u8]) -> Result<Self, SyntaxError> {
        let mut percept = Self::default();
        let parsed = fields(message, 1, |name, body| percept.read(name, body));
        let unread = match parsed {
            Ok(([], ())) if !message.trim_ascii().is_empty() => return Ok(percept),
            Ok((rest, ())) => rest.len(),
            Err(nom::Err::Error(error) | nom::Err::Failure(error)) => error.input.len(),
            Err(nom::Err::Incomplete(_)) => 0,
        };
        match sexp::check(message) {
            Err(SyntaxError::TooDeep) => Err(SyntaxError::TooDeep),
            _ => Err(SyntaxError::Garbled(message.len() - unread)),
        }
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
        b"mypos" => store(field_point(entry), &mut vision.exact.head),
        b"ballpos" => store(field_point(entry), &mut vision.exact.ball),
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
    let (mut team, mut number, mut parts) = (None, None, [None; VisiblePart::ALL.len()]);
    let (rest, ()) = fields(entry, 3, |field, value| match field {
        b"team" => store(opt(atom).parse(value), &mut team),
        b"id" => store(unum(value), &mut number),
        _ => match VisiblePart::ALL.iter().position(|part| part.name().as_bytes() == field) {
            Some(part) => only_field(value, 4, b"pol", polar, &mut parts[part]),
            None => Ok((value, ())),
        },
    })?;
    if let Some((team, unum)) = team.zip(number) {
        vision.players.try_push(SeenPlayer { team: text(team), unum, parts }).ok();
    }
    Ok((rest, ()))
}

/// Calls `read` for each `(name …)` list at nesting level `depth`, and skips what it leaves unread.
#[inline(always)]
fn fields<'a>(
    mut input: Bytes<'a>,
    depth: usize,
    mut read: impl FnMut(Bytes<'a>, Bytes<'a>) -> Parsed<'a>,
) -> Parsed<'a> {
    loop {
        let (start, _) = blanks(input)?;
        let Some(inside) = start.strip_prefix(b"(") else { return Ok((start, ())) };
        let (body, name) = preceded(blanks, take_while(is_atom)).parse(inside)?;
        let (unread, ()) = read(name, body)?;
        input = match char::<_, ()>(')')(unread) {
            Ok((rest, _)) => rest,
            Err(_) => skip_list(unread, depth)?.0,
        };
    }
}

/// Parses the `(name …)` list into `slot`, and skips its siblings.
#[inline(always)]
fn only_field<'a, T>(
    input: Bytes<'a>,
    depth: usize,
    name: &[u8],
    value: impl Fn(Bytes<'a>) -> Parsed<'a, T>,
    slot: &mut T,
) -> Parsed<'a> {
    fields(
        input,
        depth,
        |field, body| if field == name { store(value(body), slot) } else { Ok((body, ())) },
    )
}

/// Skips past the end of the list that is open at `depth`.
fn skip_list(input: Bytes<'_>, depth: usize) -> Parsed<'_> {
    let mut level = depth;
    for (offset, byte) in input.iter().enumerate() {
        match byte {
            b'(' if level == MAX_DEPTH => break,
            b'(' => level += 1,
            b')' if level == depth => return Ok((&input[offset + 1..], ())),
            b')' => level -= 1,
            _ => {}
        }
    }
    Err(nom::Err::Error(Error::new(input, ErrorKind::Char)))
}

#[inline(always)]
fn store<'a, T>(parsed: Parsed<'a, T>, slot: &mut T) -> Parsed<'a> {
    parsed.map(|(rest, value)| {
        *slot = value;
        (rest, ())
    })
}

#[inline(always)]
fn blanks(input: Bytes<'_>) -> Parsed<'_, Bytes<'_>> {
    take_while(is_blank)(input)
}

#[inline(always)]
fn atom(input: Bytes<'_>) -> Parsed<'_, Bytes<'_>> {
    preceded(blanks, take_while1(is_atom)).parse(input)
}

/// Replaces invalid UTF-8, so that an opponent's name cannot make the whole percept unreadable.
fn text(atom: Bytes<'_>) -> &str {
    str::from_utf8(atom).unwrap_or("\u{fffd}")
}

/// A number, or `None` for `nan` and the like.
#[inline(always)]
fn number(input: Bytes<'_>) -> Parsed<'_, Option<f64>> {
    match two_decimals(blanks(input)?.0) {
        Some((rest, value)) => Ok((rest, Some(value))),
        None => any_number(input),
    }
}

/// Fast path for numbers such as `-12.34`. Its one division rounds exactly as `str::parse` does.
#[inline(always)]
fn two_decimals(input: Bytes<'_>) -> Option<(Bytes<'_>, f64)> {
    let negative = input.first() == Some(&b'-');
    let unsigned = &input[usize::from(negative)..];
    let (mut whole, mut digits) = (0, 0);
    while let Some(digit @ b'0'..=b'9') = unsigned.get(digits).filter(|_| digits < 7) {
        whole = whole * 10 + u32::from(digit - b'0');
        digits += 1;
    }
    let [b'.', tenths @ b'0'..=b'9', hundredths @ b'0'..=b'9', b' ' | b')', ..] =
        unsigned[digits..]
    else {
        return None;
    };
    let value =
        f64::from(whole * 100 + u32::from((tenths - b'0') * 10 + (hundredths - b'0'))) / 100.0;
    Some((&unsigned[digits + 3..], f64::from_bits(value.to_bits() | u64::from(negative) << 63)))
}

fn any_number(input: Bytes<'_>) -> Parsed<'_, Option<f64>> {
    map_opt(atom, |atom| text(atom).parse().ok())
        .map(|value: f64| (value.abs() <= LARGEST_READING).then_some(value))
        .parse(input)
}

fn angle(input: Bytes<'_>) -> Parsed<'_, Option<f64>> {
    number.map(|degrees| degrees.map(f64::to_radians)).parse(input)
}

fn unum(input: Bytes<'_>) -> Parsed<'_, Option<Unum>> {
    number.map(|number| Unum::new(number? as u8)).parse(input)
}

#[inline(always)]
fn triple(input: Bytes<'_>) -> Parsed<'_, Option<[f64; 3]>> {
    let (rest, x) = number(input)?;
    let (rest, y) = number(rest)?;
    let (rest, z) = number(rest)?;
    Ok((rest, x.zip(y).zip(z).map(|((x, y), z)| [x, y, z])))
}

fn polar(input: Bytes<'_>) -> Parsed<'_, Option<Polar>> {
    let convert = |[distance, azimuth, elevation]: [f64; 3]| Polar {
        distance,
        azimuth: azimuth.to_radians(),
        elevation: elevation.to_radians(),
    };
    triple(input).map(|(rest, numbers)| (rest, numbers.map(convert)))
}

fn body_vector<Frame>(input: Bytes<'_>) -> Parsed<'_, Option<Vec3<Frame>>> {
    triple.map(|numbers| numbers.map(from_server_axes)).parse(input)
}

fn angular_rate(input: Bytes<'_>) -> Parsed<'_, Option<Vec3<Torso>>> {
    triple.map(|degrees| Some(from_server_axes(degrees?.map(f64::to_radians)))).parse(input)
}

fn field_point(input: Bytes<'_>) -> Parsed<'_, Option<Vec3<Field>>> {
    triple.map(|numbers| Some(Vec3::from_raw(numbers?.into()))).parse(input)
}
