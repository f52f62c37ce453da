//! Opens a log of either kind, packed or not.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::kind::{LogKind, Peeked};
use super::unpack::unpack;

/// A log's text.
#[derive(Debug)]
pub struct LogFile {
    pub path: PathBuf,
    text: Peeked<File>,
}

impl LogFile {
    pub fn open(path: &Path) -> Result<Self> {
        let open = || -> Result<_> {
            let file = Peeked::new(File::open(path)?)?;
            Ok(match unpack(file.start(), file.inner())? {
                Some(unpacked) => Peeked::new(unpacked)?,
                None => file,
            })
        };
        let text = open().with_context(|| format!("cannot read {}", path.display()))?;
        Ok(Self { path: path.to_owned(), text })
    }

    /// What its first bytes look like.
    pub fn kind(&self) -> Option<LogKind> {
        LogKind::of(self.text.start())
    }
}

impl Read for LogFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.text.read(buffer)
    }
}
