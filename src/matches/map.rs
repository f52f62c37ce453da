//! Pictures of the pitch from above: each team's shots and passes, or one moment.

use std::path::Path;

use anyhow::Result;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use rabona_kinematics::frames::Field;
use rabona_kinematics::{Robot, Vec2};
use rabona_protocol::{Pitch, Side, Snapshot};

use crate::analysis::event::{Event, EventKind, Outcome};
use crate::util::files::create_new;
use crate::util::picture::{Canvas, FONT, INK, PALETTE, png};
use crate::viewer::description::lines;

/// In pixels. Each team has a panel, with a caption above it and the legend below both.
const PANEL_WIDTH: u32 = 800;
const CAPTION_HEIGHT: u32 = 44;
const LEGEND_HEIGHT: u32 = 40;
/// The ground that is shown round the pitch, as a share of its length.
const SURROUND: f64 = 0.04;
const LINES: RGBColor = RGBColor(150, 160, 150);
const GRASS: RGBColor = RGBColor(243, 248, 241);

type Panel<'a> = DrawingArea<BitMapBackend<'a>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;

/// How one class of events is drawn: a dot where the ball was kicked, and a line to where it went.
struct Mark {
    label: &'static str,
    colour: RGBColor,
    width: u32,
    holds: fn(&Event) -> bool,
}

/// Later ones are drawn on top.
const MARKS: [Mark; 5] = [
    Mark {
        label: "pass lost",
        colour: RGBColor(175, 175, 185),
        width: 1,
        holds: |event| event.kind == EventKind::Pass && event.outcome != Some(Outcome::Completed),
    },
    Mark {
        label: "pass completed",
        colour: PALETTE[0],
        width: 1,
        holds: |event| event.outcome == Some(Outcome::Completed),
    },
    Mark {
        label: "shot wide or blocked",
        colour: INK,
        width: 1,
        holds: |event| matches!(event.outcome, Some(Outcome::OffTarget | Outcome::Blocked)),
    },
    Mark {
        label: "shot saved",
        colour: PALETTE[1],
        width: 2,
        holds: |event| event.outcome == Some(Outcome::Saved),
    },
    Mark {
        label: "goal",
        colour: PALETTE[2],
        width: 2,
        holds: |event| event.outcome == Some(Outcome::Goal),
    },
];

/// Both teams are shown attacking to the right.
pub fn write_map(
    path: &Path,
    robot: Robot,
    pitch: &Pitch,
    captions: &[String; 2],
    events: &[Event],
) -> Result<()> {
    let [x, y] = [pitch.length, pitch.width].map(|size| size / 2.0 + SURROUND * pitch.length);
    let height = CAPTION_HEIGHT + (f64::from(PANEL_WIDTH) * (y / x).min(2.0)) as u32;
    let picture = png((2 * PANEL_WIDTH, height + LEGEND_HEIGHT), |canvas| {
        let (panels, legend) = canvas.split_vertically(height);
        for (side, area) in Side::BOTH.into_iter().zip(panels.split_evenly((1, 2))) {
            let (caption, area) = area.split_vertically(CAPTION_HEIGHT);
            let text = format!("{}, attacking to the right", captions[side]);
            caption.draw_text(&text, &(FONT, 24).into_font().color(&INK), (28, 16))?;
            let chart = ChartBuilder::on(&area).build_cartesian_2d(-x..x, -y..y)?;
            draw_pitch(chart.plotting_area(), robot, pitch)?;
            draw_events(chart.plotting_area(), side, events)?;
        }
        draw_legend(&legend)
    })?;
    create_new(path, &picture)
}

/// One moment of a game, from above.
pub fn draw_snapshot(canvas: &Canvas<'_>, snapshot: &Snapshot) -> Result<()> {
    let pitch = &snapshot.pitch;
    let [x, y] = [pitch.length, pitch.width].map(|size| size / 2.0 + SURROUND * pitch.length);
    let chart = ChartBuilder::on(canvas).build_cartesian_2d(-x..x, -y..y)?;
    let (panel, place) = (chart.plotting_area(), |point: Vec2<Field>| (point.x(), point.y()));
    draw_pitch(panel, snapshot.robot, pitch)?;
    for player in &snapshot.players {
        let (pose, colour) = (player.torso.on_ground(), PALETTE[player.id.side as usize]);
        let ahead = pose.position + Vec2::from_angle(pose.heading) * 0.6;
        panel.draw(&Circle::new(place(pose.position), 5, colour.filled()))?;
        panel.draw(&PathElement::new([pose.position, ahead].map(place), colour.stroke_width(2)))?;
    }
    panel.draw(&Circle::new(place(snapshot.ball.xy()), 3, INK.filled()))?;
    let ([left, right], clock) = (snapshot.score, snapshot.clock);
    let caption = format!("{left}:{right}  {clock:.1} s  {}", snapshot.mode.name());
    Ok(canvas.draw_text(&caption, &(FONT, 18).into_font().color(&INK), (26, 3))?)
}

fn draw_pitch(panel: &Panel<'_>, robot: Robot, pitch: &Pitch) -> Result<()> {
    let (x, y, post) = (pitch.length / 2.0, pitch.width / 2.0, pitch.goal_width / 2.0);
    panel.draw(&Rectangle::new([(-x, y), (x, -y)], GRASS.filled()))?;
    for line in lines(robot, pitch) {
        panel.draw(&PathElement::new(line.map(<(f64, f64)>::from), LINES))?;
    }
    for end in [-1.0, 1.0] {
        panel.draw(&Rectangle::new(
            [(end * x, post), (end * (x + pitch.goal_depth), -post)],
            LINES,
        ))?;
    }
    Ok(())
}

fn draw_events(panel: &Panel<'_>, side: Side, events: &[Event]) -> Result<()> {
    let place = |[x, y]: [f64; 2]| (side.attack_sign() * x, side.attack_sign() * y);
    for mark in &MARKS {
        for event in events.iter().filter(|event| event.side == side && (mark.holds)(event)) {
            let ends = [event.from, event.to.unwrap_or(event.from)].map(place);
            panel.draw(&PathElement::new(ends, mark.colour.stroke_width(mark.width)))?;
            panel.draw(&Circle::new(ends[0], 2 + mark.width, mark.colour.filled()))?;
        }
    }
    Ok(())
}

fn draw_legend(legend: &Canvas<'_>) -> Result<()> {
    let (font, middle) = ((FONT, 20).into_font().color(&INK), LEGEND_HEIGHT as i32 / 2 - 4);
    let mut x = 32;
    for mark in MARKS.iter().rev() {
        legend.draw(&PathElement::new(
            [(x, middle), (x + 30, middle)],
            mark.colour.stroke_width(mark.width),
        ))?;
        legend.draw(&Circle::new((x, middle), 2 + mark.width, mark.colour.filled()))?;
        legend.draw_text(mark.label, &font, (x + 40, middle - 9))?;
        x += 80 + legend.estimate_text_size(mark.label, &font)?.0 as i32;
    }
    Ok(())
}
