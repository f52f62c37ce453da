//! The camera: which points and lines lie in its field of view.

use std::sync::LazyLock;

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8, mask32x8};
use nalgebra::{Matrix3, Vector3};
use rabona_kinematics::{Part, Vec3};
use rabona_protocol::simspark::wire::{rounded, rounded_angle};
use rabona_protocol::simspark::{ExactView, Landmark, SeenPlayer, VisiblePart, Vision};
use rabona_protocol::{Pitch, PlayerId, Side};
use rand_pcg::Pcg64Mcg;

use super::polar::{BATCH, Points, Readings};
use crate::simspark::field::PITCH;
use crate::simspark::state::SimulationState;

/// The tangent of 60°, half the field of view.
const HALF_VIEW_TANGENT: f32 = 1.732_050_8;
/// Nearer points are not seen, in metres.
const NEAREST: f32 = 0.1;
/// No visible part is farther from its torso, in metres.
const FARTHEST_PART: f64 = 0.6;

const MOST_PLAYERS: usize = 22;
/// The ball, and then each player's visible parts.
const MOVING_BATCHES: usize = (1 + MOST_PLAYERS * VisiblePart::ALL.len()).div_ceil(BATCH);
const LINE_BATCHES: usize = Pitch::LINES.div_ceil(BATCH);

/// Up to eight points on the field.
#[derive(Clone, Copy, Default)]
struct Batch {
    x: [f32; BATCH],
    y: [f32; BATCH],
    z: [f32; BATCH],
}

/// Appends the point with this index to batches that hold all before it.
#[inline(always)]
fn append<const N: usize>(batches: &mut ArrayVec<Batch, N>, index: usize, point: Vector3<f64>) {
    if index.is_multiple_of(BATCH) {
        batches.push(Batch::default());
    }
    let (batch, lane) = (&mut batches[index / BATCH], index % BATCH);
    (batch.x[lane], batch.y[lane], batch.z[lane]) =
        (point.x as f32, point.y as f32, point.z as f32);
}

/// What the camera can see that never moves.
#[derive(Default)]
struct Markings {
    landmarks: ArrayVec<Batch, { Landmark::ALL.len().div_ceil(BATCH) }>,
    line_starts: ArrayVec<Batch, LINE_BATCHES>,
    line_ends: ArrayVec<Batch, LINE_BATCHES>,
}

static MARKINGS: LazyLock<Markings> = LazyLock::new(|| {
    let mut markings = Markings::default();
    for (index, landmark) in Landmark::ALL.into_iter().enumerate() {
        append(&mut markings.landmarks, index, PITCH.landmark(landmark).raw());
    }
    for (index, [start, end]) in PITCH.lines().into_iter().enumerate() {
        append(&mut markings.line_starts, index, start.with_z(0.0).raw());
        append(&mut markings.line_ends, index, end.with_z(0.0).raw());
    }
    markings
});

/// The map from the field's frame to a camera's, with its calibration error.
struct View {
    origin: Vector3<f64>,
    /// The head's axes, as columns.
    axes: Matrix3<f64>,
}

impl View {
    fn new(state: &SimulationState, index: usize) -> Self {
        let (multibody, camera) = (&state.multibodies[index], &state.robots[index].sensors.camera);
        let axes = multibody.axes(Part::HEAD);
        Self { origin: multibody.centre(Part::HEAD) - axes * camera.offset, axes }
    }

    /// Whether a robot with its torso here may have a part in view. A point that is `d` outside a
    /// side of the view is `2 d` outside along y.
    fn may_see_robot(&self, torso: Vector3<f64>) -> bool {
        let torso = self.axes.tr_mul(&(torso - self.origin));
        torso.y.abs() <= f64::from(HALF_VIEW_TANGENT) * torso.x + 2.0 * FARTHEST_PART
    }

    #[inline(always)]
    fn transform<S: Simd>(&self, simd: S, batch: &Batch) -> Points<S> {
        let (origin, axes) = (self.origin.cast::<f32>(), self.axes.cast::<f32>());
        let x = f32x8::load_array(simd, batch.x) - origin.x;
        let y = f32x8::load_array(simd, batch.y) - origin.y;
        let z = f32x8::load_array(simd, batch.z) - origin.z;
        Points {
            x: x * axes.m11 + y * axes.m21 + z * axes.m31,
            y: x * axes.m12 + y * axes.m22 + z * axes.m32,
            z: x * axes.m13 + y * axes.m23 + z * axes.m33,
        }
    }
}

