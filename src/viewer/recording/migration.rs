//! Reads earlier recordings as if they had been written today.

use anyhow::Result;
use rabona_kinematics::Robot;
use rabona_protocol::{Pitch, PlayMode, Snapshot};
use serde_json::Value;

use crate::viewer::chunk::{pack, unpack};
use crate::viewer::description::Description;

/// Before version 3 all robots were Naos, and a header did not describe them. Version 1 has no pitch.
pub fn header(stored: Value, version: u64) -> Value {
    if version >= 3 {
        return stored;
    }
    let mut header = Description::new(Robot::Nao, Pitch::LEAGUE).to_json();
    if let Some(pitch) = stored.get("pitch") {
        header["pitch"] = pitch.clone();
    }
    header
}

/// Whether the names swap between these two frames of a recording that does not say so.
///
/// From half time on, such frames have the names, the score, the play mode and the fouls by the end
/// that a team then defended, but the robots by their jerseys.
pub fn has_unmarked_change(first: &Snapshot, last: &Snapshot) -> bool {
    !last.has_changed_ends
        && !first.has_changed_ends
        && first.is_change_of_ends(last.teams.each_ref().map(String::as_str))
}

/// A chunk as it is written today. It is changed as JSON, which keeps the players' debug states.
pub fn follow_teams(gzip: &[u8], first: &Snapshot) -> Result<Vec<u8>> {
    let mut lines = String::new();
    for line in unpack(gzip)?.lines() {
        let mut frame = serde_json::from_str::<Value>(line)?;
        let teams = [0, 1].map(|side| frame["teams"][side].as_str().unwrap_or_default());
        if first.is_change_of_ends(teams) {
            swap_sides(&mut frame);
        }
        lines += &format!("{frame}\n");
    }
    pack(lines.as_bytes())
}

fn swap_sides(frame: &mut Value) {
    frame["ends_changed"] = true.into();
    for key in ["teams", "score"] {
        frame[key].as_array_mut().into_iter().for_each(|pair| pair.reverse());
    }
    if let Some(PlayMode::For(side, phase)) = frame["mode"].as_str().and_then(PlayMode::from_name) {
        frame["mode"] = PlayMode::For(side.opponent(), phase).name().into();
    }
    let fouls = frame["fouls"].as_array_mut().into_iter().flatten();
    for side in fouls.filter_map(|foul| foul.get_mut("side")) {
        *side = u8::from(*side == 0).into();
    }
}
