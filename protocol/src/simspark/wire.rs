//! The server's axes, joint names and rounding.

use nalgebra::{Matrix3, Vector3, matrix};
use rabona_kinematics::nao::limb_joints;
use rabona_kinematics::{Joint, Vec3};

use crate::numbers::nearest_integer;

/// A value as it reads after the server has printed it with two decimals.
#[inline]
pub fn rounded(value: f64) -> f64 {
    nearest_integer(value * 100.0) / 100.0
}

/// [`rounded`] for an angle or a rate, which travels in degrees.
#[inline]
pub fn rounded_angle(radians: f64) -> f64 {
    rounded(radians.to_degrees()).to_radians()
}

/// Maps coordinates in the server's body axes (x right, y forward) to ours.
pub const FROM_SERVER_AXES: Matrix3<f64> = matrix![0.0, 1.0, 0.0; -1.0, 0.0, 0.0; 0.0, 0.0, 1.0];

pub(crate) fn from_server_axes<Frame>([right, forward, up]: [f64; 3]) -> Vec3<Frame> {
    Vec3::new(forward, -right, up)
}

pub(crate) fn to_server_axes(vector: Vector3<f64>) -> [f64; 3] {
    [-vector.y, vector.x, vector.z]
}

const PERCEPTORS: [&str; Joint::NAO.len()] = [
    "hj1", "hj2", "laj1", "laj2", "laj3", "laj4", "raj1", "raj2", "raj3", "raj4", "llj1", "llj2",
    "llj3", "llj4", "llj5", "llj6", "llj7", "rlj1", "rlj2", "rlj3", "rlj4", "rlj5", "rlj6", "rlj7",
];

const EFFECTORS: [&str; Joint::NAO.len()] = [
    "he1", "he2", "lae1", "lae2", "lae3", "lae4", "rae1", "rae2", "rae3", "rae4", "lle1", "lle2",
    "lle3", "lle4", "lle5", "lle6", "lle7", "rle1", "rle2", "rle3", "rle4", "rle5", "rle6", "rle7",
];

/// The order in which monitors get the parts after the torso.
pub fn joints_in_scene_order() -> impl Iterator<Item = Joint> {
    use rabona_kinematics::BodySide::*;
    use rabona_kinematics::Limb::*;
    [Head, Arm(Right), Arm(Left), Leg(Right), Leg(Left)]
        .into_iter()
        .flat_map(|limb| limb_joints(limb).iter().copied())
}

/// The name under which the server reports a joint, such as `llj4`.
pub fn perceptor_name(joint: Joint) -> &'static str {
    PERCEPTORS[joint as usize]
}

pub(crate) fn effector_name(joint: Joint) -> &'static str {
    EFFECTORS[joint as usize]
}

/// The joint of a perceptor (`kind` is `j`) or an effector (`e`).
pub(crate) fn joint_named(name: &[u8], kind: u8) -> Option<Joint> {
    use rabona_kinematics::BodySide::*;
    use rabona_kinematics::Limb;
    let (limb, [found_kind, number]) = name.split_last_chunk()?;
    let limb = match limb {
        b"h" => Limb::Head,
        b"la" => Limb::Arm(Left),
        b"ra" => Limb::Arm(Right),
        b"ll" => Limb::Leg(Left),
        b"rl" => Limb::Leg(Right),
        _ => return None,
    };
    limb_joints(limb)
        .get(usize::from(number.wrapping_sub(b'1')))
        .copied()
        .filter(|_| *found_kind == kind)
}
