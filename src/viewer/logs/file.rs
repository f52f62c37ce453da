//! Opens a log of any kind, packed or not, and finds those in a folder.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::kind::{LogKind, Peeked, is_recording};
use super::unpack::unpack;
use crate::util::files::quoted;

/// A log's text.
#[derive(Debug)]
pub struct LogFile {
    pub path: PathBuf,
    text: Peeked<File>,
    /// Whether its packing ends too soon.
    pub is_packing_cut: bool,
}

impl LogFile {
    pub fn open(path: &Path) -> Result<Self> {
        let open = || -> Result<_> {
            let file = Peeked::new(File::open(path)?)?;
            Ok(match unpack(file.start(), file.inner())? {
                Some(unpacked) => (Peeked::new(unpacked.file)?, unpacked.is_cut_short),
                None => (file, false),
            })
        };
        let (text, is_packing_cut) =
            open().with_context(|| format!("cannot read {}", path.display()))?;
        Ok(Self { path: path.to_owned(), text, is_packing_cut })
    }

    /// The files of one game: `path` itself, or a folder's agents' recordings, or else its log.
    pub fn open_game(path: &Path) -> Result<Vec<Self>> {
        if !path.is_dir() {
            return Ok(vec![Self::open(path)?]);
        }
        let (mut recordings, mut logs) = (Vec::new(), Vec::new());
        for file in files_in(path)? {
            match Self::open(&file) {
                Ok(log) if log.kind() == Some(LogKind::Percepts) => recordings.push(log),
                // Only the first is kept open, as a folder may hold many.
                Ok(log) if log.kind().is_some() => {
                    logs.push((file, logs.is_empty().then_some(log)))
                }
                Ok(_) => {}
                Err(error) if is_named_as_log(&file) => return Err(error),
                Err(error) => tracing::warn!("{error:#}"),
            }
        }
        match &logs[..] {
            _ if !recordings.is_empty() => Ok(recordings),
            [] => bail!("{} is no recording, and holds no log", path.display()),
            [_] => Ok(logs.into_iter().filter_map(|(_, log)| log).collect()),
            [(first, _), ..] => bail!(
                "{} holds {} logs; name one, such as {}",
                path.display(),
                logs.len(),
                quoted(first)
            ),
        }
    }

    /// What its first bytes look like.
    pub fn kind(&self) -> Option<LogKind> {
        LogKind::of(self.text.start())
    }

    /// Whether `agent --record` wrote it.
    pub fn is_recording(&self) -> bool {
        is_recording(self.text.start())
    }
}

impl Read for LogFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.text.read(buffer)
    }
}

/// The servers' logs and web replays in a folder, with those that are too damaged to open.
pub fn game_logs_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_game = |file: &PathBuf| match LogFile::open(file) {
        Ok(log) => log.kind() == Some(LogKind::Server),
        Err(_) => is_named_as_log(file),
    };
    Ok(files_in(folder)?.into_iter().filter(is_game).collect())
}

fn is_named_as_log(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    [".log", ".rpl3d", ".replay"].iter().any(|ending| name.contains(ending))
}

fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let list = || folder.read_dir()?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>();
    let mut files = list().with_context(|| format!("cannot read {}", folder.display()))?;
    files.retain(|file| file.is_file());
    files.sort();
    Ok(files)
}
