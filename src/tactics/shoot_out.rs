//! The penalty shoot-out since 2023: both teams' keepers and kickers are on the pitch together, and
//! the teams take turns. A turn begins with the kicker's team's kick-off.

use rabona_kinematics::Vec2;
use rabona_kinematics::frames::Field;
use rabona_protocol::{Phase, Unum};

use super::parameters::KeeperParameters;
use crate::soccer::{Play, World};

/// The kicker starts this far from their goal, in metres. The referee moves it back to 10 m.
const START_DISTANCE: f64 = 10.1;

/// Remembers whose turn it is, as the play mode no longer says so after the first touch.
#[derive(Clone, Copy, Debug, Default)]
pub struct ShootOut {
    is_their_turn: bool,
}

impl ShootOut {
    pub fn update(&mut self, play: Play) {
        if play != Play::On {
            self.is_their_turn = play == Play::Theirs(Phase::KickOff);
        }
    }

    pub fn is_their_turn(self) -> bool {
        self.is_their_turn
    }
}

/// Whether our kick-off is really a penalty, with the ball in their half.
pub fn is_our_penalty(world: &World) -> bool {
    world.game().play() == Play::Ours(Phase::KickOff)
        && world.ball().position().x() > world.pitch().circle_radius
}

/// Where a player beams to between two turns.
pub fn start(world: &World, unum: Unum, keeper: &KeeperParameters) -> Vec2<Field> {
    match unum {
        Unum::KEEPER => world.pitch().our_goal() + Vec2::new(keeper.penalty_distance, 0.0),
        _ => world.pitch().their_goal() - Vec2::new(START_DISTANCE, 0.0),
    }
}
