//! The field's dimensions.

use rabona_kinematics::Vec2;
use rabona_kinematics::frames::Field;

/// The sizes of pitch, goals and ball, in metres. The default is the league's.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pitch {
    /// From goal line to goal line.
    pub length: f64,
    /// From sideline to sideline.
    pub width: f64,
    /// Between the posts.
    pub goal_width: f64,
    /// From the goal line to the net.
    pub goal_depth: f64,
    /// Of the posts.
    pub goal_height: f64,
    /// How far a penalty box reaches into the pitch.
    pub box_length: f64,
    /// Of a penalty box.
    pub box_width: f64,
    /// Of the centre circle, and the room that set plays get.
    pub circle_radius: f64,
    /// Of the ball.
    pub ball_radius: f64,
}

impl Default for Pitch {
    fn default() -> Self {
        Self::LEAGUE
    }
}

impl Pitch {
    /// The pitch of rcssserver3d 0.7.
    pub const LEAGUE: Self = Self {
        length: 30.0,
        width: 20.0,
        goal_width: 2.1,
        goal_depth: 0.6,
        goal_height: 0.8,
        box_length: 1.8,
        box_width: 6.0,
        circle_radius: 2.0,
        ball_radius: 0.042,
    };

    /// The MuJoCo server's pitch for seven a side. Its box is the goal area.
    pub const SEVEN_A_SIDE: Self = Self {
        length: 55.0,
        width: 36.0,
        goal_width: 3.66,
        goal_depth: 1.0,
        goal_height: 1.83,
        box_length: 4.0,
        box_width: 7.3,
        circle_radius: 5.5,
        ball_radius: 0.11,
    };

    /// The middle of the goal line that a team attacks, in its own frame.
    pub fn their_goal(&self) -> Vec2<Field> {
        Vec2::new(self.length / 2.0, 0.0)
    }

    /// The middle of the goal line that a team defends, in its own frame.
    pub fn our_goal(&self) -> Vec2<Field> {
        -self.their_goal()
    }

    /// Whether a point lies in the penalty box at negative x.
    pub fn in_our_box(&self, point: Vec2<Field>) -> bool {
        let from_goal = point - self.our_goal();
        (0.0..=self.box_length).contains(&from_goal.x())
            && from_goal.y().abs() <= self.box_width / 2.0
    }

    /// The nearest point that is at least `margin` inside the lines.
    pub fn clamp(&self, point: Vec2<Field>, margin: f64) -> Vec2<Field> {
        let (x, y) = ((self.length / 2.0 - margin).max(0.0), (self.width / 2.0 - margin).max(0.0));
        Vec2::new(point.x().clamp(-x, x), point.y().clamp(-y, y))
    }
}
