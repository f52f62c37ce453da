//! What robots perceive, with the server's timing and rounding.

mod hearing;
mod polar;
mod vision;

use fearless_simd::Level;
pub use hearing::broadcast;
use rabona_kinematics::{Part, Vec3};
use rabona_protocol::simspark::wire::{rounded, rounded_angle};
use rabona_protocol::simspark::{FootPad, GameState, Percept, Vision};
use rabona_protocol::{CYCLE, Foul};
use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;

use crate::settings::Settings;
use crate::simspark::state::SimulationState;

/// The percept of the robot at `index`. `called_fouls` are everyone's, from the last step.
pub fn perceive<'a>(
    level: Level,
    state: &'a mut SimulationState,
    index: usize,
    cycle: u64,
    settings: &Settings,
    called_fouls: &[Foul],
) -> Percept<'a> {
    let (robot, multibody) = (&mut state.robots[index], &state.multibodies[index]);
    let mut game = GameState::default();
    (game.clock, game.mode, game.score) =
        (Some(rounded(state.game.clock)), Some(state.game.mode), Some(state.game.score));
    if let Some(player) =
        robot.player.filter(|_| std::mem::take(&mut robot.sensors.must_report_identity))
    {
        (game.unum, game.side) = (Some(player.unum), Some(player.side));
    }
    let spin = multibody.axes(Part::Torso).tr_mul(&multibody.angular_velocity());
    let forces = FootPad::ALL.map(|pad| robot.sensors.force(multibody, pad));
    let is_frame_due = robot.sensors.camera.is_due(cycle);
    let noise = (is_frame_due && settings.noise).then(|| Pcg64Mcg::from_rng(&mut robot.rng));

    let (state, robot) = (&*state, &state.robots[index]);
    let own_fouls = called_fouls.iter().filter(|foul| Some(foul.player) == robot.player);
    let mut fouls = Percept::default().fouls;
    for foul in own_fouls.filter(|_| settings.rules.has_foul_perceptor()) {
        if !fouls.contains(&foul.kind) && !fouls.is_full() {
            fouls.push(foul.kind);
        }
    }
    let heard = hearing::heard(&robot.sensors.hearing, state).collect();

    // Assembled last, so that the compiler need not copy the 5 kB of an absent camera frame.
    let mut percept = Percept::default();
    (percept.now, percept.game) = (Some(rounded(cycle as f64 * CYCLE)), Some(game));
    percept.gyro = Some(Vec3::from_raw(spin.map(rounded_angle)));
    percept.accelerometer = Some(Vec3::from_raw(robot.sensors.acceleration.raw().map(rounded)));
    (percept.forces, percept.heard, percept.fouls) = (forces, heard, fouls);
    let multibody = &state.multibodies[index];
    for joint in multibody.joints() {
        percept.angles[joint] = Some(rounded_angle(multibody.angle(joint)));
    }
    if !is_frame_due {
        return percept;
    }
    let mut vision = Vision::default();
    vision::look(level, state, index, noise, &mut vision);
    if settings.exact_positions {
        vision.exact = vision::exact_view(state, index);
    }
    percept.vision = Some(vision);
    percept
}
