//! The server's names, and how it cuts its numbers.

use std::sync::LazyLock;

use rabona_kinematics::frames::Field;
use rabona_kinematics::{Joint, Joints, Link, Part, RobotType, Vec3};

use crate::numbers::push_fixed;

/// A point on the pitch that cameras report.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Landmark {
    /// Its name on the wire.
    pub name: &'static str,
    /// Where it is on the pitch for seven a side, in the server's frame.
    pub position: Vec3<Field>,
}

const fn landmark(name: &'static str, x: f64, y: f64, z: f64) -> Landmark {
    Landmark { name, position: Vec3::new(x, y, z) }
}

/// In the server's order. The last 16 stand twice as far from the long axis as the corners of the
/// areas that the referee uses.
pub const LANDMARKS: [Landmark; 30] = [
    landmark("l_luf", -27.5, 18.0, 0.0),
    landmark("l_llf", -27.5, -18.0, 0.0),
    landmark("l_ruf", 27.5, 18.0, 0.0),
    landmark("l_rlf", 27.5, -18.0, 0.0),
    landmark("t_cuf", 0.0, 18.0, 0.0),
    landmark("t_clf", 0.0, -18.0, 0.0),
    landmark("x_cuc", 0.0, 5.5, 0.0),
    landmark("x_clc", 0.0, -5.5, 0.0),
    landmark("p_lpm", -20.18, 0.0, 0.0),
    landmark("p_rpm", 20.18, 0.0, 0.0),
    landmark("g_lup", -27.5, 1.83, 1.83),
    landmark("g_llp", -27.5, -1.83, 1.83),
    landmark("g_rup", 27.5, 1.83, 1.83),
    landmark("g_rlp", 27.5, -1.83, 1.83),
    landmark("l_luga", -23.5, 7.3, 0.0),
    landmark("l_llga", -23.5, -7.3, 0.0),
    landmark("l_ruga", 23.5, 7.3, 0.0),
    landmark("l_rlga", 23.5, -7.3, 0.0),
    landmark("t_luga", -27.5, 7.3, 0.0),
    landmark("t_llga", -27.5, -7.3, 0.0),
    landmark("t_ruga", 27.5, 7.3, 0.0),
    landmark("t_rlga", 27.5, -7.3, 0.0),
    landmark("l_lupa", -18.5, 16.5, 0.0),
    landmark("l_llpa", -18.5, -16.5, 0.0),
    landmark("l_rupa", 18.5, 16.5, 0.0),
    landmark("l_rlpa", 18.5, -16.5, 0.0),
    landmark("t_lupa", -27.5, 16.5, 0.0),
    landmark("t_llpa", -27.5, -16.5, 0.0),
    landmark("t_rupa", 27.5, 16.5, 0.0),
    landmark("t_rlpa", 27.5, -16.5, 0.0),
];

/// By place in [`Joint::T1`]. A joint's perceptor has `q_` before its name, and `j` for the `e`.
pub(crate) const MOTORS: [&str; Joint::T1.len()] = [
    "he1", "he2", "lae1", "lae2", "lae3", "lae4", "rae1", "rae2", "rae3", "rae4", "te1", "lle1",
    "lle2", "lle3", "lle4", "lle5", "lle6", "rle1", "rle2", "rle3", "rle4", "rle5", "rle6",
];

/// The place in [`Joint::T1`] of a perceptor (`kind` is `j`) or a motor (`e`).
#[inline]
pub(crate) fn hinge_named(name: &[u8], kind: u8) -> Option<usize> {
    let (limb, &[found_kind, number]) = name.split_last_chunk()?;
    let mut hinges = match limb {
        b"h" => 0..2,
        b"la" => 2..6,
        b"ra" => 6..10,
        b"t" => 10..11,
        b"ll" => 11..17,
        b"rl" => 17..23,
        _ => return None,
    };
    hinges.nth(number.wrapping_sub(b'1').into()).filter(|_| found_kind == kind)
}

/// The links that hang on a part, in the order of the scene graph.
pub(crate) fn child_links(part: Part) -> &'static [(Joint, &'static Link)] {
    type Children = Vec<(Joint, &'static Link)>;
    static TREE: LazyLock<(Children, Joints<Children>)> = LazyLock::new(|| {
        let of = |part| RobotType::T1.model().links().filter(|(_, it)| it.parent == part).collect();
        (of(Part::Torso), Joints::from_fn(|joint| of(Part::After(joint))))
    });
    match part {
        Part::Torso => &TREE.0,
        Part::After(joint) => &TREE.1[joint],
    }
}

/// A value as it reads after the server has cut it to `DECIMALS` decimals, towards zero.
#[inline]
pub fn truncated<const DECIMALS: u32>(value: f64) -> f64 {
    let scale = f64::from(10_u32.pow(DECIMALS));
    // `f64::trunc` is a library call on baseline x86-64.
    ((value * scale) as i64 as f64 / scale).copysign(value)
}

/// [`truncated`] to two decimals for an angle or a rate, which travels in degrees.
#[inline]
pub fn truncated_angle(radians: f64) -> f64 {
    truncated::<2>(radians.to_degrees()).to_radians()
}

/// Appends each number after a space, and like the server without trailing zeros.
pub(crate) fn push_numbers<const DECIMALS: u32>(out: &mut Vec<u8>, numbers: &[f64]) {
    for &number in numbers {
        out.push(b' ');
        push_fixed::<DECIMALS>(out, number);
        while let [.., b'0'..=b'9', b'0'] = out[..] {
            out.pop();
        }
    }
}
