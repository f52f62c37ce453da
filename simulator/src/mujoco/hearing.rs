//! Who hears what.

use std::f64::consts::E;

use arrayvec::ArrayVec;
use nalgebra::Vector3;
use rabona_kinematics::t1::{MICROPHONE, SPEAKER};
use rabona_protocol::mujoco::{Heard, Speech};
use rand::RngExt;

use super::state::{LEAGUE, State};
use crate::simulator::RobotId;

/// This many of a cycle's messages always get through: the loudest, with the listener's own.
const CERTAIN_MESSAGES: usize = 3;
const DECIBELS_PER_DOUBLING: f64 = 6.0;

/// What has been said in the last step. Only players speak.
pub type Utterances = ArrayVec<Utterance, { 2 * LEAGUE.team_size as usize }>;

#[derive(Clone, Copy, Debug)]
pub struct Utterance {
    pub speaker: RobotId,
    pub speech: Speech,
    /// From 0 to 1.
    pub volume: f64,
    /// Where it was said, once the step is over.
    pub origin: Vector3<f64>,
}

/// Notes where the speakers have ended the step.
pub fn locate(utterances: &mut Utterances, state: &State) {
    for utterance in utterances {
        let speaker = state.members.iter().position(|member| member.id == utterance.speaker);
        utterance.origin = speaker.map_or(utterance.origin, |index| state.site(index, SPEAKER));
    }
}

/// Passes on what a robot hears.
pub fn listen(
    utterances: &Utterances,
    state: &mut State,
    index: usize,
    mut hear: impl FnMut(Heard),
) {
    if utterances.is_empty() {
        return;
    }
    let head = state.physics.robots[index].link_pose(MICROPHONE.link);
    let offset = |it: &Utterance| {
        head.inverse_transform_point(&it.origin.into()).coords - MICROPHONE.position
    };
    let loudness = |it: &Utterance| {
        let doublings = offset(it).norm().max(1.0).log2();
        it.volume * 10_f64.powf(-doublings * DECIBELS_PER_DOUBLING / 20.0)
    };
    let noise_floor = (utterances.len() > CERTAIN_MESSAGES).then(|| {
        let mut levels: ArrayVec<f64, { 2 * LEAGUE.team_size as usize }> =
            utterances.iter().map(loudness).collect();
        levels.sort_unstable_by(|a, b| b.total_cmp(a));
        levels[CERTAIN_MESSAGES - 1]
    });
    let listener = &mut state.members[index];
    for utterance in utterances.iter().filter(|it| it.speaker != listener.id) {
        let chance = |floor: f64| (loudness(utterance) / floor * (E - 1.0)).ln_1p();
        if noise_floor.is_none_or(|floor| listener.rng.random::<f64>() < chance(floor)) {
            let offset = offset(utterance);
            let degrees = offset.y.atan2(offset.x).to_degrees() as i16;
            hear(Heard { azimuth: f64::from(degrees).to_radians(), speech: utterance.speech });
        }
    }
}
