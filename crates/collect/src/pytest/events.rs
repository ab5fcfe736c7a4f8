//! What the plugin reports, read while pytest still writes it.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::sources::Marked;
use crate::Error;

#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Event {
    Started {},
    Begin(Begin),
    End(End),
    Collected {
        tests: u64,
        outside: Marked,
    },
    /// pytest or one of its plugins has raised an error of its own.
    Broken {},
    Finished {},
}

#[derive(Debug, Deserialize)]
pub(super) struct Begin {
    pub(super) name: String,
    pub(super) kind: Kind,
    pub(super) file: PathBuf,
    pub(super) line: Option<u32>,
    /// The lines that ran since the last test.
    pub(super) outside: Marked,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
pub(super) enum Kind {
    /// A file or folder being loaded. It counts as a test only if it fails.
    Collector,
    Function,
    /// A doctest, or the test of some plugin.
    Other,
}

#[derive(Debug, Deserialize)]
pub(super) struct End {
    pub(super) outcome: Verdict,
    pub(super) seconds: f64,
    pub(super) message: Option<String>,
    pub(super) frames: Vec<(PathBuf, u32)>,
    pub(super) marked: Marked,
    /// The failure is Python's kind of build error: bad syntax, or a missing import.
    #[serde(default)]
    pub(super) unloadable: bool,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
pub(super) enum Verdict {
    Passed,
    Failed,
    Skipped,
}

pub(super) struct Events {
    path: PathBuf,
    reader: BufReader<File>,
    line: Vec<u8>,
}

impl Events {
    pub(super) fn create(path: &Path) -> Result<Self, Error> {
        let file = File::create(path)
            .and_then(|_| File::open(path))
            .map_err(Error::io(path))?;
        Ok(Self {
            path: path.to_owned(),
            reader: BufReader::new(file),
            line: Vec::new(),
        })
    }

    /// The next event that has been written in full.
    pub(super) fn next(&mut self) -> Result<Option<Event>, Error> {
        self.reader
            .read_until(b'\n', &mut self.line)
            .map_err(Error::io(&self.path))?;
        if !self.line.ends_with(b"\n") {
            return Ok(None);
        }
        let event = serde_json::from_slice(&self.line)
            .map_err(|error| Error::io(&self.path)(error.into()))?;
        self.line.clear();
        Ok(Some(event))
    }
}
