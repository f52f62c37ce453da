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
mod step;
mod system;
mod tree;
mod warm_start;
mod weights;

use std::cell::RefCell;

use arrayvec::ArrayVec;
pub use ball::Ball;
pub use colliders::Part;
use fearless_simd::Level;
pub use free_body::FreeBody;
pub use goals::Goals;
pub use model::{BALL_MASS, BALL_RADIUS, STEP};
pub use rabona_kinematics::t1::JOINTS;
pub use robot::{Motor, Robot, Sensed};
use step::Workspace;

const MAX_TOUCHES: usize = 64;

thread_local! {
    /// Scenes on one thread share it, so that it stays in the cache and a clone need not copy it.
    static WORKSPACE: RefCell<Workspace> = RefCell::default();
}

/// A part of a robot that touches the ball or another robot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Touch {
    /// The robot's index in [`Physics::robots`].
    pub robot: usize,
    /// Its part.
    pub part: Part,
    /// What that touches.
    pub other: Touched,
}

/// What a robot touches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Touched {
    /// The ball.
    Ball,
    /// This part of the robot with this index, which is the lower of the two.
    Robot(usize, Part),
}

/// The ball and the robots on a pitch. A clone continues bit for bit as the original does.
#[derive(Clone, Debug)]
pub struct Physics {
    /// The ball.
    pub ball: Ball,
    /// Robots may be added and removed between steps.
    pub robots: Vec<Robot>,
    goals: Goals,
    touches: ArrayVec<Touch, MAX_TOUCHES>,
    iterations: usize,
    level: Level,
}

impl Physics {
    /// A pitch with the ball on the centre spot, and no robots.
    pub fn new(goals: Goals) -> Self {
        Self {
            ball: Ball::default(),
            robots: Vec::new(),
            goals,
            touches: ArrayVec::new(),
            iterations: 0,
            level: Level::new(),
        }
    }

    /// Advances by [`STEP`]. It allocates only when its thread first steps this many robots.
    pub fn step(&mut self) {
        WORKSPACE.with_borrow_mut(|workspace| workspace.step(self));
    }

    /// What touched at the start of the last step, which is all that the server's referee sees. The
    /// ball's touches come first, and there are at most 64.
    pub fn touches(&self) -> &[Touch] {
        &self.touches
    }

    /// The solver's iterations in the last step, for the island that took most. It gives up at 100.
    pub fn iterations(&self) -> usize {
        self.iterations
    }
}

#[cfg(test)]
mod tests {
    use nalgebra::{UnitQuaternion, Vector3};

    use super::*;

    #[test]
    fn the_baseline_instructions_give_the_same_steps() {
        let mut physics = Physics::new(Goals::SEVEN_A_SIDE);
        for (height, heading) in [(0.35, 0.0), (0.7, 1.0)] {
            let lying = UnitQuaternion::from_euler_angles(0.1, 1.5, heading);
            physics.robots.push(Robot::new(FreeBody::at_rest(Vector3::z() * height, lying)));
        }
        let mut touches = 0;
        for _ in 0..300 {
            let mut plain = Physics { level: Level::baseline(), ..physics.clone() };
            plain.step();
            physics.step();
            touches += physics.touches().len();
            for (a, b) in plain.robots.iter().zip(&physics.robots) {
                assert!(a.speeds().iter().zip(b.speeds()).all(|(a, b)| (a - b).abs() < 1e-8));
            }
        }
        assert!(touches > 100);
    }
}
