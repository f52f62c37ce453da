//! What robots perceive, with the server's timing and rounding.

mod hearing;
mod polar;
mod vision;

use fearless_simd::Level;
pub use hearing::broadcast;
use rabona_kinematics::{Part, Vec3};
use rabona_protocol::simspark::wire::{rounded, rounded_angle};
use rabona_protocol::simspark::{FootPad, GameState, Percept};
use rabona_protocol::{CYCLE, Foul};
use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;

use crate::settings::Settings;
use crate::simspark::state::SimulationState;

/// Fills in the percept of the robot at `index`. `called_fouls` are everyone's, from the last step.
pub fn perceive<'a>(
    level: Level,
    state: &'a mut SimulationState,
    index: usize,
    cycle: u64,
    settings: &Settings,
    called_fouls: &[Foul],
    percept: &mut Percept<'a>,
) {
    let (robot, multibody) = (&mut state.robots[index], &state.multibodies[index]);
    let mut game = GameState::default();
    (game.clock, game.mode, game.score) =
        (Some(rounded(state.game.clock)), Some(state.game.mode), Some(state.game.score));
    if let Some(player) =
        robot.player.filter(|_| std::mem::take(&mut robot.sensors.must_report_identity))
    {
        (game.unum, game.side) = (Some(player.unum), Some(player.side));
    }
    (percept.now, percept.game) = (Some(rounded(cycle as f64 * CYCLE)), Some(game));
    let spin = multibody.axes(Part::Torso).tr_mul(&multibody.angular_velocity());
    percept.gyro = Some(Vec3::from_raw(spin.map(rounded_angle)));
    percept.accelerometer = Some(Vec3::from_raw(robot.sensors.acceleration.raw().map(rounded)));
    percept.forces = FootPad::ALL.map(|pad| robot.sensors.force(multibody, pad));
    for joint in multibody.joints() {
        percept.angles[joint] = Some(rounded_angle(multibody.angle(joint)));
    }
    let own_fouls = called_fouls.iter().filter(|foul| Some(foul.player) == robot.player);
    for foul in own_fouls.filter(|_| settings.rules.has_foul_perceptor()) {
        if !percept.fouls.contains(&foul.kind) && !percept.fouls.is_full() {
            percept.fouls.push(foul.kind);
        }
    }
    let is_frame_due = robot.sensors.camera.is_due(cycle);
    let noise = (is_frame_due && settings.noise).then(|| Pcg64Mcg::from_rng(&mut robot.rng));

    percept.heard.extend(hearing::heard(&state.robots[index].sensors.hearing, state));
    if is_frame_due {
        let vision = percept.vision.get_or_insert_default();
        vision::look(level, state, index, noise, vision);
        if settings.exact_positions {
            vision.exact = vision::exact_view(state, index);
        }
    }
}
