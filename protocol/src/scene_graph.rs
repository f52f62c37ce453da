//! What the scene graphs of both servers' monitor streams have in common.

use std::fmt::Display;
use std::io::Write;

use nalgebra::{Isometry3, Matrix3, Matrix4, Rotation3, UnitQuaternion, UnitVector3};

use crate::numbers::push_fixed;
use crate::sexp::{Items, put};

/// Like the servers, a writer sends a transform again once an entry has changed by more than this.
const RESEND_THRESHOLD: f64 = 0.005;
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
    if matrix.iter().any(|entry| entry.abs() > LARGEST_LENGTH) || entries.next().is_some() {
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

/// What a writer remembers of its scene graph.
#[derive(Clone, Debug, Default)]
pub struct SentTransforms {
    /// Each moving node's as last sent, in the order of the scene graph.
    matrices: Vec<Matrix4<f64>>,
    /// Whether every movement is sent, however small.
    pub is_exact: bool,
}

/// Writes one frame's nodes. Both kinds of frame have the same nodes, but only a full one
/// describes them.
pub struct SceneGraph<'a> {
    sent: &'a mut SentTransforms,
    /// The index in `sent` of the next moving node.
    next: usize,
    pub is_full: bool,
    pub out: &'a mut Vec<u8>,
}

impl<'a> SceneGraph<'a> {
    pub fn new(sent: &'a mut SentTransforms, is_full: bool, out: &'a mut Vec<u8>) -> Self {
        if is_full {
            sent.matrices.clear();
        }
        Self { sent, next: 0, is_full, out }
    }

    /// A node that never changes.
    pub fn fixed(&mut self, description: impl Display, children: impl FnOnce(&mut Self)) {
        self.out.extend(b"(nd");
        if self.is_full {
            put!(self.out, " {description}");
        }
        children(self);
        self.out.push(b')');
    }

    /// A node whose transform is sent, after `prefix`, if it has moved.
    pub fn moving<const DECIMALS: u32>(
        &mut self,
        prefix: &str,
        matrix: Matrix4<f64>,
        children: impl FnOnce(&mut Self),
    ) {
        let SentTransforms { matrices, is_exact } = self.sent;
        let threshold = if *is_exact { 0.0 } else { RESEND_THRESHOLD };
        self.out.extend(b"(nd");
        if self.is_full {
            matrices.push(matrix);
        }
        if self.is_full || (matrices[self.next] - matrix).iter().any(|it| it.abs() > threshold) {
            matrices[self.next] = matrix;
            self.out.extend(prefix.as_bytes());
            push_transform::<DECIMALS>(self.out, &matrix);
        }
        self.next += 1;
        children(self);
        self.out.push(b')');
    }
}

/// Appends a node's transform, column by column.
fn push_transform<const DECIMALS: u32>(out: &mut Vec<u8>, matrix: &Matrix4<f64>) {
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
