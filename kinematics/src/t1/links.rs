//! The Booster T1's links, hinges and shapes.
//!
//! The numbers are those of the T1 in the league's MuJoCo server, `rcsssmj` 0.2.1, which takes them
//! from Booster Robotics' `booster_gym` (Apache-2.0).
//!
//! Link 0 is the torso, and link `j + 1` hangs on hinge `j`. A link's frame has its origin on its
//! hinge. With all angles at zero the legs are straight, the arms point sideways, and the frames
//! have the torso's axes, but for [`Hinge::bias`].

#![allow(clippy::approx_constant, reason = "the model's numbers are rounded, and stay so")]

use nalgebra::{Vector3, vector};

use crate::model::Shape;

/// The number of hinges.
pub const JOINTS: usize = 23;
/// The height of the torso's origin when the server places a robot.
pub const SPAWN_HEIGHT: f64 = 0.6735;

/// The inertia of every motor's rotor, as its hinge feels it, in kg·m².
pub const ARMATURE: f64 = 0.01;
/// Every hinge's viscous friction, in N·m·s/rad.
pub const DAMPING: f64 = 0.01;
/// Every hinge's dry friction, in N·m.
pub const DRY_FRICTION: f64 = 0.1;

/// A joint between two links.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hinge {
    /// The link that it is mounted on.
    pub parent: usize,
    /// In the parent's frame.
    pub offset: Vector3<f64>,
    /// The same in the parent's frame and the child's.
    pub axis: Vector3<f64>,
    /// How far the child is turned about the axis when the angle reads zero.
    pub bias: f64,
    /// The lowest and the highest angle.
    pub range: [f64; 2],
    /// In N·m.
    pub max_torque: f64,
}

/// How a link's mass is distributed, in its frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MassProperties {
    /// In kilograms.
    pub mass: f64,
    /// The centre of mass.
    pub centre: Vector3<f64>,
    /// The principal moments of inertia, in kg·m².
    pub moments: Vector3<f64>,
    /// The rotation of their axes, as a quaternion (w, x, y, z) that is yet to be normalised.
    pub principal_axes: [f64; 4],
}

/// A shape that collides.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Collider {
    /// The link that carries it.
    pub link: usize,
    /// In its own frame.
    pub shape: Shape,
    /// In the link's frame.
    pub centre: Vector3<f64>,
    /// In the link's frame, as a quaternion (w, x, y, z) that is yet to be normalised.
    pub rotation: [f64; 4],
}

/// A point on a link.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Site {
    /// The link that carries it.
    pub link: usize,
    /// In the link's frame.
    pub position: Vector3<f64>,
}

/// The camera, which has the head's axes.
pub const CAMERA: Site = Site { link: 2, position: vector![0.05, 0.0, 0.12] };
/// Where speech comes from.
pub const SPEAKER: Site = Site { link: 2, position: vector![0.0, 0.0, 0.06] };
/// Where speech is heard.
pub const MICROPHONE: Site = Site { link: 2, position: vector![0.0, 0.0, 0.13] };
/// The point that cameras report as the head.
pub const HEAD_MARKER: Site = Site { link: 2, position: vector![0.01, 0.0, 0.11] };
/// The points that cameras report as the left and the right foot.
pub const FOOT_MARKERS: [Site; 2] = [
    Site { link: 17, position: vector![0.0, 0.0, 0.0] },
    Site { link: 23, position: vector![0.0, 0.0, 0.0] },
];

const X: Vector3<f64> = vector![1.0, 0.0, 0.0];
const Y: Vector3<f64> = vector![0.0, 1.0, 0.0];
const Z: Vector3<f64> = vector![0.0, 0.0, 1.0];
/// 2·atan(0.000440565)
const SHOULDER_BIAS: f64 = 0.0008811299429916243;

const fn hinge(
    parent: usize,
    [x, y, z]: [f64; 3],
    axis: Vector3<f64>,
    range: [f64; 2],
    max_torque: f64,
) -> Hinge {
    Hinge { parent, offset: vector![x, y, z], axis, bias: 0.0, range, max_torque }
}

