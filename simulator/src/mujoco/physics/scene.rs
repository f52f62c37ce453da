//! Everything that moves on one pitch.

use arrayvec::ArrayVec;
use fearless_simd::Level;

use super::ball::Ball;
use super::colliders::Part;
use super::goals::Goals;
use super::robot::Robot;

const MAX_TOUCHES: usize = 64;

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
    pub(super) goals: Goals,
    pub(super) touches: ArrayVec<Touch, MAX_TOUCHES>,
    pub(super) iterations: usize,
    pub(super) level: Level,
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

    /// The same with other instructions than the best that this CPU has.
    #[doc(hidden)]
    pub fn with_simd_level(self, level: Level) -> Self {
        Self { level, ..self }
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
