//! Keeps a robot's limbs out of each other. For a self-collision the referee freezes them, which
//! usually fells a running robot.

use rabona_kinematics::nao::self_collision::deepest_overlap;
use rabona_kinematics::{Joints, RobotType};
use rabona_protocol::CYCLE;

use super::control::JointController;
use super::stepper::POLICY_JOINTS;

/// The step of the finite differences, in radians.
const PROBE: f64 = 0.002;
/// A correction aims this far below the limit, as the overlap is not linear. In metres.
const MARGIN: f64 = 0.001;
/// Motors at their top speed cut a correction short, and the next one makes up for that.
const MAX_CORRECTIONS: usize = 4;

/// Changes the targets by as little as keeps the overlap after this cycle within `limit` metres.
pub fn avoid_self_collision(
    robot_type: RobotType,
    angles: &Joints<f64>,
    targets: &mut Joints<f64>,
    limit: f64,
) {
    let floor = limit - MARGIN;
    for _ in 0..MAX_CORRECTIONS {
        let reached = reached_angles(robot_type, angles, targets);
        let depth = deepest_overlap(robot_type, &reached, floor);
        if depth <= limit {
            return;
        }
        let mut gradient = Joints::<f64>::default();
        for joint in POLICY_JOINTS {
            let mut probed = reached;
            probed[joint] += PROBE;
            gradient[joint] = (deepest_overlap(robot_type, &probed, floor) - depth) / PROBE;
        }
        let squared_norm: f64 =
            POLICY_JOINTS.into_iter().map(|joint| gradient[joint].powi(2)).sum();
        // Only joints that matter are changed, so the norm is not zero where it is used.
        for joint in POLICY_JOINTS.into_iter().filter(|&joint| gradient[joint] != 0.0) {
            targets[joint] = reached[joint] - (depth - floor) * gradient[joint] / squared_norm;
        }
    }
}

/// Where the motors will have taken the joints after one cycle.
fn reached_angles(
    robot_type: RobotType,
    angles: &Joints<f64>,
    targets: &Joints<f64>,
) -> Joints<f64> {
    let mut reached = *angles;
    for (joint, link) in robot_type.model().links() {
        reached[joint] += CYCLE * JointController::speed(link, angles[joint], targets[joint]);
    }
    reached
}

#[cfg(test)]
mod tests {
    use rabona_kinematics::Joint;
    use rabona_kinematics::nao::self_collision::FOUL_DEPTH;
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg64Mcg;

    use super::*;

    /// The share of cycles with a foul while the legs go to one random pose after another.
    fn share_of_fouls(limit: f64) -> f64 {
        let (mut rng, mut fouls, mut cycles) = (Pcg64Mcg::seed_from_u64(1), 0, 0);
        for robot_type in RobotType::NAO.into_iter().cycle().take(300) {
            let (mut angles, mut pose) = (Joints::default(), Joints::default());
            for joint in POLICY_JOINTS {
                pose[joint] = rng.random_range(-0.8..0.8);
            }
            (pose[Joint::LeftHipRoll], pose[Joint::RightHipRoll]) = (-0.3, 0.3);
            for _ in 0..10 {
                let mut targets = pose;
                avoid_self_collision(robot_type, &angles, &mut targets, limit);
                angles = reached_angles(robot_type, &angles, &targets);
                fouls += u32::from(deepest_overlap(robot_type, &angles, 0.0) >= FOUL_DEPTH);
                cycles += 1;
            }
        }
        f64::from(fouls) / f64::from(cycles)
    }

    #[test]
    fn legs_that_are_told_to_cross_stop_short_of_a_foul() {
        let [free, guarded] = [f64::MAX, 0.9 * FOUL_DEPTH].map(share_of_fouls);
        assert!(free > 0.05 && guarded < free / 20.0, "{free} and {guarded}");
    }

    #[test]
    fn targets_that_lead_to_no_overlap_stay_as_they_are() {
        let mut targets = Joints::default();
        (targets[Joint::LeftHipRoll], targets[Joint::LeftKnee]) = (0.5, -1.0);
        let wanted = targets;
        avoid_self_collision(RobotType::NAO[4], &Joints::default(), &mut targets, 0.9 * FOUL_DEPTH);
        assert_eq!(targets, wanted);
    }
}
