//! Parses a skill, and turns each of its states into a keyframe.

use std::iter::Peekable;

use rabona_kinematics::{BodySide, Joint, Joints, Limb, RobotType};
use rabona_protocol::CYCLE;

use super::parameters::Parameters;
use super::tokens::Token;
use crate::document::{FileError, Place, unknown};
use crate::motion::{Interpolation, Keyframe, Selection, whole_cycles};
use crate::motion_tools::import::converted::{Converted, finite, set_angle};

const MAX_NESTING: u32 = 64;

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

pub fn convert(
    file: &Place,
    text: &str,
    wanted: Option<&str>,
    parameters: &Parameters,
) -> Result<Converted, FileError> {
    let tokens = parameters.substitute(text).map_err(|error| file.error(error))?;
    // Each skill's name, the skill whose states it has, and whether it mirrors them.
    let skills: Vec<_> = (0..tokens.len())
        .filter_map(|at| match &tokens[at..] {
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
    let start = tokens
        .windows(2)
        .position(|pair| pair[0].text == "STARTSKILL" && pair[1].text == source)
        .ok_or_else(|| missing(source))?;

    let tokens = tokens[start + 2..].iter().copied().peekable();
    let mut converter = Converter {
        file,
        tokens,
        is_mirrored,
        line: chosen.line,
        targets: Joints::default(),
        converted: Converted::default(),
    };
    converter.skill()?;
    for (name, ..) in
        skills.iter().filter(|(name, ..)| wanted.is_none() && name.text != chosen.text)
    {
        converter.converted.left_out.add(
            &file.at_line(name.line),
            format!("another skill; import it with --skill {}", name.text.escape_debug()),
        );
    }
    Ok(converter.converted)
}

struct Converter<'a, I: Iterator> {
    file: &'a Place,
    tokens: Peekable<I>,
    is_mirrored: bool,
    /// Of the last token.
    line: usize,
    /// In degrees, before any mirroring.
    targets: Joints<Option<f64>>,
    converted: Converted,
}

impl<'a, I: Iterator<Item = Token<'a>>> Converter<'a, I> {
    fn error(&self, problem: impl std::fmt::Display) -> FileError {
        self.file.at_line(self.line).error(problem)
    }

    fn expected(&self, wanted: &str, found: &str) -> FileError {
        self.error(format!("expected {wanted}, not `{}`", found.escape_debug()))
    }

    fn leave_out(&mut self, what: impl std::fmt::Display) {
        self.converted.left_out.add(&self.file.at_line(self.line), what);
    }

    fn next(&mut self) -> Result<&'a str, FileError> {
        let token = self.tokens.next().ok_or_else(|| self.error("the file ends inside a skill"))?;
        self.line = token.line;
        Ok(token.text)
    }

    fn next_if(&mut self, texts: [&str; 2]) -> Option<&'a str> {
        self.tokens.next_if(|token| texts.contains(&token.text)).map(|token| token.text)
    }

    /// The next token, unless it is the one that closes a block.
    fn until(&mut self, end: &str) -> Result<Option<&'a str>, FileError> {
        Ok(Some(self.next()?).filter(|token| *token != end))
    }

    fn skill(&mut self) -> Result<(), FileError> {
        self.converted.motion.interpolation = Interpolation::Pursuit;
        while let Some(token) = self.until("ENDSKILL")? {
            if token != "STARTSTATE" {
                return Err(self.expected("STARTSTATE or ENDSKILL", token));
            }
            let mut keyframe = Keyframe { seconds: CYCLE, ..Keyframe::default() };
            while let Some(command) = self.until("ENDSTATE")? {
                self.command(command, &mut keyframe)?;
            }
            self.converted.motion.keyframes.push(keyframe);
        }
        Ok(())
    }

    fn command(&mut self, command: &str, keyframe: &mut Keyframe) -> Result<(), FileError> {
        match command {
            "settar" | "inctar" | "setscale" => {
                while let Some(name) = self.until("end")? {
                    match (effector(name), self.value()?) {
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
                    for (&joint, &degrees) in
                        rabona_kinematics::nao::limb_joints(limb).iter().zip(angles)
                    {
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
                keyframe.seconds = self.value()?.map_or(CYCLE, whole_cycles);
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
        // UT Austin Villa clamps targets to the joints' limits, which affects the next `inctar`.
        let link = RobotType::NAO[4].model().link(joint);
        let degrees =
            link.map_or(degrees, |link| link.clamp(degrees.to_radians(), 0.0).to_degrees());
        self.targets[joint] = Some(degrees);
        set_angle(keyframe, image, sign * degrees);
    }

    /// An arithmetic expression. It has no value if a parameter in it has none.
    fn value(&mut self) -> Result<Option<f64>, FileError> {
        match self.sum(0)? {
            Some(value) if !value.is_finite() => Err(self.error("the value is not finite")),
            value => Ok(value),
        }
    }

    fn sum(&mut self, depth: u32) -> Result<Option<f64>, FileError> {
        let mut sum = self.product(depth)?;
        while let Some(operator) = self.next_if(["+", "-"]) {
            let operands = sum.zip(self.product(depth)?);
            sum = operands.map(|(a, b)| if operator == "+" { a + b } else { a - b });
        }
        Ok(sum)
    }

    fn product(&mut self, depth: u32) -> Result<Option<f64>, FileError> {
        let mut product = self.factor(depth)?;
        while let Some(operator) = self.next_if(["*", "/"]) {
            let operands = product.zip(self.factor(depth)?);
            product = operands.map(|(a, b)| if operator == "*" { a * b } else { a / b });
        }
        Ok(product)
    }

    fn factor(&mut self, depth: u32) -> Result<Option<f64>, FileError> {
        if depth > MAX_NESTING {
            let limit = format!("the limit of {MAX_NESTING}");
            return Err(self.error(format!("parentheses and signs are nested deeper than {limit}")));
        }
        match self.next()? {
            "+" => self.factor(depth + 1),
            "-" => Ok(self.factor(depth + 1)?.map(|value| -value)),
            "(" => {
                let value = self.sum(depth + 1)?;
                match self.until(")")? {
                    Some(other) => Err(self.expected("an operator or `)`", other)),
                    None => Ok(value),
                }
            }
            // The parameters that have values have been replaced by them.
            parameter if parameter.starts_with('$') => {
                self.leave_out(format!("`{parameter}` has no value; give its file with --params"));
                Ok(None)
            }
            other => finite(other).map(Some).ok_or_else(|| self.expected("a number", other)),
        }
    }
}

fn effector(name: &str) -> Option<Joint> {
    LIMBS.iter().find_map(|(_, prefix, limb, _)| {
        let number: usize = name.strip_prefix(prefix)?.parse().ok()?;
        rabona_kinematics::nao::limb_joints(*limb).get(number.checked_sub(1)?).copied()
    })
}
