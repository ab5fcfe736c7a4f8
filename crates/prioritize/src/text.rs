//! Reads text files, tables and folders.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use testsift_files::{Row, Table, decode, read_text};

use crate::Error;

/// The most text in a zipped member.
const MOST_BYTES: u64 = 1 << 30;

pub(crate) fn read(path: &Path) -> Result<String, Error> {
    read_text(path).map_err(|source| Error::read(path, source))
}

/// `size` is what the source claims to hold.
pub(crate) fn read_from(source: impl Read, size: u64, path: &Path) -> Result<String, Error> {
    let mut bytes = Vec::new();
    if size <= MOST_BYTES {
        bytes.reserve(size as usize);
        let reading = source.take(MOST_BYTES + 1).read_to_end(&mut bytes);
        reading.map_err(|source| Error::read(path, source))?;
    }
    if size.max(bytes.len() as u64) > MOST_BYTES {
        let message = format!("past the limit of {} GiB", MOST_BYTES >> 30);
        let source = io::Error::new(io::ErrorKind::InvalidData, message);
        return Err(Error::read(path, source));
    }
    Ok(decode(&bytes).into_owned())
}

/// The line, from 1, that holds a byte.
pub(crate) fn line_at(text: &str, offset: usize) -> usize {
    let before = text.bytes().take(offset);
    1 + before.filter(|&byte| byte == b'\n').count()
}

/// Visits the cells of each row of a table without a header.
pub(crate) fn for_each_row(
    path: &Path,
    mut visit: impl FnMut(&[&str], &Row) -> Result<(), String>,
) -> Result<(), Error> {
    for row in Table::open(path, |_| false)? {
        let row = row?;
        visit(&Vec::from_iter(row.cells()), &row).map_err(|problem| row.error(problem))?;
    }
    Ok(())
}

/// A folder's entries, sorted, without the hidden ones.
pub(crate) fn list(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<io::Result<Vec<_>>>);
    let entries = entries.map_err(|source| Error::read(folder, source))?;
    let mut paths: Vec<PathBuf> = (entries.iter())
        .filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."))
        .map(fs::DirEntry::path)
        .collect();
    paths.sort();
    Ok(paths)
}
