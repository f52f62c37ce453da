//! The entries of a monitor frame's game state that both servers send alike.

use crate::game::{PlayMode, Side};
use crate::scene_graph::length;
use crate::sexp::Items;
use crate::snapshot::Snapshot;

#[derive(Clone, Debug, Default)]
pub struct StateReader {
    /// The play modes by index, as the stream lists them. Empty until it has.
    modes: Vec<Option<PlayMode>>,
}

impl StateReader {
    /// `None` if the value is corrupt. A name or a play mode of a newer server is not.
    pub fn read(
        &mut self,
        name: &str,
        mut value: Items<'_>,
        snapshot: &mut Snapshot,
    ) -> Option<()> {
        match name {
            "FieldLength" => snapshot.pitch.length = length(value)?,
            "FieldWidth" => snapshot.pitch.width = length(value)?,
            "GoalHeight" => snapshot.pitch.goal_height = length(value)?,
            "BallRadius" => snapshot.pitch.ball_radius = length(value)?,
            "time" => snapshot.clock = seconds(value)?,
            "half" => snapshot.is_second_half = value.atom()? == "2",
            "score_left" => snapshot.score[Side::Left] = value.value()?,
            "score_right" => snapshot.score[Side::Right] = value.value()?,
            "play_modes" => {
                self.modes = std::iter::from_fn(|| value.atom()).map(PlayMode::from_name).collect();
            }
            "play_mode" if self.modes.is_empty() => {
                snapshot.mode = PlayMode::all().nth(value.value()?)?;
            }
            "play_mode" => {
                snapshot.mode = self.modes.get(value.value::<usize>()?)?.unwrap_or(snapshot.mode);
            }
            _ => {}
        }
        Some(())
    }
}

/// Swaps the sides if the names in a frame's state show a change of ends.
pub fn follow_ends(state: Items<'_>, snapshot: &mut Snapshot) {
    let team = |key| state.field(key).and_then(|mut name| name.atom()).unwrap_or_default();
    if snapshot.is_change_of_ends(["team_left", "team_right"].map(team)) {
        snapshot.swap_sides();
    }
}

pub fn seconds(mut value: Items<'_>) -> Option<f64> {
    value.value().filter(|seconds| (0.0..1e9).contains(seconds))
}
