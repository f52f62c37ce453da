//! The server's axes, joint names and rounding.

use nalgebra::{Matrix3, Vector3, matrix};
use rabona_kinematics::{Joint, Vec3};

/// Rounds to the nearest integer, ties to even, by adding a number too large to keep a fraction.
/// `f64::round_ties_even` is a library call on baseline x86-64.
#[inline]
pub(crate) fn nearest_integer(value: f64) -> f64 {
    const SHIFT: f64 = (1_u64 << 52) as f64;
    if value.abs() < SHIFT { (value.abs() + SHIFT - SHIFT).copysign(value) } else { value }
}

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

/// Appends a number with `DECIMALS` decimals. This is several times faster than `write!`.
pub fn push_fixed<const DECIMALS: u32>(out: &mut Vec<u8>, value: f64) {
    let scale = 10_u64.pow(DECIMALS);
    let units = nearest_integer(value.abs() * scale as f64) as u64;
    if value.is_sign_negative() {
        out.push(b'-');
    }
    out.extend(itoa::Buffer::new().format(units / scale).as_bytes());
    out.push(b'.');
    // The leading one keeps the fraction's leading zeros.
    out.extend(&itoa::Buffer::new().format(scale + units % scale).as_bytes()[1..]);
}

const PERCEPTORS: [&str; Joint::COUNT] = [
    "hj1", "hj2", "laj1", "laj2", "laj3", "laj4", "raj1", "raj2", "raj3", "raj4", "llj1", "llj2",
    "llj3", "llj4", "llj5", "llj6", "llj7", "rlj1", "rlj2", "rlj3", "rlj4", "rlj5", "rlj6", "rlj7",
];

const EFFECTORS: [&str; Joint::COUNT] = [
    "he1", "he2", "lae1", "lae2", "lae3", "lae4", "rae1", "rae2", "rae3", "rae4", "lle1", "lle2",
    "lle3", "lle4", "lle5", "lle6", "lle7", "rle1", "rle2", "rle3", "rle4", "rle5", "rle6", "rle7",
];

/// The order in which monitors get the parts after the torso.
pub fn joints_in_scene_order() -> impl Iterator<Item = Joint> {
    use rabona_kinematics::BodySide::*;
    use rabona_kinematics::Limb::*;
    [Head, Arm(Right), Arm(Left), Leg(Right), Leg(Left)]
        .into_iter()
        .flat_map(|limb| limb.joints().iter().copied())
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
    limb.joints()
        .get(usize::from(number.wrapping_sub(b'1')))
        .copied()
        .filter(|_| *found_kind == kind)
}
