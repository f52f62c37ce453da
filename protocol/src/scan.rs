//! The parts of the percept parsers. They run every cycle, so they read in one pass and allocate nothing.

use nom::bytes::complete::{take_while, take_while1};
use nom::character::complete::char;
use nom::combinator::{map_opt, opt};
use nom::error::{Error, ErrorKind};
use nom::sequence::preceded;
use nom::{IResult, Parser};
use rabona_kinematics::Vec3;

use crate::names::Unum;
use crate::numbers::plain_decimal;
use crate::polar::Polar;
use crate::sexp::{self, MAX_DEPTH, SyntaxError, is_atom, is_blank};

pub type Bytes<'a> = &'a [u8];
pub type Parsed<'a, T = ()> = IResult<Bytes<'a>, T>;

/// Larger readings are dropped, so that sums of their squares stay finite.
const LARGEST_READING: f64 = 1e9;

/// Calls `read` for each `(name …)` list of a message, which must consist of nothing else.
#[inline(always)]
pub fn perceptors<'a>(
    message: Bytes<'a>,
    read: impl FnMut(Bytes<'a>, Bytes<'a>) -> Parsed<'a>,
) -> Result<(), SyntaxError> {
    let parsed = fields(message, 1, read);
    let unread = match parsed {
        Ok(([], ())) if !message.trim_ascii().is_empty() => return Ok(()),
        Ok((rest, ())) => rest.len(),
        Err(nom::Err::Error(error) | nom::Err::Failure(error)) => error.input.len(),
        Err(nom::Err::Incomplete(_)) => 0,
    };
    match sexp::check(message) {
        Err(SyntaxError::TooDeep) => Err(SyntaxError::TooDeep),
        _ => Err(SyntaxError::Garbled(message.len() - unread)),
    }
}

/// Calls `read` for each `(name …)` list at nesting level `depth`, and skips what it leaves unread.
#[inline(always)]
pub fn fields<'a>(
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
pub fn only_field<'a, T>(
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
pub fn store<'a, T>(parsed: Parsed<'a, T>, slot: &mut T) -> Parsed<'a> {
    parsed.map(|(rest, value)| {
        *slot = value;
        (rest, ())
    })
}

#[inline(always)]
pub fn blanks(input: Bytes<'_>) -> Parsed<'_, Bytes<'_>> {
    take_while(is_blank)(input)
}

#[inline(always)]
pub fn atom(input: Bytes<'_>) -> Parsed<'_, Bytes<'_>> {
    preceded(blanks, take_while1(is_atom)).parse(input)
}

/// Replaces invalid UTF-8, so that an opponent's name cannot make the whole percept unreadable.
pub fn text(atom: Bytes<'_>) -> &str {
    str::from_utf8(atom).unwrap_or("\u{fffd}")
}

/// A number, or `None` for `nan` and the like.
#[inline(always)]
pub fn number(input: Bytes<'_>) -> Parsed<'_, Option<f64>> {
    let (rest, value) = match plain_decimal(blanks(input)?.0) {
        Some(parsed) => parsed,
        None => any_number(input)?,
    };
    Ok((rest, (value.abs() <= LARGEST_READING).then_some(value)))
}

fn any_number(input: Bytes<'_>) -> Parsed<'_, f64> {
    map_opt(atom, |atom| text(atom).parse().ok()).parse(input)
}

pub fn angle(input: Bytes<'_>) -> Parsed<'_, Option<f64>> {
    number.map(|degrees| degrees.map(f64::to_radians)).parse(input)
}

pub fn unum(input: Bytes<'_>) -> Parsed<'_, Option<Unum>> {
    number.map(|number| Unum::new(number? as u8)).parse(input)
}

#[inline(always)]
pub fn triple(input: Bytes<'_>) -> Parsed<'_, Option<[f64; 3]>> {
    let (rest, x) = number(input)?;
    let (rest, y) = number(rest)?;
    let (rest, z) = number(rest)?;
    Ok((rest, x.zip(y).zip(z).map(|((x, y), z)| [x, y, z])))
}

pub fn polar(input: Bytes<'_>) -> Parsed<'_, Option<Polar>> {
    let convert = |[distance, azimuth, elevation]: [f64; 3]| Polar {
        distance,
        azimuth: azimuth.to_radians(),
        elevation: elevation.to_radians(),
    };
    triple(input).map(|(rest, numbers)| (rest, numbers.map(convert)))
}

pub fn vector<Frame>(input: Bytes<'_>) -> Parsed<'_, Option<Vec3<Frame>>> {
    triple.map(|numbers| Some(Vec3::from_raw(numbers?.into()))).parse(input)
}

/// A robot's team, its number, and those of its parts that are in view.
type Sighting<'a, const N: usize> = (&'a str, Unum, [Option<Polar>; N]);

/// Reads the body of `(P …)`, with parts of these names.
#[inline(always)]
pub fn seen_player<'a, const N: usize>(
    entry: Bytes<'a>,
    names: [&str; N],
) -> Parsed<'a, Option<Sighting<'a, N>>> {
    let (mut team, mut number, mut parts) = (None, None, [None; N]);
    let (rest, ()) = fields(entry, 3, |field, value| match field {
        b"team" => store(opt(atom).parse(value), &mut team),
        b"id" => store(unum(value), &mut number),
        _ => match names.iter().position(|name| name.as_bytes() == field) {
            Some(part) => only_field(value, 4, b"pol", polar, &mut parts[part]),
            None => Ok((value, ())),
        },
    })?;
    Ok((rest, team.zip(number).map(|(team, unum)| (text(team), unum, parts))))
}
