//! Pictures, drawn with a font of our own so that they need none on the machine.

use std::path::Path;
use std::sync::Once;

use anyhow::{Result, ensure};
use plotters::coord::Shift;
use plotters::prelude::*;

use super::files::ensure_new;

pub const FONT: &str = "sans-serif";
pub const INK: RGBColor = RGBColor(40, 44, 52);
pub const PALETTE: [RGBColor; 3] =
    [RGBColor(31, 119, 180), RGBColor(230, 110, 20), RGBColor(44, 150, 70)];

pub type Canvas<'a> = DrawingArea<BitMapBackend<'a>, Shift>;

/// Refuses a user's name for a picture before the work of making it.
pub fn ensure_new_png(path: &Path) -> Result<()> {
    let is_png = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"));
    ensure!(is_png, "{}: the name of a picture must end in .png", path.display());
    ensure_new(path)
}

/// What `draw` puts on a white canvas, as the bytes of a PNG file.
pub fn png(size: (u32, u32), draw: impl FnOnce(&Canvas<'_>) -> Result<()>) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, size.0, size.1);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&rgb_pixels(size, draw)?)?;
    writer.finish()?;
    Ok(bytes)
}

/// The same picture in memory: rows from the top, with a red, a green and a blue byte a pixel.
pub fn rgb_pixels(
    size: (u32, u32),
    draw: impl FnOnce(&Canvas<'_>) -> Result<()>,
) -> Result<Vec<u8>> {
    static REGISTER: Once = Once::new();
    REGISTER.call_once(|| {
        let font = plotters::style::register_font(
            FONT,
            FontStyle::Normal,
            epaint_default_fonts::UBUNTU_LIGHT,
        );
        assert!(font.is_ok(), "the embedded font is valid");
    });
    let mut pixels = vec![0; 3 * size.0 as usize * size.1 as usize];
    let canvas = BitMapBackend::with_buffer(&mut pixels, size).into_drawing_area();
    canvas.fill(&WHITE)?;
    draw(&canvas)?;
    drop(canvas);
    Ok(pixels)
}
