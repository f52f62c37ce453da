//! What a robot measures and sees, cut to the wire's decimals. There is no noise.

use nalgebra::{Matrix3, Quaternion, Vector3};
use rabona_kinematics::t1::{CAMERA, FOOT_MARKERS, HEAD_MARKER};
use rabona_kinematics::trig::atan2;
use rabona_kinematics::{Joint, Vec3};
use rabona_protocol::mujoco::wire::{truncated, truncated_angle};
use rabona_protocol::mujoco::{GameState, LANDMARKS, Percept, SeenPlayer, Vision};
use rabona_protocol::{CYCLE, Polar, Side, TeamName};

use super::state::State;

const CYCLES_PER_CAMERA_FRAME: u64 = 2;
/// The camera takes in this angle to each side, upwards and downwards.
const HALF_FIELD_OF_VIEW: f64 = 60_f64.to_radians();

/// The points by which each robot is seen. All cameras of a cycle share them.
#[derive(Clone, Debug, Default)]
pub struct Markers(Vec<[Vector3<f64>; 3]>);

impl Markers {
    /// To be called whenever a robot has moved, come or gone.
    pub fn invalidate(&mut self) {
        self.0.clear();
    }

    fn of(&mut self, state: &State) -> &[[Vector3<f64>; 3]] {
        let sites = [HEAD_MARKER, FOOT_MARKERS[0], FOOT_MARKERS[1]];
        let missing = self.0.len()..state.members.len();
        self.0.extend(missing.map(|index| sites.map(|site| state.site(index, site))));
        &self.0
    }
}

/// Fills in all of a percept but what is heard.
pub fn perceive<'a>(
    state: &'a State,
    markers: &mut Markers,
    index: usize,
    percept: &mut Percept<'a>,
) {
    // Unlike the server's sum of steps, this never reads 0.01 too low.
    percept.now = Some(truncated::<2>((state.cycles as f64 + 0.25) * CYCLE));
    let game = percept.game.insert(GameState::default());
    (game.clock, game.mode) =
        (Some(truncated::<3>(state.game.clock + 5e-4)), Some(state.game.mode));
    game.score = Some(state.game.score);
    game.teams = state.teams.each_ref().map(|team| team.as_ref().map(TeamName::as_str));

    let sensed = state.physics.robots[index].sensed();
    let torso = sensed.torso;
    percept.orientation =
        Some(Quaternion::from_vector(torso.orientation.coords.map(truncated::<3>)));
    percept.position = Some(Vec3::from_raw(torso.position.map(truncated::<3>)));
    percept.gyro = Some(Vec3::from_raw(torso.angular_velocity.map(truncated_angle)));
    percept.accelerometer = Some(Vec3::from_raw(sensed.specific_force.map(truncated::<2>)));
    for (hinge, joint) in Joint::T1.into_iter().enumerate() {
        percept.angles[joint] = Some(truncated_angle(sensed.angles[hinge]));
        percept.speeds[joint] = Some(truncated_angle(sensed.speeds[hinge]));
    }
    if state.cycles.is_multiple_of(CYCLES_PER_CAMERA_FRAME) {
        look(state, markers.of(state), index, percept.vision.insert(Vision::default()));
    }
}

fn look<'a>(
    state: &'a State,
    markers: &[[Vector3<f64>; 3]],
    index: usize,
    vision: &mut Vision<'a>,
) {
    let head = state.physics.robots[index].link_pose(CAMERA.link);
    let camera = Camera {
        position: head.translation.vector + head.rotation * CAMERA.position,
        axes: head.rotation.to_rotation_matrix().into_inner(),
    };
    for (sighting, landmark) in vision.landmarks.iter_mut().zip(&LANDMARKS) {
        *sighting = camera.sight(landmark.position.raw());
    }
    vision.ball = camera.sight(state.ball().raw());
    for side in Side::BOTH {
        let Some(team) = &state.teams[side] else { continue };
        for (other, player) in state.team(side) {
            let parts = markers[other].map(|marker| camera.sight(marker));
            if parts.iter().any(Option::is_some) {
                vision.players.push(SeenPlayer { team: team.as_str(), unum: player.unum, parts });
            }
        }
    }
}

struct Camera {
    position: Vector3<f64>,
    axes: Matrix3<f64>,
}

impl Camera {
    #[inline]
    fn sight(&self, point: Vector3<f64>) -> Option<Polar> {
        let local = self.axes.tr_mul(&(point - self.position));
        // This rules out most points without an arctangent: tan 60° is less than 1.75.
        if 1.75 * local.x <= local.y.abs() {
            return None;
        }
        let azimuth = truncated_angle(atan2(local.y, local.x));
        let elevation = truncated_angle(atan2(local.z, local.xy().norm()));
        (azimuth.abs().max(elevation.abs()) <= HALF_FIELD_OF_VIEW).then(|| Polar {
            distance: truncated::<2>(local.norm()),
            azimuth,
            elevation,
        })
    }
}
