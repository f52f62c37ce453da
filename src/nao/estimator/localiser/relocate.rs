//! Finds the pose from one view alone, after a beam or a referee's move.
//!
//! The lines lie on the ground, which gives the tilt. Two landmarks give the rest; so does one,
//! with the four ways in which the longest line may run. Each guess is refined and then judged.

use std::f64::consts::FRAC_PI_2;

use arrayvec::ArrayVec;
use nalgebra::{Matrix3, UnitQuaternion, Vector2, Vector3};

use super::filter::{Filter, levelled};
use super::view::{GUESSING_SLACK, Map, TRACKING_SLACK, View};

/// The measurements needed to solve for six unknowns and to check the result.
const LEAST_ROWS: u32 = 9;
const WORST_MEAN_COST: f64 = 4.0;
/// A robot found this near to its estimate has not been moved, so it keeps its velocity. In metres.
const SAME_PLACE: f64 = 0.2;

pub fn relocate(view: &View, belief: &Filter, map: &Map) -> Option<Filter> {
    let (anchor, place) = view.landmarks.first()?;
    let tilts = ground_normal(view)
        .map(|up| levelled(belief.rotation, up))
        .into_iter()
        .chain([belief.rotation]);
    let mut found = tilts.into_iter().find_map(|tilt| {
        let mut fits = turns(view, tilt).into_iter().filter_map(|turn| {
            let turn = UnitQuaternion::from_axis_angle(&Vector3::z_axis(), turn);
            let rotation = turn * tilt;
            // A beam or a referee's move leaves the robot at rest.
            refine(
                Filter::near(place - rotation * anchor.point, rotation, Vector3::zeros()),
                view,
                map,
            )
        });
        fits.next().filter(|_| fits.next().is_none())
    })?;
    if found.position.metric_distance(&belief.position) < SAME_PLACE {
        found.velocity = belief.velocity;
    }
    Some(found)
}

/// In torso axes, if the seen lines span a plane.
fn ground_normal(view: &View) -> Option<Vector3<f64>> {
    let points = || view.lines.iter().flatten().map(|end| end.point);
    let centre = points().sum::<Vector3<f64>>() / points().count() as f64;
    let scatter: Matrix3<f64> =
        points().map(|point| (point - centre) * (point - centre).transpose()).sum();
    let axes = scatter.try_symmetric_eigen(1e-9, 50)?;
    let thinnest = axes.eigenvalues.imin();
    let width = axes.eigenvalues.sum() - axes.eigenvalues.max() - axes.eigenvalues.min();
    let normal = axes.eigenvectors.column(thinnest).into_owned();
    (width > 0.05).then(|| normal * normal.dot(&(view.camera - centre)).signum())
}

/// The candidate yaw angles that align a levelled view with the field.
fn turns(view: &View, tilt: UnitQuaternion<f64>) -> ArrayVec<f64, 4> {
    let angle = |vector: Vector2<f64>| vector.y.atan2(vector.x);
    let (anchor, anchor_place) = view.landmarks[0];
    let longer = |a: &Vector3<f64>, b: &Vector3<f64>| a.norm().total_cmp(&b.norm());
    let others = view.landmarks[1..]
        .iter()
        .map(|(seen, place)| (seen.point - anchor.point, place - anchor_place));
    if let Some((seen, known)) = others.max_by(|a, b| longer(&a.1, &b.1)) {
        return [angle(known.xy()) - angle((tilt * seen).xy())].into_iter().collect();
    }
    let longest = view.lines.iter().map(|[start, end]| end.point - start.point).max_by(longer);
    let turn = longest.map(|line| -angle((tilt * line).xy()));
    turn.into_iter()
        .flat_map(|turn| (0..4).map(move |quarters| turn + f64::from(quarters) * FRAC_PI_2))
        .collect()
}

fn refine(mut guess: Filter, view: &View, map: &Map) -> Option<Filter> {
    for slack in [GUESSING_SLACK, GUESSING_SLACK / 2.0, TRACKING_SLACK] {
        guess.reset_covariance();
        guess.correct(&view.measurements(&guess, map, slack));
    }
    let measurements = view.measurements(&guess, map, TRACKING_SLACK);
    let fits = measurements.rows >= LEAST_ROWS
        && measurements.explains_the_lines()
        && measurements.mean_cost() < WORST_MEAN_COST;
    fits.then_some(guess)
}
