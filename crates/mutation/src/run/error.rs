use std::io;
use std::path::{Path, PathBuf};

use testsift_project::java::JvmError;

use crate::tool::Tool;

/// Why the tests could not be backed up, or a tool could not run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages explain the fields")]
pub enum RunError {
    /// A file or folder could not be read or written.
    #[error("{}: {cause}", path.display())]
    Io { path: PathBuf, cause: io::Error },
    /// The project, or what was asked of it, is not something that we can run.
    #[error("{0}")]
    Unsupported(String),
    /// The folder of tests could not be replaced safely.
    #[error(
        "the tests must be in a folder of their own inside the project, not behind a link, and \
         `{}` is not",
        folder.display()
    )]
    #[non_exhaustive]
    UnsafeTestFolder { folder: PathBuf },
    /// The project's files name another folder of tests than its build uses.
    #[error("the build takes its tests from {}, not {}", built.display(), assumed.display())]
    #[non_exhaustive]
    OtherTestFolder { built: PathBuf, assumed: PathBuf },
    /// A class's own test was asked for, but no class.
    #[error("no class to mutate is named, so it is not known whose test to take")]
    NoClassNamed,
    /// A tool is not where it was said to be, or its place is not known.
    #[error(
        "{tool} was not found{}",
        path.as_ref().map(|path| format!(": there is no {}", path.display())).unwrap_or_default()
    )]
    #[non_exhaustive]
    ToolMissing { tool: Tool, path: Option<PathBuf> },
    /// A tool ran and failed.
    #[error("{tool} {problem}; its output is in {}, and ends:\n{output}", log.display())]
    #[non_exhaustive]
    ToolFailed {
        tool: Tool,
        problem: String,
        output: String,
        log: PathBuf,
    },
    /// The project or its tests do not compile.
    #[error(transparent)]
    Build(JvmError),
    /// A JDK or a jar could not be had.
    #[error(transparent)]
    Java(JvmError),
    /// The cache or the working folder could not be used.
    #[error(transparent)]
    Project(testsift_project::Error),
    /// A program could not be started, or was interrupted.
    #[error(transparent)]
    Process(#[from] testsift_process::Error),
}

impl RunError {
    pub(super) fn io(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Io {
            path: path.to_owned(),
            cause,
        }
    }

    pub(super) fn walk(error: walkdir::Error) -> Self {
        Self::Io {
            path: error.path().unwrap_or(Path::new("")).to_owned(),
            cause: error.into(),
        }
    }
}

impl From<JvmError> for RunError {
    fn from(error: JvmError) -> Self {
        match error {
            JvmError::Process(error) => Self::Process(error),
            JvmError::File { path, source } => Self::Io {
                path,
                cause: source,
            },
            JvmError::Cache(error) => error.into(),
            other => Self::Java(other),
        }
    }
}

impl From<testsift_project::Error> for RunError {
    fn from(error: testsift_project::Error) -> Self {
        match error {
            testsift_project::Error::Process(error) => Self::Process(error),
            error => Self::Project(error),
        }
    }
}
