//! How the referee measures a self-collision. The twin judges by it, and the agent keeps clear of it.

use std::sync::LazyLock;

use nalgebra::{Matrix3, Vector3};

use crate::joint::{Joint, Joints, Limb};
use crate::model::{Model, Part, Shape};
use crate::robot::RobotType;
use crate::skeleton::Skeleton;

/// Two boxes of one robot that overlap this deeply are a foul, in metres.
pub const FOUL_DEPTH: f64 = 0.04;
/// The torso, two in each arm, and four in a leg with a toe.
const MAX_BOXES: usize = 13;

/// A box in any frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct OrientedBox {
    /// In metres.
    pub centre: Vector3<f64>,
    /// Its x, y and z axes, as columns.
    pub axes: Matrix3<f64>,
    /// Its half extents along them.
    pub half: Vector3<f64>,
}

/// By how much two boxes' projections on `axis` overlap, times its length.
#[inline]
pub fn overlap_along([first, second]: [&OrientedBox; 2], axis: &Vector3<f64>) -> f64 {
    let radius = |it: &OrientedBox| it.axes.tr_mul(axis).abs().dot(&it.half);
    radius(first) + radius(second) - (first.centre - second.centre).dot(axis).abs()
}

/// The least overlap on the 15 separating axes, unless it is below `floor`. Like the server, it does
/// not normalise them, so boxes with nearly parallel edges are always clear.
#[inline]
pub fn overlap_depth(pair: [&OrientedBox; 2], floor: f64) -> Option<f64> {
    // The y axes separate most pairs, as a robot's parts lie side by side.
    const ORDER: [usize; 3] = [1, 2, 0];
    let axis = |owner: usize, index: usize| pair[owner].axes.column(index).into_owned();
    let mut least = f64::INFINITY;
    let mut separates = |axis| {
        least = least.min(overlap_along(pair, &axis));
        least < floor
    };
    let is_clear = ORDER.iter().any(|&i| separates(axis(0, i)) || separates(axis(1, i)))
        || ORDER.iter().any(|&i| ORDER.iter().any(|&j| separates(axis(0, i).cross(&axis(1, j)))));
    (!is_clear).then_some(least)
}

/// Whether the referee tests two boxes, of which `inner` comes first in [`Model::parts`]. It tests
/// all but torso and thigh, and boxes that follow each other in one leg.
pub fn is_tested(inner: Part, outer: Part) -> bool {
    let Part::After(joint) = outer else { return true };
    let Limb::Leg(side) = joint.limb() else { return true };
    let left = [Joint::LeftHipPitch, Joint::LeftKnee, Joint::LeftAnkleRoll, Joint::LeftToe];
    let before =
        left.into_iter().map(|joint| joint.on(side)).take_while(|&before| before != joint).last();
    inner != before.map_or(Part::Torso, Part::After)
}

/// A robot type's boxes, and the pairs of them that the referee tests.
struct Boxes {
    parts: Vec<(Part, Vector3<f64>)>,
    /// Their indices, and the sum of their bounding radii.
    pairs: Vec<([usize; 2], f64)>,
}

impl Boxes {
    fn new(model: &Model) -> Self {
        let parts = model.parts().filter_map(|(part, solid)| match solid.shape {
            Shape::Cuboid(half) => Some((part, half)),
            _ => None,
        });
        let parts: Vec<_> = parts.collect();
        let pairs = (0..parts.len())
            .flat_map(|inner| (inner + 1..parts.len()).map(move |outer| [inner, outer]))
            .filter(|&[inner, outer]| is_tested(parts[inner].0, parts[outer].0))
            .map(|pair| (pair, pair.map(|index| parts[index].1.norm()).iter().sum()))
            .collect();
        Self { parts, pairs }
    }
}

/// Reports each pair of parts whose [`overlap_depth`] is at least `floor`, which is not negative.
/// `place` gives a part's centre and axes, in any frame.
#[inline]
pub fn for_each_overlap(
    robot_type: RobotType,
    floor: f64,
    place: impl Fn(Part) -> (Vector3<f64>, Matrix3<f64>),
    mut report: impl FnMut([Part; 2], f64),
) {
    static BOXES: LazyLock<[Boxes; 5]> =
        LazyLock::new(|| RobotType::NAO.map(|each| Boxes::new(each.model())));
    let Boxes { parts, pairs } = &BOXES[robot_type.index()];
    let mut boxes = [OrientedBox::default(); MAX_BOXES];
    for (placed, &(part, half)) in boxes.iter_mut().zip(parts) {
        let (centre, axes) = place(part);
        *placed = OrientedBox { centre, axes, half };
    }
    for &([inner, outer], reach) in pairs {
        // The bounding spheres must overlap by `floor`, and so must their projections on the cross
        // product of the y axes, which is short for most pairs.
        let (first, second) = (&boxes[inner], &boxes[outer]);
        let is_near = (first.centre - second.centre).norm_squared() < (reach - floor).powi(2);
        let cosine = first.axes.column(1).dot(&second.axes.column(1));
        let is_skew = (1.0 - cosine * cosine) * reach * reach >= floor * floor;
        if is_near
            && is_skew
            && let Some(depth) = overlap_depth([first, second], floor)
        {
            report([parts[inner].0, parts[outer].0], depth);
        }
    }
}

#[inline]
fn place(skeleton: &Skeleton<'_>, part: Part) -> (Vector3<f64>, Matrix3<f64>) {
    let pose = skeleton.pose(part);
    (pose.origin().raw(), pose.rotation().to_rotation_matrix().into_inner())
}

/// The deepest [`overlap_depth`] in a robot with these joint angles, or `floor` if that is more.
pub fn deepest_overlap(robot_type: RobotType, angles: &Joints<f64>, floor: f64) -> f64 {
    let (skeleton, mut deepest) = (robot_type.model().skeleton(angles), floor);
    for_each_overlap(
        robot_type,
        floor,
        |part| place(&skeleton, part),
        |_, it| deepest = deepest.max(it),
    );
    deepest
}

/// The pairs of parts that would be a self-collision foul in a robot with these joint angles.
pub fn self_collisions(robot_type: RobotType, angles: &Joints<f64>) -> Vec<[Part; 2]> {
    let (skeleton, mut pairs) = (robot_type.model().skeleton(angles), Vec::new());
    for_each_overlap(robot_type, FOUL_DEPTH, |part| place(&skeleton, part), |it, _| pairs.push(it));
    pairs
}
