use std::io;
use std::path::{Path, PathBuf};

use testsift_files::{ReadError, ReadErrorKind};

use crate::tool::Tool;

/// Why a report could not be read or compared.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages explain the fields")]
pub enum Error {
    /// A file could not be read.
    #[error("{}: {cause}", path.display())]
    Io { path: PathBuf, cause: io::Error },
    /// A report breaks its format, or is cut off.
    #[error("{}:{line}: {problem}", path.display())]
    #[non_exhaustive]
    Malformed {
        path: PathBuf,
        line: u64,
        problem: String,
    },
    /// A file or folder is not one whole report.
    #[error("{}: {problem}", path.display())]
    #[non_exhaustive]
    NotAReport { path: PathBuf, problem: String },
    /// A report is not of the tool that was named.
    #[error("{}: this is a {found} report, not a {expected} one", path.display())]
    #[non_exhaustive]
    WrongTool {
        path: PathBuf,
        expected: Tool,
        found: Tool,
    },
    /// A report records that the tool could not do its work.
    #[error("{}: the run failed, so it has no score: {reason}", path.display())]
    #[non_exhaustive]
    FailedRun { path: PathBuf, reason: String },
    /// A report does not mention a class that was asked for.
    #[error("{}: the report is not about {wanted}; it has {present}", path.display())]
    #[non_exhaustive]
    NoSuchClass {
        path: PathBuf,
        wanted: String,
        present: String,
    },
    /// Two reports come from different tools or different code.
    #[error("cannot compare {} with {}: {reason}", first.display(), second.display())]
    #[non_exhaustive]
    Incomparable {
        first: PathBuf,
        second: PathBuf,
        reason: String,
    },
    /// Killed mutants were asked of a report that only counts them.
    #[error("{}: a {tool} report lists only live mutants, and counts the killed ones", path.display())]
    #[non_exhaustive]
    OnlyLive { path: PathBuf, tool: Tool },
    /// Mutants that the base suite kills are live under a suite that should extend it.
    #[error(
        "{count} mutant(s) live in {} are not live in the base, {}, so its suite does not extend \
         the base suite; choose another base, or compare the two as a diff:{examples}",
        other.display(), base.display()
    )]
    #[non_exhaustive]
    Revived {
        base: PathBuf,
        other: PathBuf,
        count: usize,
        examples: String,
    },
    /// A report does not say, for each test, which mutants it kills.
    #[error("{}: the report is no kill matrix: {reason}", path.display())]
    #[non_exhaustive]
    NoMatrix { path: PathBuf, reason: &'static str },
}

impl Error {
    pub(crate) fn io(path: &Path) -> impl FnOnce(io::Error) -> Error {
        move |cause| Error::Io {
            path: path.to_owned(),
            cause,
        }
    }

    pub(crate) fn malformed(path: &Path, line: u64, problem: impl Into<String>) -> Error {
        Error::Malformed {
            path: path.to_owned(),
            line,
            problem: problem.into(),
        }
    }

    pub(crate) fn not_a_report(path: &Path, problem: impl Into<String>) -> Error {
        Error::NotAReport {
            path: path.to_owned(),
            problem: problem.into(),
        }
    }

    pub(crate) fn failed_run(path: &Path, reason: impl Into<String>) -> Error {
        Error::FailedRun {
            path: path.to_owned(),
            reason: reason.into(),
        }
    }
}

impl From<ReadError> for Error {
    fn from(error: ReadError) -> Self {
        let path = error.path.unwrap_or_default();
        match error.kind {
            ReadErrorKind::Io(cause) => Error::Io { path, cause },
            kind => Error::malformed(&path, error.line.unwrap_or(0), kind.to_string()),
        }
    }
}
