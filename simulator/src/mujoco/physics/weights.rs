//! How readily each hinge and each link gives way, with all joints at zero. MuJoCo scales the
//! softness of every constraint by these constants.

use std::sync::LazyLock;

use fearless_simd::{Level, dispatch};
use nalgebra::{UnitQuaternion, Vector3};
use rabona_kinematics::t1::{ARMATURE, JOINTS, MASSES};

use super::dynamics::load_robot;
use super::free_body::FreeBody;
use super::kinematics::{LinkPoses, place_links};
use super::layout::{PerJoint, ROWS, Slot};
use super::tree::{JointLoads, Tree};
use crate::algebra::{LANES, Quad, Spatial};

pub struct Weights {
    /// The diagonal of the inverse mass matrix. The torso's slot is infinite.
    pub hinges: PerJoint,
    /// The acceleration of the centre of mass by a unit force there, averaged over three axes.
    pub links: [Quad; ROWS],
}

pub static WEIGHTS: LazyLock<Weights> = LazyLock::new(|| {
    let level = Level::baseline();
    let torso = FreeBody::at_rest(Vector3::zeros(), UnitQuaternion::identity());
    let (mut tree, mut links, zeros) = (Tree::default(), LinkPoses::default(), PerJoint::default());
    dispatch!(level, simd => {
        place_links(simd, torso.orientation.into(), &zeros, &mut links);
        load_robot(simd, &torso, &zeros, &links, &mut tree, &mut Default::default());
    });
    tree.loads.iter_mut().for_each(|load| load.force = Spatial::default());
    let solve = |mut tree: Tree, torque: PerJoint| {
        tree.eliminate(level, &JointLoads { inertia: [Quad([ARMATURE; LANES]); ROWS], torque });
        dispatch!(level, simd => tree.substitute(simd));
        tree
    };

    let mut weights =
        Weights { hinges: [Quad([f64::INFINITY; LANES]); ROWS], links: Default::default() };
    for Slot { row, lane } in (0..JOINTS).map(Slot::of_joint) {
        let mut torque = PerJoint::default();
        torque[row][lane] = 1.0;
        weights.hinges[row][lane] = solve(tree.clone(), torque).joint_accelerations[row][lane];
    }
    for (link, properties) in MASSES.iter().enumerate() {
        let slot @ Slot { row, lane } = Slot::of_link(link);
        let pose = links[row].lane(lane);
        let centre = pose.position + pose.rotation.rotate(properties.centre.into());
        for direction in [Vector3::x(), Vector3::y(), Vector3::z()] {
            let (mut pushed, wrench) =
                (tree.clone(), Spatial::impulse_at(centre, direction.into()));
            pushed.loads[row].force.set_lane(lane, &wrench);
            let acceleration = solve(pushed, PerJoint::default()).acceleration(slot);
            weights.links[row][lane] += wrench.dot(acceleration) / 3.0;
        }
    }
    weights
});
