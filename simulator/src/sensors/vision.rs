//! The camera: what lies in its cone, in noisy polar coordinates.

use std::sync::LazyLock;

use nalgebra::{Matrix3, Vector3, vector};
use rabona_kinematics::frames::Field;
use rabona_kinematics::{Part, Vec2, Vec3};
use rabona_protocol::wire::{rounded, rounded_angle};
use rabona_protocol::{ExactView, Landmark, Pitch, Polar, SeenPlayer, Side, VisiblePart, Vision};
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rand_pcg::Pcg64Mcg;

use crate::field::PITCH;
use crate::settings::Settings;
use crate::state::SimulationState;
use crate::state::sensor_state::Camera;

/// The tangent of 60°, half the cone's width.
const SPREAD: f64 = 1.732_050_807_568_877_2;
const NEAREST: f64 = 0.1;
/// From the torso, in metres. A point so far outside the cone's side is twice that outside along y.
const FARTHEST_PART: f64 = 0.6;

static LINES: LazyLock<[[Vec2<Field>; 2]; Pitch::LINES]> = LazyLock::new(|| PITCH.lines());

/// The noise of one frame.
pub struct Noise(Option<Pcg64Mcg>);

impl Noise {
    pub fn new(settings: &Settings, rng: &mut Pcg64Mcg) -> Self {
        Self(settings.noise.then(|| Pcg64Mcg::from_rng(rng)))
    }

    fn report(&mut self, point: Vector3<f64>) -> Polar {
        let mut normal = || self.0.as_mut().map_or(0.0, |rng| rng.sample(StandardNormal));
        let exact = Polar::of(Vec3::from_raw(point));
        Polar {
            distance: rounded(exact.distance * (1.0 + Polar::DISTANCE_NOISE * normal())),
            azimuth: rounded_angle(exact.azimuth + Polar::AZIMUTH_NOISE * normal()),
            elevation: rounded_angle(exact.elevation + Polar::ELEVATION_NOISE * normal()),
        }
    }
}

pub fn look<'a>(
    camera: &Camera,
    state: &'a SimulationState,
    index: usize,
    mut noise: Noise,
    settings: &Settings,
    vision: &mut Vision<'a>,
) {
    let head = state.multibodies[index].pose(Part::HEAD);
    let (origin, axes): (_, Matrix3<f64>) =
        (head.translation.vector, head.rotation.to_rotation_matrix().into());
    let in_view = |point: Vector3<f64>| axes.tr_mul(&(point - origin)) + camera.offset;
    let mut see = |point: Vector3<f64>| {
        Some(in_view(point)).filter(is_visible).map(|point| noise.report(point))
    };

    vision.landmarks = Landmark::ALL.map(|landmark| see(PITCH.landmark(landmark).raw()));
    vision.ball = see(state.ball().position());
    let may_be_in_view = |&(other, _): &(usize, _)| {
        let torso = in_view(state.multibodies[other].position());
        torso.y.abs() <= SPREAD * torso.x + 2.0 * FARTHEST_PART
    };
    for (other, player) in state.players().filter(may_be_in_view) {
        let parts = VisiblePart::ALL
            .map(|part| see(state.multibodies[other].pose(part.part()).translation.vector));
        if let Some(team) =
            state.teams[player.side].as_ref().filter(|_| parts.iter().any(Option::is_some))
        {
            vision.players.push(SeenPlayer { team: team.as_str(), unum: player.unum, parts });
        }
    }
    for line in LINES.iter() {
        if let Some(ends) = visible_stretch(line.map(|end| in_view(end.with_z(0.0).raw()))) {
            vision.lines.push(ends.map(|end| noise.report(end)));
        }
    }
    if settings.exact_positions {
        let side = state.robots[index].player.map_or(Side::Left, |player| player.side);
        let exact = |point: Vector3<f64>| Some(side.view(Vec3::from_raw(point.map(rounded))));
        let heading = side.view_heading(axes.m21.atan2(axes.m11));
        vision.exact = ExactView {
            head: exact(origin),
            heading: Some(rounded_angle(heading)),
            ball: exact(state.ball().position()),
        };
    }
}

fn is_visible(point: &Vector3<f64>) -> bool {
    point.y.abs() <= SPREAD * point.x
        && point.z * point.z <= SPREAD * SPREAD * point.xy().norm_squared()
        && point.norm_squared() > NEAREST * NEAREST
}

/// A line with both ends in the cone is whole. Any other is clipped to a square pyramid.
fn visible_stretch([start, end]: [Vector3<f64>; 2]) -> Option<[Vector3<f64>; 2]> {
    if is_visible(&start) && is_visible(&end) {
        return Some([start, end]);
    }
    let room = |p: Vector3<f64>| {
        let half_width = SPREAD * p.x;
        vector![
            p.x - NEAREST,
            half_width - p.y,
            half_width + p.y,
            half_width - p.z,
            half_width + p.z
        ]
    };
    let (mut from, mut to) = (0.0_f64, 1.0_f64);
    for (&at_start, &at_end) in room(start).iter().zip(&room(end)) {
        match (at_start < 0.0, at_end < 0.0) {
            (true, true) => return None,
            (true, false) => from = from.max(at_start / (at_start - at_end)),
            (false, true) => to = to.min(at_start / (at_start - at_end)),
            (false, false) => {}
        }
    }
    (from < to).then(|| [start.lerp(&end, from), start.lerp(&end, to)])
}
