//! A learning curve as a picture.

use std::path::Path;

use anyhow::Result;
use plotters::prelude::*;

use crate::util::files::write_atomically;
use crate::util::picture::{FONT, INK, PALETTE, png};
use crate::util::statistics::mean;

/// A name, and points of time and score.
pub type Series<'a> = (&'a str, Vec<(f64, f64)>);

/// Draws each series faintly, and its running mean over that.
pub fn write_curve(path: &Path, title: &str, unit: &str, all_series: &[Series<'_>]) -> Result<()> {
    let points = || all_series.iter().flat_map(|(_, points)| points);
    let end = points().fold(1.0, |end: f64, &(time, _)| end.max(time));
    let (low, high) = points().fold((0.0, 1e-3), |(low, high): (f64, f64), &(_, score)| {
        (low.min(score), high.max(score))
    });
    let picture = png((900, 540), |canvas| {
        let mut chart = ChartBuilder::on(canvas)
            .caption(title, (FONT, 26, &INK))
            .margin(16)
            .x_label_area_size(44)
            .y_label_area_size(56)
            .build_cartesian_2d(0.0..end, low..high + 0.05 * (high - low))?;
        chart
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(INK.mix(0.1))
            .label_style((FONT, 17, &INK))
            .x_label_formatter(&|time| format!("{time}"))
            .x_desc(unit)
            .y_desc("score")
            .draw()?;
        for ((name, points), colour) in all_series.iter().zip(PALETTE) {
            let scores: Vec<_> = points.iter().map(|&(_, score)| score).collect();
            let smoothed = points.iter().enumerate().map(|(last, &(time, _))| {
                (time, mean(&scores[last.saturating_sub(scores.len() / 30)..=last]))
            });
            chart.draw_series(LineSeries::new(points.iter().copied(), colour.mix(0.25)))?;
            chart
                .draw_series(LineSeries::new(smoothed, colour.stroke_width(2)))?
                .label(*name)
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
    })?;
    write_atomically(path, &picture)
}
