//! The radio on the MuJoCo server: a message has 10 bytes, and both teams hear it without a name.
//!
//! So every message carries our checksum, and a report must also come from where it claims. What a
//! behaviour says is sent in pieces, in its player's spare cycles beside the reports.

use arrayvec::ArrayString;
use rabona_kinematics::Vec2;
use rabona_kinematics::frames::{Field, Head};
use rabona_protocol::Unum;
use rabona_protocol::mujoco::{Command, Heard, Speech};

use crate::soccer::{Skills, Text, World};

const BYTES: usize = 10;
/// A report's sender may seem this far beside the line that the sound comes along: a constant in
/// metres for its steps since, and a share of its distance for the turn of our head.
const BEARING_SLACK: f64 = 0.8;
const RELATIVE_BEARING_SLACK: f64 = 0.1;
/// A piece has this many characters of 7 bits, below its header.
const PIECE_LENGTH: usize = 8;
/// A player has two spare cycles in a round of reports. A piece that comes later than this share
/// of a round after the last belongs to another text.
const ASSEMBLY_ROUNDS: f64 = 0.75;

#[derive(Clone, Debug, Default)]
pub struct Transceiver {
    /// What is being said, and the index of its next piece.
    outgoing: Option<(Text, usize)>,
    /// By the sender's index: the pieces so far, and when the last came.
    incoming: [(Text, f64); 8],
}

/// Part of a text, in 62 bits.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Piece {
    /// Below 8.
    sender: usize,
    /// Below 4.
    index: usize,
    is_last: bool,
    text: ArrayString<PIECE_LENGTH>,
}

impl Piece {
    fn encode(self) -> u128 {
        let header = (self.sender % 8) << 3 | self.index << 1 | usize::from(self.is_last);
        let characters = self.text.bytes().chain(std::iter::repeat(0)).take(PIECE_LENGTH);
        characters.fold(header as u128, |data, character| data << 7 | u128::from(character))
    }

    fn decode(data: u128) -> Option<Self> {
        let characters = (0..PIECE_LENGTH).rev().map(|place| (data >> (7 * place)) as u8 & 0x7f);
        let mut text = ArrayString::new();
        characters.take_while(u8::is_ascii_graphic).for_each(|it| text.push(it.into()));
        let header = (data >> (7 * PIECE_LENGTH)) as usize;
        let piece = Self {
            sender: header >> 3 & 7,
            index: header >> 1 & 3,
            is_last: header & 1 == 1,
            text,
        };
        (piece.encode() == data).then_some(piece)
    }
}

impl Transceiver {
    /// Adds to the command the next piece of what the behaviour has said, or else our report.
    pub fn speak(&mut self, world: &World, skills: &mut Skills, command: &mut Command) {
        let (report, takes_turns) = (skills.take_report(world), skills.takes_turns(world));
        let may_speak =
            |&unum: &Unum| !takes_turns || world.radio.is_spare_cycle_of(unum, world.now());
        let piece = world.unum().filter(may_speak).and_then(|unum| self.next_piece(unum, skills));
        let message =
            piece.map(|piece| world.radio.seal_other(piece.encode(), world.now())).or(report);
        if let Some(speech) = message.and_then(|it| Speech::new(&it.to_le_bytes()[..BYTES])) {
            command.set_speech(speech);
        }
    }

    fn next_piece(&mut self, unum: Unum, skills: &mut Skills) -> Option<Piece> {
        let (whole, index) = self.outgoing.take().or_else(|| Some((skills.outbox.take()?, 0)))?;
        let rest = &whole[index * PIECE_LENGTH..];
        let (text, is_last) =
            (rest.get(..PIECE_LENGTH).unwrap_or(rest), rest.len() <= PIECE_LENGTH);
        self.outgoing = (!is_last).then_some((whole, index + 1));
        Some(Piece { sender: unum.index(), index, is_last, text: text.parse().ok()? })
    }

    pub fn hear(&mut self, heard: &Heard, world: &mut World) {
        let Ok(bytes) = <[u8; BYTES]>::try_from(heard.speech.as_bytes()) else { return };
        let message = bytes.iter().rfold(0, |number: u128, &byte| number << 8 | u128::from(byte));
        if let Some(piece) = world.radio.open_other(message, world.now()).and_then(Piece::decode) {
            return self.assemble(piece, world);
        }
        // The azimuth is about the head's own axis, which tilts as the head looks down.
        let head = world.torso() * world.robot_type().model().head(world.angles());
        let (to_head, height) = (head.inverse(), world.reach().height);
        let along = Vec2::<Head>::from_angle(heard.azimuth);
        world.hear_report(message, |sender: Vec2<Field>| {
            let offset = to_head.point(sender.with_z(height));
            let slack = BEARING_SLACK + RELATIVE_BEARING_SLACK * offset.length();
            offset.xy().distance(along * offset.xy().length()) < slack
        });
    }

    fn assemble(&mut self, piece: Piece, world: &mut World) {
        let (text, since) = &mut self.incoming[piece.sender];
        if piece.index == 0 {
            (*text, *since) = (Text::new(), world.now());
        }
        let is_next = text.len() == piece.index * PIECE_LENGTH
            && world.now() - *since < ASSEMBLY_ROUNDS * world.report_interval();
        if is_next && text.try_push_str(&piece.text).is_ok() {
            *since = world.now();
            if piece.is_last {
                world.inbox.add(std::mem::take(text));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_piece_fits_beside_the_checksum_and_other_data_is_none() {
        for (sender, index, is_last, text) in [(0, 0, true, "!"), (6, 2, false, "~~~~~~~~")] {
            let piece = Piece { sender, index, is_last, text: text.parse().unwrap() };
            assert!(piece.encode() < 1 << 64);
            assert_eq!(Piece::decode(piece.encode()), Some(piece));
        }
        assert_eq!((Piece::decode(u64::MAX.into()), Piece::decode(0x41)), (None, None));
    }
}
