//! What a team policy's outputs mean.

use rabona_kinematics::frames::Field;
use rabona_kinematics::{Pose, Vec2};
use rabona_protocol::Pitch;

use crate::soccer::Skills;

/// A score for each [`Choice`], and then the target's x and y as shares of [`farthest_target`].
pub const OUTPUTS: usize = Choice::ALL.len() + 2;
/// A target may lie this far outside the pitch, in metres.
const MARGIN: f64 = 1.0;

/// What a player does about its target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Choice {
    Stand,
    GoTo,
    Kick,
    Dribble,
}

impl Choice {
    pub const ALL: [Self; 4] = [Self::Stand, Self::GoTo, Self::Kick, Self::Dribble];
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Decision {
    pub choice: Choice,
    /// In the team's frame.
    pub target: Vec2<Field>,
}

pub fn farthest_target(pitch: &Pitch) -> Vec2<Field> {
    Vec2::new(pitch.length / 2.0 + MARGIN, pitch.width / 2.0 + MARGIN)
}

impl Decision {
    /// Outputs count within ±1, and of equal scores the first wins.
    pub fn from_outputs(outputs: &[f32; OUTPUTS], pitch: &Pitch) -> Self {
        let [scores @ .., x, y] = outputs.map(|output| f64::from(output.clamp(-1.0, 1.0)));
        let better = |best: usize, next| if scores[next] > scores[best] { next } else { best };
        let farthest = farthest_target(pitch);
        Self {
            choice: Choice::ALL[(1..scores.len()).fold(0, better)],
            target: Vec2::new(x * farthest.x(), y * farthest.y()),
        }
    }

    /// `ball` is where the player believed it to be when it observed.
    pub fn give(self, ball: Vec2<Field>, skills: &mut Skills) {
        let flight = self.target - ball;
        match self.choice {
            Choice::Stand => skills.stand(),
            Choice::GoTo => skills.go_to(Pose::facing(self.target, ball)),
            Choice::Kick => skills.kick_over(flight.angle(), flight.length()),
            Choice::Dribble => skills.dribble(flight.angle()),
        }
    }
}
