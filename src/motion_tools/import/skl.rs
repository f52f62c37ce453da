//! UT Austin Villa's `.skl`: skills of states, which set targets for a PD controller and then wait.

use std::collections::HashMap;
use std::path::PathBuf;

use rabona_kinematics::{BodySide, Joint, Joints, Limb, RobotType};
use rabona_protocol::CYCLE;

use super::{Import, finite, set};
use crate::document::{FileError, Place, read_text, unknown};
use crate::motion::{Interpolation, Keyframe, Selection, whole_cycles};

const MOST_PARENTHESES: u32 = 64;

/// Each limb's name for `reset`, the prefix of its effectors, and the angles that a reset gives the
/// left one, in degrees. They are part of what the format means.
const LIMBS: [(&str, &str, Limb, &[f64]); 5] = [
    ("HEAD", "EFF_H", Limb::Head, &[0.0, -45.0]),
    ("ARM_LEFT", "EFF_LA", Limb::Arm(BodySide::Left), &ARM_RESET),
    ("ARM_RIGHT", "EFF_RA", Limb::Arm(BodySide::Right), &ARM_RESET),
    ("LEG_LEFT", "EFF_LL", Limb::Leg(BodySide::Left), &LEG_RESET),
    ("LEG_RIGHT", "EFF_RL", Limb::Leg(BodySide::Right), &LEG_RESET),
];
const ARM_RESET: [f64; 4] = [-50.0, 30.0, 0.0, -50.0];
const LEG_RESET: [f64; 7] = [0.0, 6.0, 18.0, -30.0, 18.0, -6.0, 0.0];

pub type Parameters = HashMap<String, f64>;

/// Reads lines of a name and a number. Later files win.
pub fn read_parameters(paths: &[PathBuf]) -> Result<Parameters, FileError> {
    let mut parameters = Parameters::new();
    for path in paths {
        for line in read_text(path)?.lines() {
            let mut words = line.split_whitespace();
            parameters.extend(words.next().map(str::to_owned).zip(words.next().and_then(finite)));
        }
    }
    Ok(parameters)
}

#[derive(Clone, Copy, Debug)]
struct Word<'a> {
    text: &'a str,
    line: usize,
}

fn words(text: &str) -> Vec<Word<'_>> {
    let lines = text.lines().map(|line| line.split('#').next().unwrap_or_default()).zip(1..);
    let words = lines.flat_map(|(code, line)| {
        let pieces = code.split_whitespace().flat_map(|word| word.split_inclusive(['(', ')']));
        let pieces = pieces.flat_map(|piece| match piece.strip_suffix(['(', ')']) {
            Some(before) => [before, &piece[before.len()..]],
            None => [piece, ""],
        });
        pieces.filter(|text| !text.is_empty()).map(move |text| Word { text, line })
    });
    words.collect()
}

pub fn convert(
    file: &Place,
    text: &str,
    wanted: Option<&str>,
    parameters: &Parameters,
) -> Result<Import, FileError> {
    let words = words(text);
    // Each skill's name, the skill whose states it has, and whether it mirrors them.
    let skills: Vec<_> = (0..words.len())
        .filter_map(|at| match &words[at..] {
            [keyword, name, ..] if keyword.text == "STARTSKILL" => Some((*name, name.text, false)),
            [keyword, source, name, ..] if keyword.text == "REFLECTSKILL" => {
                Some((*name, source.text, true))
            }
            _ => None,
        })
        .collect();
    let missing =
        |name: &str| file.error(unknown("skill", name, skills.iter().map(|(name, ..)| name.text)));
    let &(chosen, source, is_mirrored) = match wanted {
        Some(wanted) => skills
            .iter()
            .find(|(name, ..)| name.text.eq_ignore_ascii_case(wanted))
            .ok_or_else(|| missing(wanted))?,
        None => skills.first().ok_or_else(|| file.error("there is no STARTSKILL"))?,
    };
    let start = words
        .windows(2)
        .position(|pair| pair[0].text == "STARTSKILL" && pair[1].text == source)
        .ok_or_else(|| missing(source))?;

    let words = words[start + 2..].iter().copied();
    let mut converter = Converter {
        file,
        words,
        parameters,
        is_mirrored,
        line: chosen.line,
        targets: Joints::default(),
        import: Import::default(),
    };
    converter.skill()?;
    for (name, ..) in
        skills.iter().filter(|(name, ..)| wanted.is_none() && name.text != chosen.text)
    {
        converter.import.left_out.add(
            &file.at_line(name.line),
            format!("another skill; import it with --skill {}", name.text.escape_debug()),
        );
    }
    Ok(converter.import)
}

struct Converter<'a, I> {
    file: &'a Place,
    words: I,
    parameters: &'a Parameters,
    is_mirrored: bool,
    /// Of the last word.
    line: usize,
    /// In degrees, before any mirroring.
    targets: Joints<Option<f64>>,
    import: Import,
}

