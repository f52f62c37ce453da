//! Turns the team files of earlier releases into today's. No other code knows their former keys.

use crate::document::Entry;

/// The keys of the former `[tactics.block]`, each with its default for the default robot.
const BLOCK: [(&str, f64); 5] = [
    ("range", 0.0),
    ("margin", 0.1),
    ("opponent_distance", 0.9),
    ("distance", 0.6),
    ("patience", 1.5),
];

/// The file without the keys that are gone, and a warning for each that it had changed.
pub fn migrated(mut file: Entry) -> (Entry, Vec<String>) {
    let mut warnings = Vec::new();
    for (key, default) in BLOCK {
        let Some(entry) = file.remove(&["tactics", "block", key]) else { continue };
        if entry.number().ok() != Some(default) {
            let problem = "has no effect any more, as the block is gone; remove it";
            warnings.push(format!("{}: `tactics.block.{key}` {problem}", entry.place));
        }
    }
    let mut rest = file.clone();
    let is_emptied =
        rest.remove(&["tactics", "block"]).is_some_and(|it| it.table().is_ok_and(<[_]>::is_empty));
    (if is_emptied { rest } else { file }, warnings)
}
