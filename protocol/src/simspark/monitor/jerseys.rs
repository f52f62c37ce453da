//! Which team a robot in the scene graph plays for.
//!
//! A robot's jersey, `matLeft` or `matRight`, shows the side on which its team was when it joined.
//! A change of ends leaves the jerseys as they are.

use crate::game::{Phase, PlayMode, PlayerId, Side};
use crate::names::Unum;
use crate::snapshot::{PlayerPose, Snapshot};

/// Follows the robots from one full frame to the next.
#[derive(Clone, Debug, Default)]
pub struct Jerseys {
    /// What each of [`Snapshot::players`] wears. `None` before the first full frame.
    worn: Option<Vec<PlayerId>>,
}

impl Jerseys {
    /// Corrects the sides in a full frame, whose players have the ids that their jerseys show.
    /// `previous` are the players of the frame before, on the sides that they have now.
    pub fn assign_sides(&mut self, snapshot: &mut Snapshot, previous: Vec<PlayerPose>) {
        let worn = snapshot.players.iter().map(|player| player.id).collect();
        let Some(worn_before) = self.worn.replace(worn) else {
            if snapshot.is_second_half && are_at_the_other_ends(snapshot) {
                snapshot.players.iter_mut().for_each(|it| it.id.side = it.id.side.opponent());
            }
            return;
        };
        let mut known: Vec<_> = worn_before.into_iter().zip(previous).collect();
        for player in &mut snapshot.players {
            // One who joins after the change wears the same as an opponent.
            let alike = known.iter().enumerate().filter(|(_, (jersey, _))| *jersey == player.id);
            let distances = alike.map(|(index, (_, earlier))| {
                (index, earlier.torso.origin().distance(player.torso.origin()))
            });
            if let Some((index, _)) = distances.min_by(|a, b| a.1.total_cmp(&b.1)) {
                player.id = known.swap_remove(index).1.id;
            }
        }
    }
}

/// A stream that begins in the second half has not seen the names swap. The change shows in both
/// keepers standing near the wrong goal, or in both teams waiting for a kick-off in the wrong half.
fn are_at_the_other_ends(Snapshot { players, mode, pitch, .. }: &Snapshot) -> bool {
    let is_lined_up = matches!(mode, PlayMode::BeforeKickOff | PlayMode::For(_, Phase::KickOff));
    let advance = |player: &PlayerPose| player.id.side.view(player.torso.origin()).x();
    Side::BOTH.into_iter().all(|side| {
        let team = || players.iter().filter(|player| player.id.side == side);
        team().any(|player| player.id.unum == Unum::KEEPER && advance(player) > pitch.length / 4.0)
            || is_lined_up && team().count() > 0 && team().all(|player| advance(player) > 0.0)
    })
}