/// The hinges, in the order in which the server reports them.
pub const HINGES: [Hinge; JOINTS] = [
    hinge(0, [0.0625, 0.0, 0.243], Z, [-1.57, 1.57], 7.0), // Head yaw
    hinge(1, [0.0, 0.0, 0.06185], Y, [-0.35, 1.22], 7.0),  // Head pitch
    // Left shoulder pitch
    Hinge { bias: SHOULDER_BIAS, ..hinge(0, [0.0575, 0.1063, 0.219], Y, [-3.31, 1.22], 18.0) },
    hinge(3, [0.0, 0.047, 0.0], X, [-1.74, 1.57], 18.0), // Left shoulder roll
    hinge(4, [0.00025, 0.0605, 0.0], Y, [-2.27, 2.27], 18.0), // Left elbow pitch
    hinge(5, [0.0, 0.1471, 0.0], Z, [-2.44, 0.0], 18.0), // Left elbow yaw
    // Right shoulder pitch
    Hinge { bias: SHOULDER_BIAS, ..hinge(0, [0.0575, -0.1063, 0.219], Y, [-3.31, 1.22], 18.0) },
    hinge(7, [0.0, -0.047, 0.0], X, [-1.57, 1.74], 18.0), // Right shoulder roll
    hinge(8, [0.00025, -0.0605, 0.0], Y, [-2.27, 2.27], 18.0), // Right elbow pitch
    hinge(9, [0.0, -0.1471, 0.0], Z, [0.0, 2.44], 18.0),  // Right elbow yaw
    hinge(0, [0.0625, 0.0, -0.1155], Z, [-1.57, 1.57], 30.0), // Waist
    hinge(11, [0.0, 0.106, 0.0], Y, [-1.8, 1.57], 45.0),  // Left hip pitch
    hinge(12, [0.0, 0.0, -0.02], X, [-0.2, 1.57], 30.0),  // Left hip roll
    hinge(13, [0.0, 0.0, -0.081854], Z, [-1.0, 1.0], 30.0), // Left hip yaw
    hinge(14, [-0.014, 0.0, -0.134], Y, [0.0, 2.34], 60.0), // Left knee
    hinge(15, [0.0, 0.0, -0.28], Y, [-0.87, 0.35], 20.0), // Left ankle pitch
    hinge(16, [0.0, 0.00025, -0.012], X, [-0.44, 0.44], 15.0), // Left ankle roll
    hinge(11, [0.0, -0.106, 0.0], Y, [-1.8, 1.57], 45.0), // Right hip pitch
    hinge(18, [0.0, 0.0, -0.02], X, [-1.57, 0.2], 30.0),  // Right hip roll
    hinge(19, [0.0, 0.0, -0.081854], Z, [-1.0, 1.0], 30.0), // Right hip yaw
    hinge(20, [-0.014, 0.0, -0.134], Y, [0.0, 2.34], 60.0), // Right knee
    hinge(21, [0.0, 0.0, -0.28], Y, [-0.87, 0.35], 20.0), // Right ankle pitch
    hinge(22, [0.0, -0.00025, -0.012], X, [-0.44, 0.44], 15.0), // Right ankle roll
];

