//! Writing results so that a kill never leaves half a file.

use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use anyhow::{Context, Result};

/// Replaces a file in one step, and makes its folder if need be.
pub fn write_atomically(path: &Path, content: &[u8]) -> Result<()> {
    let write = || -> std::io::Result<()> {
        let folder = std::path::absolute(path)?.with_file_name("");
        std::fs::create_dir_all(&folder)?;
        let readable = std::fs::Permissions::from_mode(0o666);
        let mut file = tempfile::Builder::new().permissions(readable).tempfile_in(folder)?;
        file.write_all(content)?;
        file.as_file().sync_data()?;
        file.persist(path)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// Text for one line of a TOML comment.
pub fn comment(text: &str) -> String {
    format!("# {}\n", text.replace(char::is_control, " "))
}
