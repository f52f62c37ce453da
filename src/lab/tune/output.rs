//! The files of a tuning run. Runs of other tasks and types can share their folder.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use plotters::prelude::*;
use rabona_kinematics::RobotType;

use super::{Checkpoint, Record};
use crate::Repertoire;
use crate::lab::files::{comment, write_atomically};
use crate::lab::picture::{FONT, INK, PALETTE, write_png};
use crate::lab::statistics::{mean, rounded};
use crate::lab::tasks::Task;

#[derive(Debug)]
pub struct Output {
    pub folder: PathBuf,
    pub task: Task,
    pub robot_type: RobotType,
}

impl Output {
    fn path(&self, extension: &str) -> PathBuf {
        self.folder.join(format!("{}-type{}.{extension}", self.task.name(), self.robot_type))
    }

    pub fn checkpoint(&self) -> PathBuf {
        self.path("checkpoint.json")
    }

    pub fn log(&self) -> PathBuf {
        self.path("csv")
    }

    pub fn curve(&self) -> PathBuf {
        self.path("png")
    }

    pub fn motion(&self, name: &str) -> PathBuf {
        self.folder.join(format!("type{}/{name}.toml", self.robot_type))
    }

    /// A file that the run would overwrite.
    pub fn existing(&self) -> Option<PathBuf> {
        let motions = self.task.files().iter().map(|name| self.motion(name));
        [self.checkpoint(), self.log(), self.curve()]
            .into_iter()
            .chain(motions)
            .find(|path| path.exists())
    }

    pub fn read_checkpoint(&self) -> Result<Option<Checkpoint>> {
        #[derive(serde::Deserialize)]
        struct Header {
            version: u32,
        }
        let read = |path: &Path| {
            let bytes = match std::fs::read(path) {
                Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
                bytes => bytes?,
            };
            let Header { version } = serde_json::from_slice(&bytes)?;
            ensure!(
                version == Checkpoint::VERSION,
                "version {version} is unknown; this release reads version {}",
                Checkpoint::VERSION
            );
            let checkpoint: Checkpoint = serde_json::from_slice(&bytes)?;
            ensure!(checkpoint.is_consistent(), "its parts do not fit together");
            Ok(Some(checkpoint))
        };
        read(&self.checkpoint())
            .with_context(|| format!("cannot resume from {}", self.checkpoint().display()))
    }

    pub fn write_checkpoint(&self, checkpoint: &Checkpoint) -> Result<()> {
        write_atomically(&self.checkpoint(), &serde_json::to_vec(checkpoint)?)
    }

    /// Writes these files of a repertoire, each under the command that made it.
    pub fn write_motions<'a>(
        &self,
        repertoire: &Repertoire,
        names: impl Iterator<Item = &'a str>,
        command: &str,
    ) -> Result<()> {
        let files = repertoire.to_files();
        names.into_iter().try_for_each(|name| {
            write_atomically(&self.motion(name), (comment(command) + &files[name]).as_bytes())
        })
    }

    pub fn write_log(&self, log: &[Record]) -> Result<()> {
        let mut table = csv::Writer::from_writer(Vec::new());
        for record in log {
            let mut row = record.clone();
            for value in [
                &mut row.seconds,
                &mut row.score,
                &mut row.best_candidate,
                &mut row.mean_candidate,
                &mut row.spread,
            ] {
                *value = rounded(*value, 4);
            }
            table.serialize(row)?;
        }
        write_atomically(&self.log(), &table.into_inner()?)
    }

    pub fn write_curve(&self, log: &[Record]) -> Result<()> {
        let generations = log.last().map_or(1, |record| record.generation) as f64;
        let (low, high) = log.iter().fold((0.0, 1e-3), |(low, high): (f64, f64), record| {
            (low.min(record.score), high.max(record.score))
        });
        write_png(&self.curve(), (900, 540), |canvas| {
            let mut chart = ChartBuilder::on(canvas)
                .caption(
                    format!("Tuning {}, robot type {}", self.task.name(), self.robot_type),
                    (FONT, 26, &INK),
                )
                .margin(16)
                .x_label_area_size(44)
                .y_label_area_size(56)
                .build_cartesian_2d(0.0..generations, low..high + 0.05 * (high - low))?;
            chart
                .configure_mesh()
                .max_light_lines(0)
                .bold_line_style(INK.mix(0.1))
                .label_style((FONT, 17, &INK))
                .x_label_formatter(&|generation| format!("{generation}"))
                .x_desc("generation")
                .y_desc("score")
                .draw()?;
            for (&name, colour) in self.task.files().iter().zip(PALETTE) {
                let scores: Vec<_> = log
                    .iter()
                    .filter(|record| record.motion == name)
                    .map(|record| record.score)
                    .collect();
                let points = |window: usize| {
                    let scores = &scores;
                    (1..=scores.len()).map(move |end| {
                        (end as f64, mean(&scores[end.saturating_sub(window)..end]))
                    })
                };
                chart.draw_series(LineSeries::new(points(1), colour.mix(0.25)))?;
                chart
                    .draw_series(LineSeries::new(
                        points(1 + scores.len() / 30),
                        colour.stroke_width(2),
                    ))?
                    .label(name)
                    .legend(move |(x, y)| {
                        PathElement::new([(x, y), (x + 20, y)], colour.stroke_width(2))
                    });
            }
            chart
                .configure_series_labels()
                .position(SeriesLabelPosition::LowerRight)
                .label_font((FONT, 17, &INK))
                .background_style(WHITE)
                .draw()?;
            Ok(())
        })
    }
}
