//! The orders that draw.

use rabona_kinematics::Vec2;
use rabona_kinematics::frames::Field;

use super::Skills;
use super::canvas::{Colour, MAX_DRAWINGS, Shape, label};

/// A drawing lasts for one cycle. One with a number that is not finite is left out.
impl Skills {
    /// A player's further drawings in one cycle are left out.
    pub const MAX_DRAWINGS: usize = MAX_DRAWINGS;

    /// Whether this cycle has room for another drawing.
    pub fn can_draw(&self) -> bool {
        self.canvas.has_room()
    }

    /// Marks a point in the viewer, in recordings and in RoboViz, in this cycle.
    pub fn draw_point(&mut self, point: Vec2<Field>, colour: Colour) {
        self.canvas.add(point, Shape::Point, colour);
    }

    /// Likewise, a line.
    pub fn draw_line(&mut self, from: Vec2<Field>, to: Vec2<Field>, colour: Colour) {
        if to.is_finite() {
            self.canvas.add(from, Shape::Line { to }, colour);
        }
    }

    /// Likewise, a circle.
    pub fn draw_circle(&mut self, centre: Vec2<Field>, radius: f64, colour: Colour) {
        if radius.is_finite() {
            self.canvas.add(centre, Shape::Circle { radius: radius.abs() }, colour);
        }
    }

    /// Likewise, a text of up to 40 bytes.
    pub fn draw_text(&mut self, point: Vec2<Field>, text: &str, colour: Colour) {
        self.canvas.add(point, Shape::Text(label(text)), colour);
    }
}