impl<'a, I: Iterator<Item = Word<'a>>> Converter<'a, I> {
    fn error(&self, problem: impl std::fmt::Display) -> FileError {
        self.file.at_line(self.line).error(problem)
    }

    fn leave_out(&mut self, what: impl std::fmt::Display) {
        self.import.left_out.add(&self.file.at_line(self.line), what);
    }

    fn next(&mut self) -> Result<&'a str, FileError> {
        let word = self.words.next().ok_or_else(|| self.error("the file ends inside a skill"))?;
        self.line = word.line;
        Ok(word.text)
    }

    /// The next word, unless it is the one that closes a block.
    fn until(&mut self, end: &str) -> Result<Option<&'a str>, FileError> {
        Ok(Some(self.next()?).filter(|word| *word != end))
    }

    fn skill(&mut self) -> Result<(), FileError> {
        self.import.motion.interpolation = Interpolation::Pursuit;
        while let Some(word) = self.until("ENDSKILL")? {
            if word != "STARTSTATE" {
                return Err(self.error(format!(
                    "expected STARTSTATE or ENDSKILL, not `{}`",
                    word.escape_debug()
                )));
            }
            let mut keyframe = Keyframe { seconds: CYCLE, ..Keyframe::default() };
            while let Some(command) = self.until("ENDSTATE")? {
                self.command(command, &mut keyframe)?;
            }
            self.import.motion.keyframes.push(keyframe);
        }
        Ok(())
    }

    fn command(&mut self, command: &str, keyframe: &mut Keyframe) -> Result<(), FileError> {
        match command {
            "settar" | "inctar" | "setscale" => {
                while let Some(name) = self.until("end")? {
                    match (effector(name), self.value(0)?) {
                        (None, _) => {
                            self.leave_out(format!("unknown effector `{}`", name.escape_debug()))
                        }
                        (Some(joint), Some(value)) => self.apply(command, joint, value, keyframe),
                        (Some(_), None) => {}
                    }
                }
            }
            "reset" => {
                while let Some(name) = self.until("end")? {
                    let Some(&(.., limb, angles)) = LIMBS.iter().find(|(known, ..)| *known == name)
                    else {
                        self.leave_out(format!("unknown limb `{}`", name.escape_debug()));
                        continue;
                    };
                    for (&joint, &degrees) in limb.joints().iter().zip(angles) {
                        let sign = if joint.on(BodySide::Left) == joint {
                            1.0
                        } else {
                            joint.mirror_sign()
                        };
                        self.apply("settar", joint, sign * degrees, keyframe);
                    }
                }
            }
            "wait" => {
                keyframe.seconds = self.value(0)?.map_or(CYCLE, whole_cycles);
                if self.until("end")?.is_some() {
                    return Err(self.error("expected `end` after the time to wait"));
                }
            }
            _ => {
                self.leave_out(format!(
                    "`{}` has no counterpart in keyframes",
                    command.escape_debug()
                ));
                while self
                    .until(if command == "STARTCURVE" { "ENDCURVE" } else { "end" })?
                    .is_some()
                {}
            }
        }
        Ok(())
    }

    fn apply(&mut self, command: &str, joint: Joint, value: f64, keyframe: &mut Keyframe) {
        let (image, sign) =
            if self.is_mirrored { (joint.mirrored(), joint.mirror_sign()) } else { (joint, 1.0) };
        let degrees = match (command, self.targets[joint]) {
            ("setscale", _) => {
                keyframe.gains.retain(|(selection, _)| selection.joint() != image);
                return keyframe.gains.push((Selection::One(image), value));
            }
            ("inctar", Some(before)) => before + value,
            ("inctar", None) => {
                return self.leave_out(format!(
                    "`inctar` on {}, whose target this skill has not set",
                    joint.name()
                ));
            }
            _ => value,
        };
        // Targets stop at the joints' limits there, which matters for the next `inctar`.
        let link = RobotType::ALL[4].model().link(joint);
        let degrees =
            link.map_or(degrees, |link| link.clamp(degrees.to_radians(), 0.0).to_degrees());
        self.targets[joint] = Some(degrees);
        set(keyframe, image, sign * degrees);
    }

    /// A number, a `$parameter`, or `( value operator value )`. It is missing if a parameter is.
    fn value(&mut self, depth: u32) -> Result<Option<f64>, FileError> {
        let word = self.next()?;
        if word == "(" && depth >= MOST_PARENTHESES {
            Err(self.error(format!(
                "parentheses are nested deeper than the limit of {MOST_PARENTHESES}"
            )))
        } else if word == "(" {
            let mut value = self.value(depth + 1)?;
            while let Some(operator) = self.until(")")? {
                let operands = value.zip(self.value(depth + 1)?);
                value = match operator {
                    "+" => operands.map(|(a, b)| a + b),
                    "-" => operands.map(|(a, b)| a - b),
                    "*" => operands.map(|(a, b)| a * b),
                    "/" => operands.map(|(a, b)| a / b),
                    _ => {
                        return Err(
                            self.error(format!("unknown operator `{}`", operator.escape_debug()))
                        );
                    }
                };
            }
            Ok(value)
        } else if let Some((sign, name)) =
            word.split_once('$').filter(|(sign, _)| ["", "-"].contains(sign))
        {
            let value =
                self.parameters.get(name).map(|value| if sign == "-" { -value } else { *value });
            if value.is_none() {
                self.leave_out(format!(
                    "`${}` has no value; give its file with --params",
                    name.escape_debug()
                ));
            }
            Ok(value)
        } else {
            finite(word).map(Some).ok_or_else(|| {
                self.error(format!("expected a number, not `{}`", word.escape_debug()))
            })
        }
    }
}

fn effector(name: &str) -> Option<Joint> {
    LIMBS.iter().find_map(|(_, prefix, limb, _)| {
        let number: usize = name.strip_prefix(prefix)?.parse().ok()?;
        limb.joints().get(number.checked_sub(1)?).copied()
    })
}
