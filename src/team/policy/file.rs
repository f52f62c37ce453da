//! A team policy's file, which docs/formats.md describes.

use std::path::Path;

use rabona_learning::Actor;

use super::decision::OUTPUTS;
use super::spec::Spec;
use crate::document::{FileError, Place, read_bytes};

const MAX_FILE_MEBIBYTES: u64 = 16;

#[derive(Clone, Debug)]
pub struct TeamPolicy {
    pub spec: Spec,
    pub actor: Actor,
    /// The CRC-32 of its file.
    #[cfg_attr(not(feature = "lab"), allow(dead_code, reason = "only the lab compares teams"))]
    pub checksum: u32,
}

impl TeamPolicy {
    pub fn read(path: &Path) -> Result<Self, FileError> {
        Self::parse(&Place::file(path.display()), &Self::read_bytes(path)?)
    }

    /// A file's content, unless it is too large for a policy.
    pub fn read_bytes(path: &Path) -> Result<Vec<u8>, FileError> {
        read_bytes(path, MAX_FILE_MEBIBYTES)
    }

    pub fn parse(place: &Place, bytes: &[u8]) -> Result<Self, FileError> {
        let notes = Actor::notes(bytes).map_err(|error| place.error(error))?;
        let spec = Spec::from_notes(&notes).map_err(|problem| place.error(problem))?;
        let actor = Actor::from_safetensors(bytes).map_err(|error| place.error(error))?;
        let (inputs, outputs) = actor.shape();
        if (inputs, outputs) != (spec.inputs(), OUTPUTS) {
            return Err(place.error(format!(
                "its network maps {inputs} numbers to {outputs}, and not {} to {OUTPUTS}",
                spec.inputs()
            )));
        }
        Ok(Self { spec, actor, checksum: crc32fast::hash(bytes) })
    }

    /// Whether a file says that it is a team's policy, and not a skill's.
    #[cfg(feature = "lab")]
    pub fn is_in(bytes: &[u8]) -> bool {
        Actor::notes(bytes).is_ok_and(|notes| notes.contains_key(super::spec::VERSION_KEY))
    }
}
