//! Events as a table.

use anyhow::Result;
use serde::Serialize;

use super::game::Game;
use crate::analysis::event::EventKind;
use crate::util::files::printable;

const COLUMNS: [&str; 13] = [
    "time", "clock", "event", "side", "team", "player", "x", "y", "to_x", "to_y", "outcome",
    "receiver", "foul",
];

/// An event, in the order of [`COLUMNS`].
#[derive(Serialize)]
struct Line<'a> {
    time: f64,
    clock: f64,
    event: EventKind,
    side: String,
    team: String,
    player: Option<u8>,
    from: [f64; 2],
    to: [Option<f64>; 2],
    outcome: Option<String>,
    receiver: Option<u8>,
    foul: Option<&'a str>,
    /// Only a series has this column.
    #[serde(skip_serializing_if = "Option::is_none")]
    game: Option<String>,
}

/// The games of a series come with their names.
pub fn events_csv<'a>(
    games: impl IntoIterator<Item = (Option<&'a str>, &'a Game)>,
) -> Result<String> {
    let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(Vec::new());
    let mut games = games.into_iter().peekable();
    let game_column = games.peek().and_then(|(name, _)| name.and(Some("game")));
    writer.write_record(COLUMNS.into_iter().chain(game_column))?;
    for (name, game) in games {
        for event in &game.events {
            writer.serialize(Line {
                time: event.time,
                clock: event.clock,
                event: event.kind,
                side: event.side.to_string(),
                team: as_text(&game.names[event.side]),
                player: event.unum,
                from: event.from,
                to: event.to.map_or([None; 2], |to| to.map(Some)),
                outcome: event
                    .outcome
                    .map(|outcome| outcome.to_string())
                    .or(event.own_goal_by.map(|_| "own_goal".into())),
                receiver: event.receiver,
                foul: event.foul.as_deref(),
                game: name.map(as_text),
            })?;
        }
    }
    Ok(String::from_utf8(writer.into_inner()?)?)
}

/// A spreadsheet takes a cell such as `=1+1` for a formula and `007` for a number, even in quotes.
/// An apostrophe marks it as text.
fn as_text(name: &str) -> String {
    let mark = if name.starts_with(char::is_alphabetic) { "" } else { "'" };
    format!("{mark}{}", printable(name))
}