/// Fills in what a robot sees. Without a generator there is no noise.
pub fn look<'a>(
    level: Level,
    state: &'a SimulationState,
    index: usize,
    mut noise: Option<Pcg64Mcg>,
    vision: &mut Vision<'a>,
) {
    let view = View::new(state, index);
    let mut batches = ArrayVec::<_, MOVING_BATCHES>::new();
    append(&mut batches, 0, state.ball().position());
    let mut candidates = ArrayVec::<PlayerId, MOST_PLAYERS>::new();
    let first_point = |candidate: usize| 1 + candidate * VisiblePart::ALL.len();
    for (other, player) in state.players() {
        let multibody = &state.multibodies[other];
        if view.may_see_robot(multibody.position()) {
            for (point, part) in (first_point(candidates.len())..).zip(VisiblePart::ALL) {
                append(&mut batches, point, multibody.centre(part.part()));
            }
            candidates.push(player);
        }
    }

    let mut sightings = ArrayVec::<(u64, Readings), { MOVING_BATCHES + 1 }>::new();
    dispatch!(level, simd => {
        for batch in MARKINGS.landmarks.iter().chain(&batches) {
            let points = view.transform(simd, batch);
            sightings.push((is_visible(points).to_bitmask(), Readings::of(points, noise.as_mut())));
        }
        see_lines(simd, &view, &mut noise, vision);
    });

    let reading = |point: usize| {
        let (visible, readings) = &sightings[point / BATCH];
        (visible >> (point % BATCH) & 1 == 1).then(|| readings.get(point % BATCH))
    };
    let ball = MARKINGS.landmarks.len() * BATCH;
    vision.landmarks = std::array::from_fn(reading);
    vision.ball = reading(ball);
    for (candidate, player) in candidates.into_iter().enumerate() {
        let parts = std::array::from_fn(|part| reading(ball + first_point(candidate) + part));
        let team = state.teams[player.side].as_ref();
        if let Some(team) = team.filter(|_| parts.iter().any(Option::is_some)) {
            vision.players.push(SeenPlayer { team: team.as_str(), unum: player.unum, parts });
        }
    }
}

/// The ground truth that a server set up for practice adds.
pub fn exact_view(state: &SimulationState, index: usize) -> ExactView {
    let multibody = &state.multibodies[index];
    let side = state.robots[index].player.map_or(Side::Left, |player| player.side);
    let exact = |point: Vector3<f64>| Some(side.view(Vec3::from_raw(point.map(rounded))));
    let axes = multibody.axes(Part::HEAD);
    ExactView {
        head: exact(multibody.centre(Part::HEAD)),
        heading: Some(rounded_angle(side.view_heading(axes.m21.atan2(axes.m11)))),
        ball: exact(state.ball().position()),
    }
}

#[inline(always)]
fn is_visible<S: Simd>(Points { x, y, z }: Points<S>) -> mask32x8<S> {
    let level_squared = x * x + y * y;
    y.abs().simd_le(x * HALF_VIEW_TANGENT)
        & (z * z).simd_le(level_squared * (HALF_VIEW_TANGENT * HALF_VIEW_TANGENT))
        & (level_squared + z * z).simd_gt(NEAREST * NEAREST)
}

#[inline(always)]
fn see_lines<S: Simd>(simd: S, view: &View, noise: &mut Option<Pcg64Mcg>, vision: &mut Vision<'_>) {
    let batches = MARKINGS.line_starts.iter().zip(&MARKINGS.line_ends);
    for (index, (starts, ends)) in batches.enumerate() {
        let (visible, starts, ends) =
            clip(view.transform(simd, starts), view.transform(simd, ends));
        let line_count = (Pitch::LINES - index * BATCH).min(BATCH);
        let mut visible = visible.to_bitmask() & ((1 << line_count) - 1);
        if visible == 0 {
            continue;
        }
        let (starts, ends) =
            (Readings::of(starts, noise.as_mut()), Readings::of(ends, noise.as_mut()));
        while visible != 0 {
            let lane = visible.trailing_zeros() as usize % BATCH;
            vision.lines.push([starts.get(lane), ends.get(lane)]);
            visible &= visible - 1;
        }
    }
}

/// Which lines are in view, and the ends of their visible stretches. As on the server, a line with
/// both ends in view is whole, and any other is clipped to a square pyramid (Liang-Barsky).
#[inline(always)]
fn clip<S: Simd>(start: Points<S>, end: Points<S>) -> (mask32x8<S>, Points<S>, Points<S>) {
    let (zero, one) = (f32x8::splat(start.x.simd, 0.0), f32x8::splat(start.x.simd, 1.0));
    let (mut from, mut to) = (zero, one);
    let (at_start, at_end) = (margins(start), margins(end));
    for plane in 0..at_start.len() {
        let (at_start, at_end) = (at_start[plane], at_end[plane]);
        let (start_is_out, end_is_out) = (at_start.simd_lt(0.0), at_end.simd_lt(0.0));
        let crossing = at_start / (at_start - at_end);
        from = from.max(start_is_out.select(end_is_out.select(one, crossing), zero));
        to = to.min(end_is_out.select(start_is_out.select(zero, crossing), one));
    }
    let is_whole = is_visible(start) & is_visible(end);
    let (from, to) = (is_whole.select(zero, from), is_whole.select(one, to));
    (from.simd_lt(to), lerp(start, end, from), lerp(start, end, to))
}

/// For each plane of the pyramid, a measure that is positive inside and linear in the point.
#[inline(always)]
fn margins<S: Simd>(Points { x, y, z }: Points<S>) -> [f32x8<S>; 5] {
    let half_width = x * HALF_VIEW_TANGENT;
    [x - NEAREST, half_width - y, half_width + y, half_width - z, half_width + z]
}

#[inline(always)]
fn lerp<S: Simd>(start: Points<S>, end: Points<S>, fraction: f32x8<S>) -> Points<S> {
    Points {
        x: start.x + (end.x - start.x) * fraction,
        y: start.y + (end.y - start.y) * fraction,
        z: start.z + (end.z - start.z) * fraction,
    }
}
