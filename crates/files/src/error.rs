//! What can go wrong with lines and rows, and where.

use std::io;
use std::path::{Path, PathBuf};

/// Text could not be read.
#[derive(Debug, thiserror::Error)]
#[error("{}{kind}", self.place())]
#[non_exhaustive]
pub struct ReadError {
    /// The file, if the text came from one.
    pub path: Option<PathBuf>,
    /// The line at fault, from 1.
    pub line: Option<u64>,
    /// What went wrong.
    pub kind: ReadErrorKind,
}

/// The cause of a [`ReadError`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadErrorKind {
    /// The operating system refused.
    #[error("{0}")]
    Io(io::Error),
    /// A line or a row has more bytes than this.
    #[error("past the limit of {0} bytes in one line")]
    TooLong(u64),
    /// The text ends inside the quotes of a cell.
    #[error("a quoted cell is not closed")]
    UnclosedQuote,
    /// The content is not what belongs there.
    #[error("{0}")]
    Malformed(String),
}

impl ReadError {
    pub(crate) fn new(path: Option<&Path>, line: Option<u64>, kind: ReadErrorKind) -> Self {
        let path = path.map(Path::to_owned);
        Self { path, line, kind }
    }

    fn place(&self) -> String {
        match (&self.path, self.line) {
            (Some(path), Some(line)) => format!("{}:{line}: ", path.display()),
            (Some(path), None) => format!("{}: ", path.display()),
            (None, Some(line)) => format!("line {line}: "),
            (None, None) => String::new(),
        }
    }
}
