//! The ban on scoring that follows pass mode.

use rabona_kinematics::Vec2;
use rabona_kinematics::frames::Field;
use rabona_protocol::{PlayerId, Side, Unum};

/// How far the ball must travel for a pass to count, in metres.
const SHORTEST_PASS: f64 = 1.0;

/// What has happened since a team was last in pass mode.
#[derive(Clone, Copy, Debug)]
pub struct PassBan {
    pub side: Side,
    /// The clock at the end of the pass mode.
    pub since: f64,
    pub spot: Vec2<Field>,
    pub has_travelled: bool,
    pub passer: Option<Unum>,
    pub has_second_player: bool,
    pub is_lifted: bool,
}

impl PassBan {
    pub fn update(&mut self, ball: Vec2<Field>, touching: &[PlayerId]) {
        self.has_travelled |= ball.distance(self.spot) >= SHORTEST_PASS;
        for player in touching.iter().filter(|player| player.side == self.side) {
            self.has_second_player |= *self.passer.get_or_insert(player.unum) != player.unum;
            self.is_lifted |= self.has_second_player && self.has_travelled;
        }
    }
}
