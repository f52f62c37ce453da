//! Writing results so that neither a kill nor a full disk leaves half a file.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::os::fd::AsRawFd;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use nix::fcntl::{AT_FDCWD, AtFlags};
use tempfile::NamedTempFile;

/// Replaces a file in one step, and makes its folder if need be.
pub fn write_atomically(path: &Path, content: &[u8]) -> Result<()> {
    let write = || -> io::Result<()> {
        let folder = std::path::absolute(path)?.with_file_name("");
        std::fs::create_dir_all(&folder)?;
        hidden_copy(content, &folder)?.persist(path)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// Refuses a name that is taken, as [`write_new`] would, for callers that have long work to do first.
pub fn ensure_new(path: &Path) -> Result<()> {
    // Unlike `exists`, this sees a link that leads nowhere.
    ensure!(
        path.symlink_metadata().is_err(),
        "{} exists already; remove it, or choose another name",
        path.display()
    );
    Ok(())
}

/// Makes a new file with this content, as [`write_new`] does.
pub fn create_new(path: &Path, content: &[u8]) -> Result<()> {
    write_new(path, |mut file| Ok(file.write_all(content)?))
}

/// Makes a new file, and its folder if need be. The file has no name until `write` has succeeded,
/// so nothing is left of it if that fails or the process is killed.
pub fn write_new<T>(path: &Path, write: impl FnOnce(&File) -> Result<T>) -> Result<T> {
    ensure_new(path)?;
    let create = || -> Result<T> {
        let folder = std::path::absolute(path)?.with_file_name("");
        let existing = folder.ancestors().find(|folder| folder.exists()).unwrap_or(&folder);
        let file = tempfile::tempfile_in(existing)?;
        let value = write(&file)?;
        file.sync_data()?;
        std::fs::create_dir_all(&folder)?;
        give_name(file, &folder, path)?;
        Ok(value)
    };
    create().with_context(|| format!("cannot write {}", path.display()))
}

/// Fails if the name is taken.
fn give_name(mut file: File, folder: &Path, path: &Path) -> io::Result<()> {
    let handle = format!("/proc/self/fd/{}", file.as_raw_fd());
    let follow = AtFlags::AT_SYMLINK_FOLLOW;
    match nix::unistd::linkat(AT_FDCWD, &*handle, AT_FDCWD, path, follow).map_err(io::Error::from) {
        // Only Linux can link an unnamed file, and not on every file system.
        Err(error) if error.kind() != ErrorKind::AlreadyExists => {
            file.rewind()?;
            hidden_copy(file, folder)?.persist_noclobber(path)?;
            Ok(())
        }
        outcome => outcome,
    }
}

fn hidden_copy(mut content: impl Read, folder: &Path) -> io::Result<NamedTempFile> {
    let readable = std::fs::Permissions::from_mode(0o666);
    let mut file = tempfile::Builder::new().permissions(readable).tempfile_in(folder)?;
    io::copy(&mut content, file.as_file_mut())?;
    file.as_file().sync_data()?;
    Ok(file)
}

/// A path as one word of a shell command, for a hint that users will paste.
pub fn quoted(path: impl AsRef<Path>) -> String {
    let text = path.as_ref().to_string_lossy();
    // A command would take it for a flag.
    let text = if text.starts_with('-') { format!("./{text}").into() } else { text };
    shlex::Quoter::new().allow_nul(true).quote(&text).unwrap_or_default().into_owned()
}

/// Text from a file or another team, as one line without the characters that steer a terminal.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// Text for one line of a TOML comment.
pub fn comment(text: &str) -> String {
    format!("# {}\n", printable(text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_file_appears_whole_or_not_at_all() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("maps/final.png");
        let failed = write_new(&path, |mut file| -> Result<()> {
            file.write_all(b"half")?;
            assert_eq!(folder.path().read_dir()?.count(), 0, "a kill would leave this");
            Err(io::Error::from(ErrorKind::StorageFull).into())
        });
        assert!(failed.is_err() && folder.path().read_dir().unwrap().count() == 0);

        write_new(&path, |mut file| Ok(file.write_all(b"whole")?)).unwrap();
        assert_eq!(std::fs::read(&path).unwrap(), b"whole");
    }

    #[test]
    fn a_new_file_replaces_none_that_appears_meanwhile() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("final.png");
        assert!(write_new(&path, |_| Ok(std::fs::write(&path, "theirs")?)).is_err());
        assert!(write_new(&path, |_| Ok(())).unwrap_err().to_string().contains("exists already"));
        assert_eq!(std::fs::read(&path).unwrap(), b"theirs");
    }

    #[test]
    fn a_quoted_path_is_one_word_and_no_flag() {
        for path in ["plain/team.toml", "My Team", "it's $HOME; `ls`"] {
            assert_eq!(shlex::split(&quoted(path)).unwrap(), [path]);
        }
        assert_eq!(quoted("-x"), "./-x");
    }
}
