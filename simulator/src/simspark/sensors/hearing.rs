//! Speech. Each team's channel carries one message every second cycle.

use rabona_protocol::Side;
use rabona_protocol::simspark::wire::{rounded, rounded_angle};
use rabona_protocol::simspark::{Heard, Speech};

use crate::simspark::state::SimulationState;
use crate::simspark::state::sensor_state::{HearingState, Message};

const RANGE: f64 = 50.0;
/// A message keeps its channel busy for this many cycles.
const MESSAGE_CYCLES: u8 = 2;

pub fn heard<'a>(
    hearing: &'a HearingState,
    state: &'a SimulationState,
) -> impl Iterator<Item = Heard<'a>> {
    hearing.messages.iter().flatten().map(|message| Heard {
        team: state.teams[message.side].as_ref().map(|name| name.as_str()),
        clock: rounded(state.game.clock),
        bearing: message.bearing,
        text: message.speech.as_str(),
    })
}

pub fn broadcast(state: &mut SimulationState, speaker: usize, side: Side, speech: Speech) {
    for listener in 0..state.robots.len() {
        let towards_speaker = state.position(speaker) - state.position(listener);
        let robot = &mut state.robots[listener];
        let Some(player) = robot.player.filter(|_| towards_speaker.length() < RANGE) else {
            continue;
        };
        let hearing = &mut robot.sensors.hearing;
        let channel = if player.side == side { 1 } else { 2 };
        if listener == speaker {
            hearing.messages[0] = Some(Message { speech, side, bearing: None });
        } else if hearing.busy_cycles[channel] == 0 {
            let bearing = Some(rounded_angle(player.side.view(towards_speaker).xy().angle()));
            hearing.messages[channel] = Some(Message { speech, side, bearing });
            hearing.busy_cycles[channel] = MESSAGE_CYCLES;
        }
    }
}
