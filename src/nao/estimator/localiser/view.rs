//! One camera frame as measurements of the pose.

use arrayvec::ArrayVec;
use nalgebra::{Matrix3, Vector2, Vector3};
use rabona_kinematics::Transform;
use rabona_kinematics::frames::{Head, Torso};
use rabona_protocol::simspark::{Landmark, Vision};
use rabona_protocol::{Pitch, Polar, Side};

use super::filter::{Filter, Measurements};

/// A seen line matches one of the map if both its ends are within this distance of it, in metres.
/// The gate widens with the ends' distance from the camera.
pub const TRACKING_SLACK: f64 = 0.1;
/// The same while the pose is only a guess.
pub const GUESSING_SLACK: f64 = 0.5;
/// Covers the distance's rounding, and the part of the last step that is not known yet, in metres.
const LEAST_NOISE: f64 = 0.005;
/// A shorter piece of a line does not show its direction, in metres.
const SHORTEST_PIECE: f64 = 0.1;

#[derive(Clone, Copy, Debug)]
struct Line {
    middle: Vector2<f64>,
    direction: Vector2<f64>,
    half_length: f64,
}

impl Line {
    /// To the left of the line.
    fn offset(&self, point: Vector2<f64>) -> f64 {
        self.direction.perp(&(point - self.middle))
    }

    fn distance(&self, point: Vector2<f64>) -> f64 {
        let beyond_end = self.direction.dot(&(point - self.middle)).abs() - self.half_length;
        self.offset(point).abs().max(beyond_end)
    }
}

/// The pitch's markings. They look the same in both teams' frames.
#[derive(Clone, Debug)]
pub struct Map {
    pitch: Pitch,
    lines: [Line; Pitch::LINES],
}

impl Map {
    pub fn new(pitch: Pitch) -> Self {
        let lines = pitch.lines().map(|[start, end]| Line {
            middle: ((start + end) / 2.0).raw(),
            direction: (end - start).with_length(1.0).raw(),
            half_length: start.distance(end) / 2.0,
        });
        Self { pitch, lines }
    }

    /// The line that fits both ends of a seen piece best, if each is within its gate of it.
    fn best_match(&self, ends: [Vector2<f64>; 2], gates: [f64; 2]) -> Option<&Line> {
        let (mut best, mut least_misfit) = (None, 1.0);
        // The offset of one end rules out nearly all lines, and is cheap.
        for line in self.lines.iter().filter(|line| line.offset(ends[0]).abs() < gates[0]) {
            let misfit = (line.distance(ends[0]) / gates[0]).max(line.distance(ends[1]) / gates[1]);
            if misfit < least_misfit {
                (best, least_misfit) = (Some(line), misfit);
            }
        }
        best
    }
}

/// A seen point, in torso axes.
#[derive(Clone, Copy, Debug)]
pub struct Sighting {
    pub point: Vector3<f64>,
    distance: f64,
}

impl Sighting {
    fn new(seen: Polar, mount: &Transform<Head, Torso>) -> Self {
        Self { point: mount.point(seen.point()).raw(), distance: seen.distance }
    }

    /// Along `direction`, for a line of sight `ray`. Both are unit vectors.
    fn variance(&self, ray: &Vector3<f64>, direction: &Vector3<f64>) -> f64 {
        let along = ray.dot(direction).powi(2);
        let relative =
            along * Polar::DISTANCE_NOISE.powi(2) + (1.0 - along) * Polar::AZIMUTH_NOISE.powi(2);
        relative * self.distance.powi(2) + LEAST_NOISE.powi(2)
    }
}

/// The seen pieces of lines that show their direction.
pub fn lines(
    vision: &Vision<'_>,
    mount: &Transform<Head, Torso>,
) -> impl Iterator<Item = [Sighting; 2]> {
    let pieces = vision.lines.iter().map(|ends| ends.map(|end| Sighting::new(end, mount)));
    pieces.filter(|[start, end]| (end.point - start.point).norm_squared() > SHORTEST_PIECE.powi(2))
}

#[derive(Debug)]
pub struct View {
    /// Each with its place on the field.
    pub landmarks: ArrayVec<(Sighting, Vector3<f64>), { Landmark::ALL.len() }>,
    pub lines: ArrayVec<[Sighting; 2], { Pitch::LINES }>,
    pub camera: Vector3<f64>,
}

impl View {
    /// It has no lines yet.
    #[inline]
    pub fn of_landmarks(
        vision: &Vision<'_>,
        mount: &Transform<Head, Torso>,
        map: &Map,
        side: Side,
    ) -> Self {
        let seen = Landmark::ALL.into_iter().zip(vision.landmarks);
        let landmarks = seen.filter_map(|(landmark, seen)| {
            Some((Sighting::new(seen?, mount), side.view(map.pitch.landmark(landmark)).raw()))
        });
        Self {
            landmarks: landmarks.collect(),
            lines: ArrayVec::new(),
            camera: mount.origin().raw(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.landmarks.is_empty() && self.lines.is_empty()
    }

    /// Compares the view with the map, as seen from the filter's pose.
    pub fn measurements(&self, filter: &Filter, map: &Map, slack: f64) -> Measurements {
        let axes: Matrix3<f64> = filter.rotation.to_rotation_matrix().into();
        let mut measurements = Measurements::default();
        let camera = axes * self.camera;
        let ray =
            |seen: &Sighting, arm: Vector3<f64>| (arm - camera) * seen.distance.max(0.01).recip();
        for (seen, place) in &self.landmarks {
            let arm = axes * seen.point;
            let ray = ray(seen, arm);
            // The noise is independent along and across the line of sight.
            let across = ray.cross(&Vector3::z()).try_normalize(1e-6).unwrap_or(Vector3::x());
            for direction in [ray, across, ray.cross(&across)] {
                let residual = direction.dot(&(place - filter.position - arm));
                measurements.add(arm, direction, residual, seen.variance(&ray, &direction));
            }
        }
        for ends in &self.lines {
            let arms = ends.map(|end| axes * end.point);
            let points = arms.map(|arm| filter.position + arm);
            let gates = ends.map(|end| slack * (1.0 + 0.1 * end.distance));
            let Some(line) = map.best_match(points.map(|point| point.xy()), gates) else {
                measurements.unmatched_lines += 1;
                continue;
            };
            measurements.matched_lines += 1;
            let (left, up) = (Vector3::new(-line.direction.y, line.direction.x, 0.0), Vector3::z());
            for ((end, arm), point) in ends.iter().zip(arms).zip(points) {
                let ray = ray(end, arm);
                measurements.add(arm, left, -line.offset(point.xy()), end.variance(&ray, &left));
                measurements.add_height(arm, -point.z, end.variance(&ray, &up));
            }
        }
        measurements
    }
}
