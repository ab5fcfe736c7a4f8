//! What can go wrong with a file, and where.

use std::io;
use std::path::PathBuf;

use testsift_files::{ReadError, ReadErrorKind};

use crate::{Format, Warning, limits};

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
    /// The file stops before its format lets it.
    #[error("the file is cut short: {0}")]
    Truncated(String),
    /// The file holds nothing.
    #[error("the file is empty")]
    Empty,
    /// The content is in no format that we know.
    #[error("not coverage or a test report in any format that testsift reads")]
    Unrecognized,
    /// The format is known, and has no reader. The message says what to use instead.
    #[error("{0}")]
    Unsupported(&'static str),
    /// The file covers a whole run, where each test's coverage is needed.
    #[error("this is {} of a whole run, which does not say what each test covered. {}", .0.spec().title, .0.per_test_advice())]
    NotPerTest(Format),
    /// The file is of a known format that does not hold what was asked for.
    #[error("this is {}, not {wanted}", found.spec().title)]
    #[non_exhaustive]
    WrongFormat {
        /// The file's format.
        found: Format,
        /// What was needed.
        wanted: &'static str,
    },
    /// A test report names none of the tests in the coverage.
    #[error(
        "none of the tests named here is in the coverage: this has {reported:?} where the coverage has {covered:?}"
    )]
    #[non_exhaustive]
    NoMatchingTest {
        /// A name from the report.
        reported: String,
        /// A name from the coverage.
        covered: String,
    },
    /// No test of a report fails, but these packages, files or programs do.
    #[error("{}", Warning::PartsBroken(.0.clone()))]
    PartsBroken(Vec<String>),
    /// A test's outcome is unknown, and the format must have it. This is the first such test.
    #[error("this format needs every test's outcome, and {0:?} has none")]
    OutcomeNeeded(String),
    /// The file is past one of the limits.
    #[error("past the limit of {limit} {what}")]
    #[non_exhaustive]
    TooLarge {
        /// What there is too much of.
        what: &'static str,
        /// The most that is accepted.
        limit: u64,
    },
    /// The format cannot hold the spectrum.
    #[error("{0}")]
    Unwritable(String),
}

impl Error {
    pub(crate) fn new(path: impl Into<PathBuf>, kind: impl Into<ErrorKind>) -> Self {
        Self {
            path: path.into(),
            line: None,
            kind: kind.into(),
        }
    }

    pub(crate) fn wrong_format(
        path: impl Into<PathBuf>,
        found: Format,
        wanted: &'static str,
    ) -> Self {
        Self::new(path, ErrorKind::WrongFormat { found, wanted })
    }

    pub(crate) fn at_line(self, line: u64) -> Self {
        Self {
            line: Some(line),
            ..self
        }
    }
}

impl From<ReadError> for Error {
    fn from(error: ReadError) -> Self {
        let kind = match error.kind {
            ReadErrorKind::Io(cause) => ErrorKind::Io(cause),
            ReadErrorKind::TooLong(_) => limits::RECORD_BYTES.exceeded(),
            kind @ ReadErrorKind::UnclosedQuote => ErrorKind::Truncated(kind.to_string()),
            kind => ErrorKind::Malformed(kind.to_string()),
        };
        let (path, line) = (error.path.unwrap_or_default(), error.line);
        Self { path, line, kind }
    }
}
