//! Keys of task files that have been renamed. Their former names are still read.

use crate::document::{Entry, FileError};

/// Each former name, with the present one.
pub type Renames = [(&'static str, &'static str)];

/// The present name of an entry's key. Fails if the file also has the key under that name.
pub fn present_key<'a>(
    entry: &'a Entry,
    file: &Entry,
    renames: &Renames,
) -> Result<&'a str, FileError> {
    let Some(&(former, key)) = renames.iter().find(|(former, _)| *former == entry.key) else {
        return Ok(&entry.key);
    };
    match file.table()?.iter().any(|other| other.key == key) {
        true => {
            Err(entry.place.error(format!("`{former}` is the former name of `{key}`; give one")))
        }
        false => Ok(key),
    }
}
