//! Pictures, drawn with a font of our own so that they need none on the machine.

use std::path::Path;
use std::sync::Once;

use anyhow::{Context, Result};
use plotters::coord::Shift;
use plotters::prelude::*;

pub const FONT: &str = "sans-serif";
pub const INK: RGBColor = RGBColor(40, 44, 52);
pub const PALETTE: [RGBColor; 3] =
    [RGBColor(31, 119, 180), RGBColor(230, 110, 20), RGBColor(44, 150, 70)];

pub type Canvas<'a> = DrawingArea<BitMapBackend<'a>, Shift>;

/// Writes what `draw` puts on a white canvas.
pub fn write_png(
    path: &Path,
    size: (u32, u32),
    draw: impl FnOnce(&Canvas<'_>) -> Result<()>,
) -> Result<()> {
    let canvas = BitMapBackend::new(path, size).into_drawing_area();
    draw_on_white(&canvas, draw)?;
    canvas.present().with_context(|| format!("cannot write {}", path.display()))
}

/// The same picture in memory: rows from the top, with a red, a green and a blue byte a pixel.
pub fn rgb_pixels(
    size: (u32, u32),
    draw: impl FnOnce(&Canvas<'_>) -> Result<()>,
) -> Result<Vec<u8>> {
    let mut pixels = vec![0; 3 * size.0 as usize * size.1 as usize];
    draw_on_white(&BitMapBackend::with_buffer(&mut pixels, size).into_drawing_area(), draw)?;
    Ok(pixels)
}

fn draw_on_white(canvas: &Canvas<'_>, draw: impl FnOnce(&Canvas<'_>) -> Result<()>) -> Result<()> {
    static REGISTER: Once = Once::new();
    REGISTER.call_once(|| {
        let font = plotters::style::register_font(
            FONT,
            FontStyle::Normal,
            epaint_default_fonts::UBUNTU_LIGHT,
        );
        assert!(font.is_ok(), "the embedded font is valid");
    });
    canvas.fill(&WHITE)?;
    draw(canvas)
}
