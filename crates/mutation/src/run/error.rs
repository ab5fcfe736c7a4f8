use std::io;
use std::path::{Path, PathBuf};

use testsift_project::java::JvmError;

use crate::Tool;

/// Why a suite could not be swapped, or a tool could not run.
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
    /// The tests were edited after they were backed up or swapped.
    #[error(
        "{} has changed since it was backed up, and a swap would lose the changes. Run it as it is \
         with --skip-setup, go back to the backup with `restore`, or delete {} if these are now \
         your real tests",
        tests.display(), backup.display()
    )]
    #[non_exhaustive]
    TestsChanged { tests: PathBuf, backup: PathBuf },
    /// A tool is not installed.
    #[error("{tool} was not found: {advice}")]
    #[non_exhaustive]
    ToolMissing { tool: Tool, advice: String },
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
    /// The project's working folder could not be used.
    #[error(transparent)]
    WorkFolder(#[from] testsift_project::Error),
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
            other => Self::Java(other),
        }
    }
}
