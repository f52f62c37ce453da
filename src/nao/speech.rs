//! The radio on rcssserver3d: a message of 128 bits is said as 20 digits in base 88.

use rabona_protocol::simspark::{Command, Heard, Speech};

use crate::soccer::{Skills, World};

const ALPHABET: &[u8; 88] =
    b"!#$%&*+,-./0123456789:<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[]^_`abcdefghijklmnopqrstuvwxyz{|}~";
/// The value of each byte as a digit, if it is one.
const DIGITS: [Option<u8>; 256] = {
    let (mut digits, mut value) = ([None; 256], 0);
    while value < ALPHABET.len() {
        digits[ALPHABET[value] as usize] = Some(value as u8);
        value += 1;
    }
    digits
};
const LENGTH: usize = 20;

/// Adds to the command what the behaviour has said or asked for, or else our report.
pub fn speak(world: &World, skills: &mut Skills, command: &mut Command) {
    let report = skills.take_report(world);
    if let Some(speech) = skills.speech.take().or_else(|| report.map(encode)) {
        command.set_speech(speech);
    }
    if std::mem::take(&mut skills.asks_for_pass) {
        command.set_pass();
    }
}

pub fn hear(heard: &Heard<'_>, world: &mut World) {
    let is_team_mate = heard.team.is_none_or(|team| team == world.team().as_str());
    if !is_team_mate || heard.bearing.is_none() {
        return;
    }
    let is_report = decode(heard.text).is_some_and(|message| world.hear_report(message, |_| true));
    if !is_report && heard.team.is_some() {
        world.heard = heard.text.parse().ok();
    }
}

fn encode(mut message: u128) -> Speech {
    let digits = [(); LENGTH].map(|()| {
        let digit = ALPHABET[(message % ALPHABET.len() as u128) as usize];
        message /= ALPHABET.len() as u128;
        digit
    });
    str::from_utf8(&digits).ok().and_then(|text| text.parse().ok()).expect("the alphabet is safe")
}

fn decode(text: &str) -> Option<u128> {
    let digits: &[u8; LENGTH] = text.as_bytes().try_into().ok()?;
    digits.iter().rev().try_fold(0, |number: u128, digit| {
        number.checked_mul(ALPHABET.len() as u128)?.checked_add(DIGITS[usize::from(*digit)]?.into())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_message_survives_and_other_text_is_none() {
        for message in [0, 87, 88, 0x0123_4567_89ab_cdef << 60, u128::MAX] {
            assert_eq!(decode(encode(message).as_str()), Some(message));
        }
        for text in ["here:1.0,2.0", "~~~~~~~~~~~~~~~~~~~~", "0123456789012345678;"] {
            assert_eq!(decode(text), None, "{text}");
        }
    }
}
