//! What a behaviour draws on the pitch, for the viewer, recordings and RoboViz.

use std::fmt;
use std::str::FromStr;

use arrayvec::ArrayString;
use rabona_kinematics::Vec2;
use rabona_kinematics::frames::Field;

/// Those of one player in one cycle. A full match's frames then stay within a chunk's limit.
pub const MAX_DRAWINGS: usize = 64;

/// A name or a note in the viewer.
pub type Label = ArrayString<40>;

/// As much of the text as fits.
pub fn label(text: &str) -> Label {
    let mut label = Label::new();
    label.push_str(&text[..text.floor_char_boundary(label.capacity())]);
    label
}

/// Red, green and blue. As text, it is a constant's name in lower case, or `#rrggbb`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour(pub [u8; 3]);

#[allow(missing_docs, reason = "their names say it")]
impl Colour {
    pub const WHITE: Self = Self([255, 255, 255]);
    pub const BLACK: Self = Self([0, 0, 0]);
    pub const RED: Self = Self([255, 60, 60]);
    pub const ORANGE: Self = Self([255, 160, 40]);
    pub const YELLOW: Self = Self([255, 240, 60]);
    pub const GREEN: Self = Self([130, 255, 110]);
    pub const CYAN: Self = Self([60, 240, 255]);
    pub const BLUE: Self = Self([60, 110, 255]);
    pub const MAGENTA: Self = Self([255, 80, 255]);
}

const NAMED_COLOURS: [(&str, Colour); 9] = [
    ("white", Colour::WHITE),
    ("black", Colour::BLACK),
    ("red", Colour::RED),
    ("orange", Colour::ORANGE),
    ("yellow", Colour::YELLOW),
    ("green", Colour::GREEN),
    ("cyan", Colour::CYAN),
    ("blue", Colour::BLUE),
    ("magenta", Colour::MAGENTA),
];

/// A text that names no [`Colour`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a colour is #rrggbb or one of {}, not {:?}", NAMED_COLOURS.map(|it| it.0).join(", "), .0)]
pub struct ColourError(String);

impl FromStr for Colour {
    type Err = ColourError;

    fn from_str(text: &str) -> Result<Self, ColourError> {
        let named = NAMED_COLOURS.iter().find(|(name, _)| *name == text).map(|it| it.1);
        let is_hex = |it: &&str| it.len() == 6 && it.bytes().all(|byte| byte.is_ascii_hexdigit());
        let coded = || {
            let number = u32::from_str_radix(text.strip_prefix('#').filter(is_hex)?, 16).ok()?;
            let [_, channels @ ..] = number.to_be_bytes();
            Some(Self(channels))
        };
        named.or_else(coded).ok_or_else(|| ColourError(text.to_owned()))
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(f, "#{red:02x}{green:02x}{blue:02x}")
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Point,
    Line { to: Vec2<Field> },
    Circle { radius: f64 },
    Text(Label),
}

/// A shape on the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Drawing {
    pub at: Vec2<Field>,
    pub shape: Shape,
    pub colour: Colour,
}

/// One cycle's drawings. They are on the heap, as most players have none.
#[derive(Clone, Debug, Default)]
pub struct Canvas {
    pub drawings: Vec<Drawing>,
    is_fresh: bool,
}

impl Canvas {
    /// Lets the drawings lapse, unless they are of this cycle.
    pub fn end_thinking(&mut self) {
        if !std::mem::take(&mut self.is_fresh) {
            self.drawings.clear();
        }
    }

    pub fn has_room(&self) -> bool {
        !self.is_fresh || self.drawings.len() < MAX_DRAWINGS
    }

    pub fn add(&mut self, at: Vec2<Field>, shape: Shape, colour: Colour) {
        if !std::mem::replace(&mut self.is_fresh, true) {
            self.drawings.clear();
        }
        if at.is_finite() && self.has_room() {
            self.drawings.push(Drawing { at, shape, colour });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_colour_is_a_name_or_six_digits() {
        assert_eq!("red".parse(), Ok(Colour::RED));
        assert_eq!("#00A0ff".parse::<Colour>().unwrap().to_string(), "#00a0ff");
        for text in ["", "Red", "#fff", "#+12345", "00a0ff"] {
            assert!(text.parse::<Colour>().unwrap_err().to_string().contains("magenta"), "{text}");
        }
    }

    #[test]
    fn drawings_last_for_a_cycle_and_are_limited() {
        let mut canvas = Canvas::default();
        let counts = [100, 2, 0].map(|count| {
            (0..count).for_each(|_| canvas.add(Vec2::zero(), Shape::Point, Colour::RED));
            canvas.end_thinking();
            canvas.drawings.len()
        });
        assert_eq!(counts, [MAX_DRAWINGS, 2, 0]);
    }
}
