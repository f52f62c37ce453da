//! `rabona stats`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use rabona_protocol::Side;
use serde::Serialize;
use serde_json::json;

use super::table::{print_game, printable};
use crate::env::analysis::analyser::Analyser;
use crate::env::analysis::event::{Event, EventKind, Outcome};
use crate::matches::map::write_map;
use crate::team::Team;
use crate::util::files::quoted;
use crate::util::picture::ensure_new_png;
use crate::viewer::games::open_game;
use crate::viewer::recording::{self, Recording};

const COLUMNS: [&str; 13] = [
    "time", "clock", "event", "side", "team", "player", "x", "y", "to_x", "to_y", "outcome",
    "receiver", "foul",
];

/// Print the statistics of a recorded game or a server's log
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  rabona stats final
  rabona stats sparkmonitor.log --map shots.png
  rabona stats final --csv > events.csv")]
pub struct Arguments {
    /// What `match --record` or `watch --record` stored, or a server's log
    recording: PathBuf,
    /// Print one JSON object, with the events too
    #[arg(long)]
    json: bool,
    /// Print the events as CSV
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    /// Also draw the shots and passes into this PNG file
    #[arg(long, value_name = "FILE", alias = "png")]
    map: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self, team: &Team) -> Result<()> {
        self.map.as_deref().map_or(Ok(()), ensure_new_png)?;
        let recording = self.open(team)?;
        let (mut analyser, mut is_whole) =
            (Analyser::new(recording.pitch()), !recording.is_cut_short());
        let (mut names, mut end) = (Side::BOTH.map(|side| side.to_string()), None);
        for frame in recording.snapshots() {
            let Ok((time, snapshot)) = frame.inspect_err(|error| tracing::warn!("{error:#}"))
            else {
                is_whole = false;
                continue;
            };
            analyser.observe(time, &snapshot);
            end = Some(time);
            for (name, known) in
                names.iter_mut().zip(snapshot.teams).filter(|(_, known)| !known.is_empty())
            {
                *name = known;
            }
        }
        ensure!(end.is_some(), "{} has no frame that can be read", self.recording.display());
        if !is_whole {
            tracing::warn!(
                "the recording is cut short or damaged, so these are the statistics of a part of the game"
            );
        }
        analyser.finish();
        let (totals, mut events) = (analyser.totals(), analyser.events().to_vec());
        events.sort_by(|a, b| a.time.total_cmp(&b.time));

        if let Some(path) = &self.map {
            write_map(
                path,
                &recording.pitch(),
                &names.each_ref().map(|name| printable(name)),
                &events,
            )?;
            tracing::info!("wrote {}", path.display());
        }
        if self.csv {
            say!("{}", events_csv(&names, &events)?.trim_end());
        } else if self.json {
            let [left, right] = &totals;
            say!(
                "{}",
                json!({ "seconds": end, "whole": is_whole, "ball_in_right_half": analyser.ball_in_right_half(), "left": left, "right": right, "names": names, "events": events })
            );
        } else {
            print_game(&names, &totals)?;
        }
        Ok(())
    }

    fn open(&self, team: &Team) -> Result<Recording> {
        let games = recording::find(&self.recording);
        match &games[..] {
            _ if games.is_empty() || Recording::is_in(&self.recording) => {
                open_game(&self.recording, team)
            }
            [only] => Recording::open(only),
            _ => anyhow::bail!(
                "{} holds {} games; name one, such as {}",
                self.recording.display(),
                games.len(),
                quoted(&games[0])
            ),
        }
    }
}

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
    outcome: Option<Outcome>,
    receiver: Option<u8>,
    foul: Option<&'a str>,
}

fn events_csv(names: &[String; 2], events: &[Event]) -> Result<String> {
    let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(Vec::new());
    writer.write_record(COLUMNS)?;
    for event in events {
        writer.serialize(Line {
            time: event.time,
            clock: event.clock,
            event: event.kind,
            side: event.side.to_string(),
            team: as_text(&names[event.side]),
            player: event.unum,
            from: event.from,
            to: event.to.map_or([None; 2], |to| to.map(Some)),
            outcome: event.outcome,
            receiver: event.receiver,
            foul: event.foul.as_deref(),
        })?;
    }
    Ok(String::from_utf8(writer.into_inner()?)?)
}

/// A spreadsheet takes a cell such as `=1+1` for a formula and `007` for a number, even in quotes.
/// An apostrophe marks it as text.
fn as_text(name: &str) -> String {
    let mark = if name.starts_with(char::is_alphabetic) { "" } else { "'" };
    format!("{mark}{}", printable(name))
}
