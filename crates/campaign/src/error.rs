use std::io;
use std::path::{Path, PathBuf};

use testsift_files::{ReadError, ReadErrorKind};
use testsift_generate::GeneratorError;
use testsift_project::java::JvmError;

/// Why a campaign cannot go on. A trial that fails is not an error, but a [`Record`](crate::Record).
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file or folder could not be read or written.
    #[error("{}: {source}", path.display())]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// The system's reason.
        source: io::Error,
    },
    /// A file breaks the rules of its format.
    #[error("{}{}: {message}", path.display(), line.map(|line| format!(":{line}")).unwrap_or_default())]
    #[non_exhaustive]
    Malformed {
        /// The file.
        path: PathBuf,
        /// The line at fault, from 1.
        line: Option<usize>,
        /// What is wrong.
        message: String,
    },
    /// The campaign is incomplete or contradicts itself.
    #[error("{0}")]
    Invalid(String),
    /// Results do not belong together, or with the campaign.
    #[error("{0}")]
    Mismatch(String),
    /// New trials would be mixed with unlike ones.
    #[error("cannot add to {condition} on {subject}: {conflict}")]
    #[non_exhaustive]
    Conflict {
        /// The subject.
        subject: String,
        /// The condition.
        condition: String,
        /// What differs.
        conflict: String,
    },
    /// The cache could not be used.
    #[error(transparent)]
    Project(testsift_project::Error),
    /// A tool that trials need is missing or unsuitable.
    #[error("{0}")]
    Tool(String),
    /// A set-up or build command failed.
    #[error("{0}")]
    Setup(String),
    /// Slurm refused a command, or kept losing trials.
    #[error("{0}")]
    Slurm(String),
    /// Results cannot be overwritten while another run adds to them.
    #[error("another run is using {}", .0.display())]
    Busy(PathBuf),
    /// A Java subject or tool could not be made ready.
    #[error(transparent)]
    Jvm(JvmError),
    /// A generator could not be started.
    #[error(transparent)]
    Generator(GeneratorError),
    /// A program could not be started, or the user interrupted.
    #[error(transparent)]
    Process(#[from] testsift_process::Error),
}

impl Error {
    pub(crate) const INTERRUPTED: Self = Self::Process(testsift_process::Error::Interrupted);

    pub(crate) fn io(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Io {
            path: path.to_owned(),
            source,
        }
    }

    pub(crate) fn malformed(path: &Path, line: Option<usize>, message: impl ToString) -> Self {
        Self::Malformed {
            path: path.to_owned(),
            line,
            message: message.to_string(),
        }
    }
}

impl From<JvmError> for Error {
    fn from(error: JvmError) -> Self {
        match error {
            JvmError::Process(error) => Self::Process(error),
            JvmError::Cache(error) => error.into(),
            error => Self::Jvm(error),
        }
    }
}

impl From<GeneratorError> for Error {
    fn from(error: GeneratorError) -> Self {
        match error {
            GeneratorError::Process(error) => Self::Process(error),
            GeneratorError::Project(error) => Self::Project(error),
            GeneratorError::Io { path, source } => Self::Io { path, source },
            error => Self::Generator(error),
        }
    }
}

impl From<ReadError> for Error {
    fn from(error: ReadError) -> Self {
        let path = error.path.unwrap_or_default();
        match error.kind {
            ReadErrorKind::Io(source) => Self::Io { path, source },
            kind => Self::malformed(&path, error.line.map(|line| line as usize), kind),
        }
    }
}

impl From<testsift_project::Error> for Error {
    fn from(error: testsift_project::Error) -> Self {
        match error {
            testsift_project::Error::Process(error) => Self::Process(error),
            error => Self::Project(error),
        }
    }
}
