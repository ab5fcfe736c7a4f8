//! What can go wrong with a file, and where.

use std::io;
use std::path::PathBuf;

/// A file could not be read or written.
#[derive(Debug, thiserror::Error)]
#[error("{}{}: {kind}", path.display(), line.map(|line| format!(":{line}")).unwrap_or_default())]
#[non_exhaustive]
pub struct Error {
    /// The file.
    pub path: PathBuf,
    /// The line at fault, from 1, in text formats.
    pub line: Option<u64>,
    /// What went wrong.
    pub kind: ErrorKind,
}

/// The cause of an [`Error`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The operating system refused.
    #[error("{0}")]
    Io(#[from] io::Error),
    /// The content breaks the rules of its format.
    #[error("{0}")]
    Malformed(String),
}

impl Error {
    pub(crate) fn new(path: impl Into<PathBuf>, kind: impl Into<ErrorKind>) -> Self {
        Self {
            path: path.into(),
            line: None,
            kind: kind.into(),
        }
    }
}
