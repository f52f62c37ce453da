//! All that a team file changes, to tell whether it has been edited. Comments, paths and the
//! release's defaults do not count.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rabona_kinematics::{Robot, RobotType};

use super::file::{Gait, TeamFile};
use super::line_up;
use crate::document::{Settings, is_same_file};
use crate::library::Motions;
use crate::parameter;

impl TeamFile {
    /// Leaves out the motions in the folder `except`, and with `only` those of other robot types.
    pub fn settings(&self, except: &Path, only: Option<RobotType>) -> Result<Settings> {
        let (mut tactics, mut skills) =
            (self.playbook.parameters, self.skills.or(self.base.default_skills()));
        let rows = parameter::rows(tactics.tables_for(self.base.robot()))
            .into_iter()
            .chain(parameter::rows(self.base.skill_tables(&mut skills)));
        let rows = rows.filter(|(_, row)| row.is_changed());
        let mut settings =
            Settings::from_iter(rows.map(|(name, row)| (name, row.get().to_string())));

        let (types, mut set_plays) = (self.base.line_up, String::new());
        self.playbook.set_plays.write(&mut set_plays);
        let formation = self.has_own_formation().then(|| self.playbook.formation.to_toml());
        let policies = self.base.policies.iter().map(|it| format!("checksum {:08x}", it.checksum));
        let others = [
            (
                "robot",
                Some(self.base.robot())
                    .filter(|&it| it != Robot::default())
                    .map(|it| it.to_string()),
            ),
            ("name", Some(self.base.name().to_string())),
            (
                "types",
                (types != line_up::shipped(self.base.robot()))
                    .then(|| format!("{:?}", types.map(|it| it.index()))),
            ),
            ("gait", (self.gait == Some(Gait::Ik)).then(|| "ik".to_owned())),
            ("behaviour", self.replaces_behaviour.then(|| "rabona".to_owned())),
            ("formation", formation.map(|text| checksum(text.as_bytes()))),
            (
                "values",
                (!self.playbook.has_shipped_values()).then(|| self.playbook.describe_values()),
            ),
            ("policy", policies.reduce(|all, next| all + ", " + &next)),
            ("set_plays", (!set_plays.is_empty()).then(|| checksum(set_plays.as_bytes()))),
        ];
        settings.extend(others.into_iter().filter_map(|(key, value)| Some((key.into(), value?))));

        for folder in self.motion_folders.iter().filter(|folder| !is_same_file(folder, except)) {
            for (key, checksum) in checksums(folder, only)? {
                // Several folders may have a file of this name.
                let earlier = settings.remove(&key).map(|it| it + ", ").unwrap_or_default();
                settings.insert(key, earlier + &checksum);
            }
        }
        Ok(settings)
    }
}

/// That of one file, or those of a folder's motions. With `only`, other types' are left out.
pub fn checksums(root: &Path, only: Option<RobotType>) -> Result<Settings> {
    let files = if root.is_dir() { Motions::files(root)? } else { vec![(None, root.into())] };
    let files = files.iter().filter(|(of, _)| only.zip(*of).is_none_or(|(only, of)| only == of));
    let entry = |(_, path): &(_, PathBuf)| {
        let content = std::fs::read(path).with_context(|| format!("cannot read {path:?}"))?;
        let name = path.strip_prefix(root)?.to_string_lossy();
        Ok((if name.is_empty() { "file".into() } else { name.into_owned() }, checksum(&content)))
    };
    files.map(entry).collect()
}

fn checksum(bytes: &[u8]) -> String {
    format!("checksum {:08x}", crc32fast::hash(bytes))
}