/// By link, each named after its hinge. The two legs differ a little.
pub const MASSES: [MassProperties; JOINTS + 1] = [
    // Torso
    MassProperties {
        mass: 11.7,
        centre: vector![0.0551365, -1.42058e-6, 0.105062],
        moments: vector![0.0915404, 0.0767787, 0.0556055],
        principal_axes: [0.99996, 1.40561e-5, -0.00899532, -1.39249e-5],
    },
    // Head yaw
    MassProperties {
        mass: 0.44391,
        centre: vector![-0.000508, -0.001403, 0.057432],
        moments: vector![0.000241549, 0.00022351, 0.000149941],
        principal_axes: [0.763881, -0.0132172, 0.00173419, 0.645219],
    },
    // Head pitch
    MassProperties {
        mass: 0.631019,
        centre: vector![0.007802, 0.001262, 0.098631],
        moments: vector![0.00203553, 0.00192467, 0.00172381],
        principal_axes: [0.988453, 0.106172, -0.0745686, -0.0782786],
    },
    // Left shoulder pitch
    MassProperties {
        mass: 0.53,
        centre: vector![-0.000677, 0.044974, 0.0],
        moments: vector![0.001367, 0.00129329, 0.000292711],
        principal_axes: [0.50423, 0.495734, -0.50423, 0.495734],
    },
    // Left shoulder roll
    MassProperties {
        mass: 0.16,
        centre: vector![0.003862, 0.037976, 0.0],
        moments: vector![0.000401, 0.00034538, 0.00017662],
        principal_axes: [0.487991, 0.511727, -0.487991, 0.511727],
    },
    // Left elbow pitch
    MassProperties {
        mass: 1.02,
        centre: vector![0.0, 0.085353, -9.9e-5],
        moments: vector![0.012869, 0.012798, 0.000620953],
        principal_axes: [0.70641, 0.707803, 0.0, 0.0],
    },
    // Left elbow yaw
    MassProperties {
        mass: 0.327214,
        centre: vector![-0.000108, 0.109573, 0.000591],
        moments: vector![0.008159, 0.00813104, 0.000214962],
        principal_axes: [0.707866, 0.706347, -5.22939e-5, -0.000214913],
    },
    // Right shoulder pitch
    MassProperties {
        mass: 0.53,
        centre: vector![-0.000677, -0.044974, 0.0],
        moments: vector![0.001367, 0.00129329, 0.000292711],
        principal_axes: [0.50423, 0.495734, -0.50423, 0.495734],
    },
    // Right shoulder roll
    MassProperties {
        mass: 0.16,
        centre: vector![0.003862, -0.037976, 0.0],
        moments: vector![0.000401, 0.00034538, 0.00017662],
        principal_axes: [0.511727, 0.487991, -0.511727, 0.487991],
    },
    // Right elbow pitch
    MassProperties {
        mass: 1.02,
        centre: vector![0.0, -0.085353, -9.9e-5],
        moments: vector![0.012869, 0.012798, 0.000620953],
        principal_axes: [0.707803, 0.70641, 0.0, 0.0],
    },
    // Right elbow yaw
    MassProperties {
        mass: 0.327214,
        centre: vector![-0.000108, -0.109573, 0.000591],
        moments: vector![0.008159, 0.00813104, 0.000214962],
        principal_axes: [0.706347, 0.707866, 0.000214913, 5.22939e-5],
    },
    // Waist
    MassProperties {
        mass: 2.581,
        centre: vector![0.002284, 3e-6, 0.007301],
        moments: vector![0.00536742, 0.005299, 0.00474258],
        principal_axes: [0.983649, 0.000360386, -0.180076, 0.00269791],
    },
    // Left hip pitch
    MassProperties {
        mass: 1.021,
        centre: vector![0.000534, -0.007296, -0.018083],
        moments: vector![0.00180547, 0.00145926, 0.00125327],
        principal_axes: [0.975141, 0.2211, 0.0145808, 0.0017406],
    },
    // Left hip roll
    MassProperties {
        mass: 0.385,
        centre: vector![0.001101, 2.4e-5, -0.05375],
        moments: vector![0.001743, 0.00151729, 0.000514712],
        principal_axes: [0.707081, -0.00599604, -0.00599604, 0.707081],
    },
    // Left hip yaw
    MassProperties {
        mass: 2.166,
        centre: vector![-0.007233, 0.000206, -0.089184],
        moments: vector![0.0257334, 0.0253024, 0.00259215],
        principal_axes: [0.696808, -0.033953, -0.0315708, 0.715758],
    },
    // Left knee
    MassProperties {
        mass: 1.73,
        centre: vector![-0.006012, 0.000259, -0.124318],
        moments: vector![0.0346951, 0.0345375, 0.00185844],
        principal_axes: [0.997573, 0.00144024, -0.023949, 0.0653706],
    },
    // Left ankle pitch
    MassProperties {
        mass: 0.073,
        centre: vector![-0.003722, 0.0, -0.007981],
        moments: vector![2.9e-5, 2.56589e-5, 1.13411e-5],
        principal_axes: [0.443136, 0.551027, 0.551027, 0.443136],
    },
    // Left ankle roll
    MassProperties {
        mass: 0.685,
        centre: vector![-0.000249, 0.0, -0.00914],
        moments: vector![0.00268212, 0.002385, 0.000726885],
        principal_axes: [0.0, 0.679927, 0.0, 0.733279],
    },
    // Right hip pitch
    MassProperties {
        mass: 1.021,
        centre: vector![0.000534, 0.007514, -0.018082],
        moments: vector![0.00180552, 0.0014632, 0.00124928],
        principal_axes: [0.973446, -0.228403, 0.0147148, -0.00419349],
    },
    // Right hip roll
    MassProperties {
        mass: 0.385,
        centre: vector![0.001099, 2.4e-5, -0.053748],
        moments: vector![0.001743, 0.00151729, 0.000514712],
        principal_axes: [0.707081, -0.00599604, -0.00599604, 0.707081],
    },
    // Right hip yaw
    MassProperties {
        mass: 2.17,
        centre: vector![-0.007191, -0.000149, -0.08922],
        moments: vector![0.0257623, 0.0253298, 0.00259389],
        principal_axes: [0.714468, -0.0315638, -0.0336391, 0.698146],
    },
    // Right knee
    MassProperties {
        mass: 1.79,
        centre: vector![-0.005741, -0.000541, -0.122602],
        moments: vector![0.0351717, 0.0349574, 0.00196589],
        principal_axes: [0.99926, -0.000580963, -0.023461, -0.0304754],
    },
    // Right ankle pitch
    MassProperties {
        mass: 0.073,
        centre: vector![-0.003722, 0.0, -0.007981],
        moments: vector![2.9e-5, 2.56589e-5, 1.13411e-5],
        principal_axes: [0.443136, 0.551027, 0.551027, 0.443136],
    },
    // Right ankle roll
    MassProperties {
        mass: 0.685,
        centre: vector![-0.000248, 0.0, -0.00914],
        moments: vector![0.00268212, 0.002385, 0.000726885],
        principal_axes: [0.0, 0.679927, 0.0, 0.733279],
    },
];

