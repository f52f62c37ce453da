//! The percept parser.

use nom::Parser;
use nom::combinator::opt;

use super::*;
use crate::mujoco::wire::hinge_named;
use crate::scan::*;
use crate::sexp::SyntaxError;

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
            b"quat" => only_field(body, 2, b"q", quaternion, &mut self.orientation),
            b"pos" => only_field(body, 2, b"p", vector, &mut self.position),
            b"GYR" => only_field(body, 2, b"rt", angular_rate, &mut self.gyro),
            b"ACC" => only_field(body, 2, b"a", vector, &mut self.accelerometer),
            b"MIC" => self.read_heard(body),
            b"See" => read_vision(body, self.vision.insert(Vision::default())),
            _ => Ok((body, ())),
        }
    }

    fn read_hinge(&mut self, body: Bytes<'a>) -> Parsed<'a> {
        let (mut name, mut degrees, mut degrees_per_second) = (Bytes::default(), None, None);
        let (rest, ()) = fields(body, 2, |field, value| match field {
            b"n" => store(atom(value), &mut name),
            b"ax" => store(number(value), &mut degrees),
            b"vx" => store(number(value), &mut degrees_per_second),
            _ => Ok((value, ())),
        })?;
        if let Some(hinge) = name.strip_prefix(b"q_").and_then(|name| hinge_named(name, b'j')) {
            self.angles[Joint::T1[hinge]] = degrees.map(f64::to_radians);
            self.speeds[Joint::T1[hinge]] = degrees_per_second.map(f64::to_radians);
        }
        Ok((rest, ()))
    }

    /// Reads `hear (AZIMUTH BASE64)…`.
    fn read_heard(&mut self, body: Bytes<'a>) -> Parsed<'a> {
        fields(opt(atom).parse(body)?.0, 2, |degrees, entry| {
            let (rest, message) = opt(atom).parse(entry)?;
            let azimuth = text(degrees).parse::<i16>().map(|whole| f64::from(whole).to_radians());
            if let (Ok(azimuth), Some(speech)) = (azimuth, message.and_then(Speech::from_base64)) {
                self.heard.try_push(Heard { azimuth, speech }).ok();
            }
            Ok((rest, ()))
        })
    }
}

fn read_game_state<'a>(body: Bytes<'a>, game: &mut GameState<'a>) -> Parsed<'a> {
    let (mut left, mut right) = (None, None);
    let name = |value| opt(atom.map(text)).parse(value);
    let (rest, ()) = fields(body, 2, |field, value| match field {
        b"t" => store(number(value), &mut game.clock),
        b"pm" => {
            store(atom.map(|name| PlayMode::from_name(text(name))).parse(value), &mut game.mode)
        }
        b"tl" => store(name(value), &mut game.teams[Side::Left]),
        b"tr" => store(name(value), &mut game.teams[Side::Right]),
        b"sl" => store(number(value), &mut left),
        b"sr" => store(number(value), &mut right),
        _ => Ok((value, ())),
    })?;
    game.score = left.zip(right).map(|(left, right)| [left as u32, right as u32]);
    Ok((rest, ()))
}

fn read_vision<'a>(body: Bytes<'a>, vision: &mut Vision<'a>) -> Parsed<'a> {
    fields(body, 2, |name, entry| match name {
        b"P" => {
            let (rest, player) = seen_player(entry, VISIBLE_PARTS)?;
            if let Some((team, unum, parts)) = player {
                vision.players.try_push(SeenPlayer { team, unum, parts }).ok();
            }
            Ok((rest, ()))
        }
        b"B" => only_field(entry, 3, b"pol", polar, &mut vision.ball),
        _ => match LANDMARKS.iter().position(|landmark| landmark.name.as_bytes() == name) {
            Some(landmark) => only_field(entry, 3, b"pol", polar, &mut vision.landmarks[landmark]),
            None => Ok((entry, ())),
        },
    })
}

fn quaternion(input: Bytes<'_>) -> Parsed<'_, Option<Quaternion<f64>>> {
    (number, triple)
        .map(|(w, xyz)| Some(Quaternion::from_parts(w?, nalgebra::Vector3::from(xyz?))))
        .parse(input)
}

fn angular_rate(input: Bytes<'_>) -> Parsed<'_, Option<Vec3<Torso>>> {
    triple.map(|degrees| Some(Vec3::from_raw(degrees?.map(f64::to_radians).into()))).parse(input)
}
