//! What robots perceive, with the server's timing and rounding.

mod hearing;
mod vision;

pub use hearing::broadcast;
use rabona_kinematics::{Part, Vec3};
use rabona_protocol::wire::{rounded, rounded_angle};
use rabona_protocol::{CYCLE, FootPad, Foul, GameState, Percept};

use crate::settings::Settings;
use crate::state::SimulationState;

pub fn perceive<'a>(
    state: &'a mut SimulationState,
    index: usize,
    cycle: u64,
    settings: &Settings,
    new_fouls: &[Foul],
) -> Percept<'a> {
    let (robot, multibody) = (&mut state.robots[index], &state.multibodies[index]);
    let mut percept = Percept::default();
    percept.now = Some(rounded(cycle as f64 * CYCLE));

    let game = percept.game.insert(GameState::default());
    (game.clock, game.mode, game.score) =
        (Some(rounded(state.game.clock)), Some(state.game.mode), Some(state.game.score));
    if let Some(player) =
        robot.player.filter(|_| std::mem::take(&mut robot.sensors.must_report_identity))
    {
        (game.unum, game.side) = (Some(player.unum), Some(player.side));
    }

    let spin = multibody.pose(Part::Torso).inverse_transform_vector(&multibody.angular_velocity());
    percept.gyro = Some(Vec3::from_raw(spin.map(rounded_angle)));
    percept.accelerometer = Some(Vec3::from_raw(robot.sensors.acceleration.raw().map(rounded)));
    for (joint, _) in robot.robot_type.model().links() {
        percept.angles[joint] = Some(rounded_angle(multibody.angle(joint)));
    }
    percept.forces = FootPad::ALL.map(|pad| robot.sensors.force(multibody, pad));

    if settings.rules.has_foul_perceptor() {
        for foul in new_fouls.iter().filter(|foul| Some(foul.player) == robot.player) {
            if !percept.fouls.contains(&foul.kind) && !percept.fouls.is_full() {
                percept.fouls.push(foul.kind);
            }
        }
    }

    let noise =
        robot.sensors.camera.is_due(cycle).then(|| vision::Noise::new(settings, &mut robot.rng));
    let state = &*state;
    let sensors = &state.robots[index].sensors;
    if let Some(noise) = noise {
        vision::look(
            &sensors.camera,
            state,
            index,
            noise,
            settings,
            percept.vision.insert(Default::default()),
        );
    }
    percept.heard.extend(hearing::heard(&sensors.hearing, state));
    percept
}
