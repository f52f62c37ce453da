//! What the scene graphs of both servers' monitor streams have in common.

use nalgebra::{Isometry3, Matrix3, Matrix4, Rotation3, UnitQuaternion, UnitVector3};

use crate::numbers::push_fixed;
use crate::sexp::Items;

/// Like the servers, a writer sends a transform again once an entry has changed by more than this.
pub const RESEND_THRESHOLD: f64 = 0.005;
/// Lengths and coordinates beyond this, in metres, are ignored as corrupt.
const LARGEST_LENGTH: f64 = 1e4;

pub fn length(mut value: Items<'_>) -> Option<f64> {
    value.value().filter(|&length| length > 0.0 && length < LARGEST_LENGTH)
}

pub fn children(node: Items<'_>) -> impl Iterator<Item = Items<'_>> {
    node.fields().filter_map(|(name, child)| (name == "nd").then_some(child))
}

pub fn loaded_file(node: Items<'_>) -> Option<&str> {
    node.field("load")?.atom()
}

/// A node has no transform if it has not moved. One that is corrupt sets `is_damaged`.
/// `axes` maps the server's body axes to ours.
pub fn node_pose(
    node: Items<'_>,
    axes: &Matrix3<f64>,
    is_damaged: &mut bool,
) -> Option<Isometry3<f64>> {
    let pose = pose(node.field("SLT")?, axes);
    *is_damaged |= pose.is_none();
    pose
}

fn pose(mut entries: Items<'_>, axes: &Matrix3<f64>) -> Option<Isometry3<f64>> {
    let matrix = Matrix4::from_column_slice(&entries.numbers::<16>()?);
    if matrix.amax() > LARGEST_LENGTH || entries.next().is_some() {
        return None;
    }
    let rotation: Matrix3<f64> = matrix.fixed_view::<3, 3>(0, 0) * axes.transpose();
    let rotation =
        UnitQuaternion::from_rotation_matrix(&Rotation3::from_matrix_unchecked(rotation));
    // A corrupt matrix is no rotation, and gives no unit quaternion.
    let rotation = UnitQuaternion::try_new(rotation.into_inner(), 0.1)?;
    Some(Isometry3::from_parts(matrix.column(3).xyz().into(), rotation))
}

/// The angle of a hinge that has made this turn, within ±π.
pub fn angle_about(axis: &UnitVector3<f64>, turn: &UnitQuaternion<f64>) -> f64 {
    let angle = 2.0 * (turn.imag().dot(axis) / turn.w).atan();
    if angle.is_nan() { 0.0 } else { angle }
}

/// Appends a node's transform, column by column.
pub fn push_transform<const DECIMALS: u32>(out: &mut Vec<u8>, matrix: &Matrix4<f64>) {
    out.extend(b"(SLT");
    for (column, last_entry) in matrix.column_iter().zip([b" 0", b" 0", b" 0", b" 1"]) {
        for &entry in column.iter().take(3) {
            out.push(b' ');
            push_fixed::<DECIMALS>(out, entry);
        }
        out.extend(last_entry);
    }
    out.push(b')');
}
