//! The dynamics of the league's MuJoCo server: the equations that MuJoCo 3.5.0 solves there, solved
//! for this one robot, with its four limbs in SIMD lanes.
//!
//! Everything is in the server's world frame, in SI units.
//!
//! ```
//! use nalgebra::{UnitQuaternion, Vector3};
//! use rabona_kinematics::t1::SPAWN_HEIGHT;
//! use rabona_simulator::mujoco::physics::{FreeBody, Goals, JOINTS, Motor, Physics, Robot};
//!
//! let torso = Vector3::new(-1.0, 0.0, SPAWN_HEIGHT);
//! let mut robot = Robot::new(FreeBody::at_rest(torso, UnitQuaternion::identity()));
//! for joint in 0..JOINTS {
//!     robot.set_motor(joint, Motor { kp: 150.0, kd: 2.0, ..Motor::default() });
//! }
//! let mut physics = Physics::new(Goals::SEVEN_A_SIDE);
//! physics.robots.push(robot);
//! for _ in 0..200 {
//!     physics.step();
//! }
//! assert!(physics.robots[0].torso().position.z > 0.6);
//! ```

mod air;
mod ball;
mod box_box;
mod capsule_box;
mod colliders;
mod contact;
mod coupling;
mod dynamics;
mod free_body;
mod goals;
mod kinematics;
mod layout;
mod model;
mod narrow_phase;
mod newton;
mod robot;
mod rows;
mod scene;
mod shapes;
mod step;
mod system;
mod tree;
mod warm_start;
mod weights;

pub use ball::Ball;
pub use colliders::Part;
pub use free_body::FreeBody;
pub use goals::Goals;
pub use model::{BALL_MASS, BALL_RADIUS, STEP};
pub use rabona_kinematics::t1::JOINTS;
pub use robot::{Motor, Robot, Sensed};
pub use scene::{Physics, Touch, Touched};
