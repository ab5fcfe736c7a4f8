//! Follows a file to which another process appends.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use serde::de::{DeserializeOwned, IgnoredAny};

/// A growing file of records, each of which is handed over once, when it is complete.
///
/// The file need not exist yet, and is not kept open.
#[derive(Debug)]
pub struct Journal {
    path: PathBuf,
    read: u64,
    unfinished: Vec<u8>,
}

impl Journal {
    /// Starts at the beginning of the file.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            read: 0,
            unfinished: Vec::new(),
        }
    }

    /// The file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The JSON lines that have been completed since the last call.
    ///
    /// A line that is not JSON is left out, since a writer that is killed leaves such a line. JSON
    /// that is no `T` is an error.
    pub fn records<T: DeserializeOwned>(&mut self) -> io::Result<Vec<T>> {
        let mut records = Vec::new();
        self.consume(|bytes| {
            let complete = memchr::memrchr(b'\n', bytes).map_or(0, |end| end + 1);
            for line in bytes[..complete].split_inclusive(|&byte| byte == b'\n') {
                let is_json = || serde_json::from_slice::<IgnoredAny>(line).is_ok();
                match serde_json::from_slice(line) {
                    Ok(record) => records.push(record),
                    Err(error) if error.is_data() && is_json() => return Err(error.into()),
                    Err(_) => {}
                }
            }
            Ok(complete)
        })?;
        Ok(records)
    }

    /// For records of another form. `parse` gets all that has not been consumed, and returns how
    /// many bytes of it were complete records.
    pub fn consume(&mut self, parse: impl FnOnce(&[u8]) -> io::Result<usize>) -> io::Result<()> {
        let mut file = match File::open(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
            file => file?,
        };
        file.seek(SeekFrom::Start(self.read))?;
        self.read += file.read_to_end(&mut self.unfinished)? as u64;
        let consumed = parse(&self.unfinished)?;
        self.unfinished.drain(..consumed.min(self.unfinished.len()));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn hands_over_each_complete_line_once() {
        let folder = tempfile::tempdir().unwrap();
        let mut journal = Journal::new(folder.path().join("journal"));
        assert!(journal.records::<[u8; 1]>().unwrap().is_empty());
        let mut file = File::create(journal.path()).unwrap();
        let mut append = |text: &str| {
            file.write_all(text.as_bytes()).unwrap();
            journal.records::<[u8; 1]>()
        };
        assert_eq!(append("[1]\n[2").unwrap(), [[1]]);
        assert_eq!(append("]\r\n[[9]\n[3]\n[").unwrap(), [[2], [3]]);
        assert!(append("true]\n").is_err());
    }
}
