//! Other teams' keyframe formats, turned into ours.

mod skl;
mod slot;

use std::path::{Path, PathBuf};

use rabona_kinematics::Joint;

use crate::document::{FileError, Place, read_text};
use crate::motion::{Keyframe, Motion, Selection, Target};

#[derive(Debug, Default)]
pub struct Import {
    pub motion: Motion,
    /// What the motion lacks.
    pub left_out: FileError,
}

/// Reads slot XML or a `.skl` file. Of the latter it takes one skill, with values from `parameters`.
pub fn import(
    path: &Path,
    skill: Option<&str>,
    parameters: &[PathBuf],
) -> Result<Import, FileError> {
    let (file, text) = (Place::file(path.display()), read_text(path)?);
    let mut import = match path
        .extension()
        .and_then(|extension| extension.to_str())
        .map(str::to_lowercase)
        .as_deref()
    {
        Some("xml") => slot::convert(&file, &text)?,
        Some("skl") => skl::convert(&file, &text, skill, &skl::read_parameters(parameters)?)?,
        _ => {
            return Err(file.error(
                "only FC Portugal's .xml and UT Austin Villa's .skl files can be imported",
            ));
        }
    };
    if import.motion.keyframes.iter().all(|keyframe| keyframe.targets.is_empty()) {
        import.left_out.add(&file, "there is no keyframe to convert");
        return Err(import.left_out);
    }
    // What we write, we must be able to read.
    import.motion.reread(&file)?;
    Ok(import)
}

/// Sets a joint's angle, in place of any that the keyframe had for it.
fn set(keyframe: &mut Keyframe, joint: Joint, degrees: f64) {
    let selection = Selection::One(joint);
    keyframe.targets.retain(|target| target.selection != selection);
    keyframe.targets.push(Target {
        selection,
        angle: degrees.to_radians(),
        place: Place::default(),
    });
    keyframe.targets.sort_by_key(|target| target.selection.joint());
}

fn finite(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite())
}
