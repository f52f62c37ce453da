//! Questions that tactics ask.

use rabona_kinematics::Vec2;
use rabona_kinematics::frames::Field;
use rabona_protocol::CYCLE;

use super::{ArrivalModel, Player, World};

/// An older sighting no longer says where a player is, in seconds.
const MEMORY_SECONDS: f64 = 4.0;

/// Where and when we can meet the ball.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Interception {
    /// The place.
    pub position: Vec2<Field>,
    /// From now.
    pub seconds: f64,
}

impl Player {
    /// Whether we saw it within the last 4 s. The world's queries count only such players.
    pub fn is_recent(&self) -> bool {
        self.age < MEMORY_SECONDS
    }
}

fn nearest<'a>(
    players: impl Iterator<Item = &'a Player>,
    point: Vec2<Field>,
) -> Option<&'a Player> {
    let distance = |player: &Player| player.position.distance(point);
    players.filter(|player| player.is_recent()).min_by(|a, b| distance(a).total_cmp(&distance(b)))
}

impl World {
    /// The team mate who is nearest to a point.
    pub fn nearest_team_mate(&self, point: Vec2<Field>) -> Option<&Player> {
        nearest(self.team_mates(), point)
    }

    /// The opponent who is nearest to a point.
    pub fn nearest_opponent(&self, point: Vec2<Field>) -> Option<&Player> {
        nearest(self.opponents(), point)
    }

    /// Whether no team mate is nearer to the ball than we are.
    pub fn am_nearest_to_ball(&self) -> bool {
        let ball = self.ball().position();
        let ours = self.pose().position.distance(ball);
        self.nearest_team_mate(ball).is_none_or(|mate| ours <= mate.position.distance(ball))
    }

    /// The team mates at positions for which `area` holds.
    pub fn team_mates_in(
        &self,
        area: impl Fn(Vec2<Field>) -> bool,
    ) -> impl Iterator<Item = &Player> {
        self.team_mates().filter(move |player| player.is_recent() && area(player.position))
    }

    /// The opponents at positions for which `area` holds.
    pub fn opponents_in(
        &self,
        area: impl Fn(Vec2<Field>) -> bool,
    ) -> impl Iterator<Item = &Player> {
        self.opponents().filter(move |player| player.is_recent() && area(player.position))
    }

    /// The first point of the ball's path that we can reach in time at `speed`, in m/s.
    pub fn interception(&self, speed: f64) -> Interception {
        let mut reached = Interception { position: self.ball().position(), seconds: 0.0 };
        for (cycle, point) in self.ball().path().enumerate() {
            let distance = self.pose().position.distance(point.xy());
            let seconds = ArrivalModel::running(speed).seconds(distance, false);
            reached = Interception { position: point.xy(), seconds };
            if seconds <= cycle as f64 * CYCLE && point.z() < self.reach().height {
                return Interception { seconds: cycle as f64 * CYCLE, ..reached };
            }
        }
        reached
    }
}
