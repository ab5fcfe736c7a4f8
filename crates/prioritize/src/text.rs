//! Reads text files, tables and folders.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::Error;

/// The most text in one file or zipped member.
const MOST_BYTES: u64 = 1 << 30;

pub(crate) fn read(path: &Path) -> Result<String, Error> {
    let file = File::open(path).map_err(|source| Error::read(path, source))?;
    let size = file.metadata().map_or(0, |metadata| metadata.len());
    read_from(file, size, path)
}

/// `size` is what the source claims to hold. Bytes that are not UTF-8 become U+FFFD.
pub(crate) fn read_from(source: impl Read, size: u64, path: &Path) -> Result<String, Error> {
    let mut bytes = Vec::new();
    if size <= MOST_BYTES {
        bytes.reserve(size as usize);
        let mut decoder = DecodeReaderBytesBuilder::new();
        let decoded = decoder.utf8_passthru(true).strip_bom(true).build(source);
        let reading = decoded.take(MOST_BYTES + 1).read_to_end(&mut bytes);
        reading.map_err(|source| Error::read(path, source))?;
    }
    if size.max(bytes.len() as u64) > MOST_BYTES {
        let message = format!("it is over the limit of {} GiB", MOST_BYTES >> 30);
        let source = io::Error::new(io::ErrorKind::InvalidData, message);
        return Err(Error::read(path, source));
    }
    Ok(String::from_utf8(bytes)
        .unwrap_or_else(|invalid| String::from_utf8_lossy(invalid.as_bytes()).into_owned()))
}

/// The line, from 1, that holds a byte.
pub(crate) fn line_at(text: &str, offset: usize) -> usize {
    let before = text.bytes().take(offset);
    1 + before.filter(|&byte| byte == b'\n').count()
}

/// Visits the trimmed fields of each row of a tab-separated file, without the empty ones at its end.
pub(crate) fn for_each_row(
    path: &Path,
    mut visit: impl FnMut(&[&str]) -> Result<(), String>,
) -> Result<(), Error> {
    let text = read(path)?;
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(b'\t')
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let mut row = csv::StringRecord::new();
    loop {
        let more = reader.read_record(&mut row);
        if !more.map_err(|error| Error::read(path, error.into()))? {
            return Ok(());
        }
        let mut fields: Vec<&str> = row.iter().map(str::trim).collect();
        while fields.pop_if(|field| field.is_empty()).is_some() {}
        if !fields.is_empty() {
            visit(&fields).map_err(|message| {
                let read_so_far = text.floor_char_boundary(reader.position().byte() as usize);
                let line = line_at(&text, text[..read_so_far].trim_end().len());
                Error::malformed(path, line, message)
            })?;
        }
    }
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
