//! How the referee measures a self-collision. The twin judges by it, and the agent keeps clear of it.

use std::sync::LazyLock;

use nalgebra::{Matrix3, Vector3};

use crate::joint::{Joint, Joints, Limb};
use crate::model::{Model, Part, Shape};
use crate::robot::RobotType;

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
pub fn overlap_along([first, second]: &[OrientedBox; 2], axis: &Vector3<f64>) -> f64 {
    let radius = |it: &OrientedBox| it.axes.tr_mul(axis).abs().dot(&it.half);
    radius(first) + radius(second) - (first.centre - second.centre).dot(axis).abs()
}

/// The least overlap on the 15 separating axes, unless it is below `floor`. Like the server, it does
/// not normalise them, so boxes with nearly parallel edges are always clear.
#[inline]
pub fn overlap_depth(pair: &[OrientedBox; 2], floor: f64) -> Option<f64> {
    let axis = |owner: usize, index: usize| pair[owner].axes.column(index).into_owned();
    // The y axes separate most pairs, as a robot's parts lie side by side.
    let faces = [1, 2, 0].into_iter().flat_map(|i| [axis(0, i), axis(1, i)]);
    let edges = (0..9).map(|n| axis(0, (1 + n / 3) % 3).cross(&axis(1, (1 + n) % 3)));
    faces.chain(edges).try_fold(f64::INFINITY, |least, axis| {
        Some(least.min(overlap_along(pair, &axis))).filter(|&least| least >= floor)
    })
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
            .flat_map(|outer| (0..outer).map(move |inner| [inner, outer]))
            .filter(|&[inner, outer]| is_tested(parts[inner].0, parts[outer].0))
            .map(|pair| (pair, pair.map(|index| parts[index].1.norm()).iter().sum()))
            .collect();
        Self { parts, pairs }
    }
}

/// The deepest [`overlap_depth`] in a robot with these joint angles, or `floor` if that is more.
pub fn deepest_overlap(robot_type: RobotType, angles: &Joints<f64>, floor: f64) -> f64 {
    static BOXES: LazyLock<[Boxes; 5]> =
        LazyLock::new(|| RobotType::NAO.map(|each| Boxes::new(each.model())));
    let Boxes { parts, pairs } = &BOXES[robot_type.index()];
    let skeleton = robot_type.model().skeleton(angles);
    let mut boxes = [OrientedBox::default(); MAX_BOXES];
    for (placed, &(part, half)) in boxes.iter_mut().zip(parts) {
        let pose = skeleton.pose(part);
        let axes = pose.rotation().to_rotation_matrix().into_inner();
        *placed = OrientedBox { centre: pose.origin().raw(), axes, half };
    }
    pairs.iter().fold(floor, |deepest, &([first, second], reach)| {
        let (first, second) = (&boxes[first], &boxes[second]);
        let is_near = (first.centre - second.centre).norm_squared() < (reach - floor).powi(2);
        if is_near { overlap_depth(&[*first, *second], deepest) } else { None }.unwrap_or(deepest)
    })
}
