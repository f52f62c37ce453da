//! Unpacks a log into a temporary file, within limits of size.

use std::fs::File;
use std::io::{self, BufReader, ErrorKind, Read, Seek};

use anyhow::{Context, Result, bail, ensure};
use bzip2::bufread::MultiBzDecoder;
use flate2::bufread::MultiGzDecoder;

use super::kind::{LogKind, Peeked};

/// A match of 22 robots at 25 frames a second takes about 1 GiB.
const MAX_UNPACKED_BYTES: u64 = 4 << 30;
/// Logs pack to a tenth or a twentieth. This limit refuses a decompression bomb in its first
/// megabytes.
const MAX_RATIO: u64 = 200;
/// What may be unpacked beyond [`MAX_RATIO`], as a pitch on which nothing moves packs far better.
const RATIO_ALLOWANCE_BYTES: u64 = 64 << 20;
const TAR_MAGIC_OFFSET: usize = 257;

/// The log in a packed file, whatever the file is named, or `None` if it is not packed.
pub fn unpack(start: &[u8], mut packed: &File) -> Result<Option<Unpacked>> {
    let unpack: fn(&File, &mut Unpacked) -> Result<()> = match start {
        [0x1f, 0x8b, ..] => {
            |file, log| stream(MultiGzDecoder::new(BufReader::new(file)), file, log)
        }
        [b'B', b'Z', b'h', ..] => {
            |file, log| stream(MultiBzDecoder::new(BufReader::new(file)), file, log)
        }
        [b'P', b'K', 3, 4, ..] => zip,
        [0xfd, b'7', b'z', b'X', b'Z', ..] => bail!("it is packed with xz; unpack it first"),
        _ if is_tar(start) => |file, log| stream(BufReader::new(file), file, log),
        _ => return Ok(None),
    };
    packed.rewind()?;
    let mut log = Unpacked { file: tempfile::tempfile()?, name: None, is_cut_short: false };
    if let Err(error) = unpack(packed, &mut log) {
        let is_cut = |error: &io::Error| error.kind() == ErrorKind::UnexpectedEof;
        if !error.downcast_ref().is_some_and(is_cut) || log.file.stream_position()? == 0 {
            return Err(error.context("cannot unpack it"));
        }
        log.is_cut_short = true;
    }
    ensure!(log.file.stream_position()? > 0, "it holds no log");
    log.file.rewind()?;
    Ok(Some(log))
}

fn is_tar(start: &[u8]) -> bool {
    start.get(TAR_MAGIC_OFFSET..).is_some_and(|magic| magic.starts_with(b"ustar"))
}

/// Unpacks a stream that is either the log itself or a tar archive.
fn stream(decoded: impl Read, packed: &File, log: &mut Unpacked) -> Result<()> {
    let mut decoded = Peeked::new(Limited { decoded, packed, bytes: 0 })?;
    if !is_tar(decoded.start()) {
        io::copy(&mut decoded, &mut log.file)?;
        return Ok(());
    }
    let mut archive = tar::Archive::new(UntilEnd(&mut decoded));
    for entry in archive.entries()? {
        let entry = entry?;
        check_size(entry.size())?;
        log.offer(entry.path()?.display().to_string(), entry)?;
    }
    // The checksum comes after the archive's end.
    io::copy(&mut decoded, &mut io::sink())?;
    Ok(())
}

fn zip(mut packed: &File, log: &mut Unpacked) -> Result<()> {
    let Ok(mut archive) = zip::ZipArchive::new(BufReader::new(packed)) else {
        packed.rewind()?;
        return zip_without_directory(packed, log);
    };
    for index in 0..archive.len() {
        let entry = archive.by_index(index)?;
        check_size(entry.size())?;
        log.offer(entry.name()?.into_owned(), Limited { decoded: entry, packed, bytes: 0 })?;
    }
    Ok(())
}

/// A zip file's directory is at its end, so a cut one can only be read from its start.
fn zip_without_directory(packed: &File, log: &mut Unpacked) -> Result<()> {
    log.is_cut_short = true;
    let mut stream = UntilEnd(BufReader::new(packed));
    while log.name.is_none()
        && let Some(entry) = zip::read::read_zipfile_from_stream(&mut stream)
            .context("the archive is cut short or damaged")?
    {
        check_size(entry.size())?;
        log.offer(entry.name()?.into_owned(), Limited { decoded: entry, packed, bytes: 0 })?;
    }
    Ok(())
}

/// Fails at the end of a stream. An archive marks its own end, so one that gets there has been cut.
struct UntilEnd<R>(R);

impl<R: Read> Read for UntilEnd<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.0.read(buffer)? {
            0 if !buffer.is_empty() => Err(ErrorKind::UnexpectedEof.into()),
            bytes => Ok(bytes),
        }
    }
}

/// The log that is taken from an archive.
pub struct Unpacked {
    pub file: File,
    name: Option<String>,
    pub is_cut_short: bool,
}

impl Unpacked {
    /// Takes the archive's first file that starts like a log, and names those that it leaves.
    fn offer(&mut self, name: String, content: impl Read) -> Result<()> {
        let mut content = Peeked::new(content)?;
        match (LogKind::of(content.start()), &self.name) {
            (None, _) => {}
            (Some(_), Some(first)) => {
                tracing::warn!(
                    "the archive holds several logs; {first:?} is read, and not {name:?}"
                );
            }
            (Some(_), None) => {
                io::copy(&mut content, &mut self.file).with_context(|| format!("{name:?}"))?;
                self.name = Some(name);
            }
        }
        Ok(())
    }
}

fn check_size(bytes: u64) -> io::Result<()> {
    match bytes {
        ..=MAX_UNPACKED_BYTES => Ok(()),
        _ => Err(io::Error::other("it unpacks to more than the limit of 4 GiB")),
    }
}

/// Fails once `decoded` has yielded too much, in all or for what it has read of `packed`.
struct Limited<'a, R> {
    decoded: R,
    packed: &'a File,
    bytes: u64,
}

impl<R: Read> Read for Limited<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let bytes = self.decoded.read(buffer)?;
        self.bytes += bytes as u64;
        check_size(self.bytes)?;
        if self.bytes > RATIO_ALLOWANCE_BYTES + MAX_RATIO * self.packed.stream_position()? {
            return Err(io::Error::other(
                "it unpacks to more than the limit of 64 MiB and 200 times its packed size",
            ));
        }
        Ok(bytes)
    }
}
