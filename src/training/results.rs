//! A run's result files. They stay in its candidate folder, where nothing plays them, until a verdict
//! lets them into the output folder. A run only ever replaces what it has written itself.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::output::Output;
use crate::document::unknown_version;
use crate::team::export::Files;
use crate::team::file::TeamFile;
use crate::util::files::write_atomically;

const MANIFEST_VERSION: u32 = 1;

/// What a run has made.
#[derive(Clone, Debug)]
pub enum Artifact {
    Motions(Files),
    Team(Box<TeamFile>),
}

impl Artifact {
    /// A team file names its motions by relative paths, so its text depends on its folder.
    fn files(&self, folder: &Path) -> Result<Files> {
        match self {
            Self::Motions(files) => Ok(files.clone()),
            Self::Team(team) => team.files(folder),
        }
    }
}

/// The checksums of what a run has written, by path within the output folder.
#[derive(Debug, Default, Serialize, Deserialize)]
struct Manifest {
    version: u32,
    /// Each has the last two, as a kill may come between the manifest's update and the file's.
    files: BTreeMap<PathBuf, Vec<u32>>,
}

/// The result files of one run.
#[derive(Debug)]
pub struct Results<'a> {
    output: &'a Output,
    manifest: Manifest,
}

impl<'a> Results<'a> {
    /// Begins a new run, which will write these files. Fails if any file of the run exists.
    pub fn claim(output: &'a Output, paths: Vec<PathBuf>) -> Result<()> {
        let candidates = Vec::from_iter(paths.iter().map(|path| output.candidate().join(path)));
        let files = BTreeMap::from_iter(paths.into_iter().chain(candidates).map(|it| (it, vec![])));
        output.ensure_free(files.keys().map(|path| output.folder.join(path)))?;
        Self { output, manifest: Manifest { version: MANIFEST_VERSION, files } }.save()
    }

    pub fn of(output: &'a Output) -> Result<Self> {
        let read = || -> Result<Manifest> {
            let Some(bytes) = read_if_present(&output.manifest())? else {
                return Ok(Manifest { version: MANIFEST_VERSION, ..Manifest::default() });
            };
            let manifest: Manifest = serde_json::from_slice(&bytes)?;
            let version = manifest.version;
            ensure!(version == MANIFEST_VERSION, unknown_version(version, MANIFEST_VERSION));
            Ok(manifest)
        };
        let manifest = read().with_context(|| format!("cannot read {:?}", output.manifest()))?;
        Ok(Self { output, manifest })
    }

    /// Fails if somebody else has written or changed one of the files.
    pub fn ensure_untouched(&self) -> Result<()> {
        self.manifest.files.keys().try_for_each(|path| self.own_checksum(path).map(drop))
    }

    /// Moves the proposed result to where it plays.
    pub fn install(&mut self, artifact: &Artifact) -> Result<()> {
        self.write(Path::new(""), artifact)?;
        let candidate = self.output.candidate();
        for path in self.manifest.files.keys().filter(|path| path.starts_with(&candidate)) {
            if let Ok(Some(_)) = self.own_checksum(path) {
                std::fs::remove_file(self.output.folder.join(path))?;
                for folder in path.ancestors().skip(1).filter(|it| !it.as_os_str().is_empty()) {
                    // It stays if it holds anything else.
                    std::fs::remove_dir(self.output.folder.join(folder)).ok();
                }
            }
        }
        Ok(())
    }

    /// Writes a result into a subfolder of the output folder.
    pub fn write(&mut self, within: &Path, artifact: &Artifact) -> Result<()> {
        let files = artifact.files(&self.output.folder.join(within))?;
        for (path, content) in &files {
            let path = within.join(path);
            let present = match self.manifest.files.contains_key(&path) {
                true => self.own_checksum(&path)?,
                false => self.keep_copy(&path)?,
            };
            let checksums = present.into_iter().chain([crc32fast::hash(content)]);
            self.manifest.files.insert(path, checksums.collect());
        }
        self.save()?;
        let folder = self.output.folder.join(within);
        files.iter().try_for_each(|(path, content)| write_atomically(&folder.join(path), content))
    }

    /// That of the file, if it exists. Fails unless the run has written it so.
    fn own_checksum(&self, path: &Path) -> Result<Option<u32>> {
        let (known, path) = (&self.manifest.files[path], self.output.folder.join(path));
        let checksum = read_if_present(&path)?.map(|content| crc32fast::hash(&content));
        ensure!(
            checksum.is_none_or(|checksum| known.contains(&checksum)),
            "{} has been edited, or written by another run, and {} will not overwrite it; \
             move it away, and go on with --resume",
            path.display(),
            self.output.name
        );
        Ok(checksum)
    }

    /// Copies a file, if it exists, and returns its checksum. That is for a result which the run could
    /// not make again, or without a manifest cannot tell from an edited one.
    pub fn keep_copy(&self, path: &Path) -> Result<Option<u32>> {
        let path = self.output.folder.join(path);
        let Some(content) = read_if_present(&path)? else { return Ok(None) };
        let checksum = crc32fast::hash(&content);
        let copy = path.with_added_extension(format!("{checksum:08x}.bak"));
        write_atomically(&copy, &content)?;
        tracing::info!("the former {} is kept as {}", path.display(), copy.display());
        Ok(Some(checksum))
    }

    fn save(&self) -> Result<()> {
        write_atomically(&self.output.manifest(), &serde_json::to_vec(&self.manifest)?)
    }
}

fn read_if_present(path: &Path) -> Result<Option<Vec<u8>>> {
    match std::fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        content => Ok(Some(content.with_context(|| format!("cannot read {}", path.display()))?)),
    }
}
