//! The radio on rcssserver3d: a message of 128 bits is said as 20 digits in base 88.
//!
//! The reports fill the team's channel, so what a behaviour says takes one of its player's turns.
//! One text goes as it is, and several short ones go together as a number.

use arrayvec::ArrayString;
use rabona_protocol::simspark::{Command, Heard, Speech};

use crate::soccer::radio::Radio;
use crate::soccer::{Skills, Text, World};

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
/// Texts that go together are joined by spaces, and written in the base of printable ASCII.
const PRINTABLE: u128 = 95;
/// So many such digits fit beside the checksum.
const BATCH_LENGTH: usize = 14;
/// With more in a turn, a talkative team would say more than a behaviour reads.
const BATCH_TEXTS: usize = 3;

type Batch = ArrayString<BATCH_LENGTH>;

/// Adds to the command what the behaviour has said or asked for, or else our report.
pub fn speak(world: &World, skills: &mut Skills, command: &mut Command) {
    let (report, now) = (skills.take_report(world), world.now());
    let is_our_turn = match skills.takes_turns(world) {
        true => world.unum().is_some_and(|unum| world.radio.turn_of(unum, now).is_some()),
        false => Radio::is_turn_start(now),
    };
    let speech = match is_our_turn && skills.outbox.claims_turn(report.is_some()) {
        true => take_texts(world, skills),
        false => report.map(encode),
    };
    if let Some(speech) = speech {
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
    let message = decode(heard.text);
    if message.is_some_and(|message| world.hear_report(message, |_| true)) {
        return;
    }
    let batch = message.and_then(|it| world.radio.open_other(it, world.now())).map(unpack);
    let texts = batch.as_deref().or(heard.team.and(Some(heard.text))).unwrap_or_default();
    for text in texts.split_ascii_whitespace().filter_map(|text| Text::from(text).ok()) {
        world.inbox.add(text);
    }
}

/// The oldest text that waits, with those after it that fit into the same turn.
fn take_texts(world: &World, skills: &mut Skills) -> Option<Speech> {
    let mut batch = Batch::new();
    let fitting = skills.outbox.waiting().iter().take(BATCH_TEXTS).take_while(|text| {
        let fits = batch.try_push_str(text).is_ok();
        batch.try_push(' ').ok();
        fits
    });
    let count = fitting.count();
    if count < 2 {
        return skills.outbox.take()?.parse().ok();
    }
    (0..count).for_each(|_| _ = skills.outbox.take());
    Some(encode(world.radio.seal_other(pack(&batch), world.now())))
}

fn pack(batch: &Batch) -> u128 {
    batch.bytes().rfold(0, |number, character| number * PRINTABLE + u128::from(character - b' '))
}

fn unpack(mut number: u128) -> Batch {
    let mut batch = Batch::new();
    while !batch.is_full() {
        batch.push((b' ' + (number % PRINTABLE) as u8).into());
        number /= PRINTABLE;
    }
    batch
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
    fn a_batch_fits_beside_the_checksum() {
        for text in ["~~~~~~ ~~~~~~~", "! ! !"] {
            let number = pack(&text.parse().unwrap());
            assert!(number < 1 << 96 && unpack(number).trim_end() == text, "{text}");
        }
    }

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
