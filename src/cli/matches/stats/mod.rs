//! `rabona stats`

mod events_csv;
mod game;
mod series;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use rabona_protocol::Side;

use self::events_csv::events_csv;
use self::game::Game;
use self::series::Series;
use super::table::print_game;
use crate::matches::map::write_map;
use crate::team::Team;
use crate::util::files::printable;
use crate::util::picture::ensure_new_png;
use crate::viewer::recording;

/// Print the statistics of a recorded game, a server's log or a series
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  rabona stats final
  rabona stats sparkmonitor.log --map shots.png
  rabona stats final.rpl3d --csv > events.csv
  rabona stats series --json")]
pub struct Arguments {
    /// What `match --record` or `watch --record` stored, a server's log, or a .rpl3d or .replay.
    /// Or a folder of those, or the --out folder of `match`, `compare` or `league`
    recording: PathBuf,
    /// Print one JSON object, with the events too
    #[arg(long)]
    json: bool,
    /// Print the events as CSV
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    /// Also draw the shots and passes into this new PNG file
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self, team: &Team) -> Result<()> {
        self.map.as_deref().map_or(Ok(()), ensure_new_png)?;
        match Series::read(&self.recording, team)? {
            Some(series) => self.show_series(&series),
            None => {
                let path = recording::find(&self.recording).pop();
                self.show_game(&Game::read(path.as_ref().unwrap_or(&self.recording), team)?)
            }
        }
    }

    fn show_game(&self, game: &Game) -> Result<()> {
        for flaw in &game.flaws {
            tracing::warn!("{flaw}, so these are the statistics of a part of the game");
        }
        if let Some(path) = &self.map {
            let caption = |side: Side| format!("{:.40} ({side})", printable(&game.names[side]));
            write_map(path, game.robot, &game.pitch, &Side::BOTH.map(caption), &game.events)?;
            tracing::info!("wrote {}", path.display());
        }
        if self.csv {
            say!("{}", events_csv([(None, game)])?.trim_end());
        } else if self.json {
            say!("{}", game.to_json());
        } else {
            print_game(&game.names, &game.totals)?;
        }
        Ok(())
    }

    fn show_series(&self, series: &Series) -> Result<()> {
        ensure!(
            series.has_events || !self.csv && self.map.is_none(),
            "--csv and --map need recordings, and {} holds only results; play with `match --record`",
            self.recording.display()
        );
        if let Some(path) = &self.map {
            series.write_map(path)?;
            tracing::info!("wrote {}", path.display());
        }
        if self.csv {
            series.left_out().for_each(|line| tracing::warn!("{line}"));
            let games = series.counted().map(|(name, _, game)| (Some(name), game));
            say!("{}", events_csv(games)?.trim_end());
        } else if self.json {
            say!("{}", series.to_json());
        } else {
            series.print()?;
        }
        Ok(())
    }
}
