//! Converts other teams' keyframe formats into ours.

pub mod approach;
mod converted;
pub mod skl;
pub mod slot;

use std::path::{Path, PathBuf};

use converted::Converted;
use rabona_kinematics::Robot;

use crate::document::{FileError, Place, read_text};

/// The robot whose joints these formats number.
pub const SOURCE_ROBOT: Robot = Robot::Nao;

/// Reads slot XML or a `.skl` file. Of the latter it takes one skill, with values from `parameters`.
pub fn import(
    path: &Path,
    skill: Option<&str>,
    parameters: &[PathBuf],
) -> Result<Converted, FileError> {
    let (file, text) = (Place::file(path.display()), read_lines(path)?);
    let mut converted = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("xml") if skill.is_some() || !parameters.is_empty() => {
            return Err(file.error("--skill and --params are for .skl files"));
        }
        Some("xml") => slot::convert(&file, &text)?,
        Some("skl") => {
            let mut values = skl::Parameters::default();
            for path in parameters {
                values.read(&read_lines(path)?);
            }
            skl::convert(&file, &text, skill, &values)?
        }
        _ => {
            return Err(file.error(
                "only FC Portugal's .xml and UT Austin Villa's .skl files can be imported",
            ));
        }
    };
    if converted.motion.keyframes.iter().all(|keyframe| keyframe.targets.is_empty()) {
        converted.left_out.add(&file, "there is no keyframe to convert");
        return Err(converted.left_out);
    }
    // Refuses angles and durations that our own files may not have.
    converted.motion.reread(&file)?;
    Ok(converted)
}

/// A file's text, with every kind of line end as LF.
fn read_lines(path: &Path) -> Result<String, FileError> {
    Ok(read_text(path)?.replace("\r\n", "\n").replace('\r', "\n"))
}
