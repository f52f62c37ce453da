//! Who is on the ball. Only the last of a cycle's steps counts, so a short touch can go unseen.

use rabona_protocol::PlayerId;

use crate::mujoco::physics::{Part, Touched};
use crate::mujoco::state::State;

/// The touches since the referee last placed the ball.
#[derive(Clone, Copy, Debug, Default)]
pub struct Touches {
    /// Who touches it now. Of several, that is the one who came first.
    pub present: Option<PlayerId>,
    /// Whose touch has ended last.
    pub previous: Option<PlayerId>,
    /// The cycle in which the ball last came to another player.
    pub since: u64,
}

impl Touches {
    pub fn update(&mut self, state: &State) {
        let touching = || ball_touches(state).map(|(player, _)| player);
        if touching().any(|player| Some(player) == self.present) {
            return;
        }
        let newcomer = touching().next();
        if newcomer.is_some() && newcomer != self.latest() {
            self.since = state.cycles;
        }
        (self.previous, self.present) = (self.latest(), newcomer);
    }

    pub fn latest(&self) -> Option<PlayerId> {
        self.present.or(self.previous)
    }
}

/// The parts of players that touch the ball.
pub fn ball_touches(state: &State) -> impl Iterator<Item = (PlayerId, Part)> {
    let touches = state.physics.touches().iter().filter(|touch| touch.other == Touched::Ball);
    touches.filter_map(|touch| Some((state.members[touch.robot].player?, touch.part)))
}
