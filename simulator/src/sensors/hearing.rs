//! Speech. Each team's channel carries one message every second cycle.

use rabona_protocol::wire::{rounded, rounded_angle};
use rabona_protocol::{Heard, Side, Speech};

use crate::stage::Stage;

const RANGE: f64 = 50.0;
/// A message keeps its channel busy for so many cycles.
const MESSAGE_CYCLES: u8 = 2;

#[derive(Clone, Copy, Debug)]
struct Message {
    speech: Speech,
    side: Side,
    /// `None` for the listener's own.
    bearing: Option<f64>,
}

#[derive(Clone, Debug, Default)]
pub struct Ears {
    /// The listener's own, a team mate's and an opponent's.
    messages: [Option<Message>; 3],
    busy_cycles: [u8; 3],
}

impl Ears {
    pub fn begin_step(&mut self) {
        self.messages = [None; 3];
        self.busy_cycles = self.busy_cycles.map(|cycles| cycles.saturating_sub(1));
    }

    pub fn heard<'a>(&'a self, stage: &'a Stage) -> impl Iterator<Item = Heard<'a>> {
        self.messages.iter().flatten().map(|message| Heard {
            team: stage.teams[message.side].as_ref().map(|name| name.as_str()),
            clock: rounded(stage.game.clock),
            bearing: message.bearing,
            text: message.speech.as_str(),
        })
    }
}

pub fn broadcast(stage: &mut Stage, speaker: usize, side: Side, speech: Speech) {
    for listener in 0..stage.robots.len() {
        let towards_speaker = stage.position(speaker) - stage.position(listener);
        let robot = &mut stage.robots[listener];
        let Some(player) = robot.player.filter(|_| towards_speaker.length() < RANGE) else {
            continue;
        };
        let ears = &mut robot.senses.ears;
        let channel = if player.side == side { 1 } else { 2 };
        if listener == speaker {
            ears.messages[0] = Some(Message { speech, side, bearing: None });
        } else if ears.busy_cycles[channel] == 0 {
            let bearing = Some(rounded_angle(player.side.view(towards_speaker).xy().angle()));
            ears.messages[channel] = Some(Message { speech, side, bearing });
            ears.busy_cycles[channel] = MESSAGE_CYCLES;
        }
    }
}