const UNTURNED: [f64; 4] = [1.0, 0.0, 0.0, 0.0];
/// A few millionths of a radian off a right angle.
const ALONG_ARM: [f64; 4] = [0.707105, 0.707108, 0.0, 0.0];
const TORSO: Shape = Shape::Cuboid(vector![0.075, 0.1, 0.15]);
const FOREARM: Shape = Shape::Capsule { radius: 0.03, half_length: 0.075 };
const HAND: Shape = Shape::Capsule { radius: 0.03, half_length: 0.0875 };
const THIGH: Shape = Shape::Capsule { radius: 0.05, half_length: 0.08 };
const CALF: Shape = Shape::Capsule { radius: 0.05, half_length: 0.075 };
const FOOT: Shape = Shape::Cuboid(vector![0.1115, 0.05, 0.015]);

const fn collider(link: usize, shape: Shape, [x, y, z]: [f64; 3], rotation: [f64; 4]) -> Collider {
    Collider { link, shape, centre: vector![x, y, z], rotation }
}

/// The torso and the head, the left and then the right forearm and hand, and the left and then the
/// right thigh, calf and foot.
pub const COLLIDERS: [Collider; 12] = [
    collider(0, TORSO, [0.06, 0.0, 0.12], UNTURNED),
    collider(2, Shape::Sphere(0.08), [0.01, 0.0, 0.11], UNTURNED),
    collider(5, FOREARM, [0.0, 0.05, 0.0], ALONG_ARM),
    collider(6, HAND, [0.0, 0.13, 0.0], ALONG_ARM),
    collider(9, FOREARM, [0.0, -0.05, 0.0], ALONG_ARM),
    collider(10, HAND, [0.0, -0.13, 0.0], ALONG_ARM),
    collider(13, THIGH, [0.0, 0.0, -0.08], UNTURNED),
    collider(15, CALF, [0.0, 0.0, -0.12], UNTURNED),
    collider(17, FOOT, [0.01, 0.0, -0.015], UNTURNED),
    collider(19, THIGH, [0.0, 0.0, -0.08], UNTURNED),
    collider(21, CALF, [0.0, 0.0, -0.12], UNTURNED),
    collider(23, FOOT, [0.01, 0.0, -0.015], UNTURNED),
];

/// The pairs of [`COLLIDERS`] of one robot that pass through each other: those that follow one
/// another along a limb.
pub const EXCLUDED_PAIRS: [[usize; 2]; 6] = [[2, 3], [4, 5], [6, 7], [7, 8], [9, 10], [10, 11]];
