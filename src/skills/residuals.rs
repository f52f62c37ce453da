//! The linear map from a policy's outputs to offsets on the joints' angles.

use rabona_kinematics::{BodySide, Joint, Joints};

/// The outputs for one side of the body: each one's scale in radians, and the left joints that it
/// moves with their factors. An action has them for the swinging side, and then for the other.
pub type ResidualMap = [(f64, &'static [(Joint, f64)])];

/// The angles that an action adds to a base motion.
pub fn residuals(map: &ResidualMap, action: &[f32], swinging: BodySide) -> Joints<f64> {
    let mut angles = Joints::<f64>::default();
    for (side, outputs) in [swinging, swinging.opposite()].into_iter().zip(action.chunks(map.len()))
    {
        for (&(scale, joints), &output) in map.iter().zip(outputs).filter(|(_, it)| it.is_finite())
        {
            for &(joint, factor) in joints {
                let sign = if side == BodySide::Left { 1.0 } else { joint.mirror_sign() };
                angles[joint.on(side)] += sign * factor * (scale * f64::from(output));
            }
        }
    }
    angles
}
