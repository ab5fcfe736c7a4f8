use std::io;
use std::path::{Path, PathBuf};

/// Why a project, or a folder kept for it, could not be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Another run holds the project.
    #[error("another testsift is running the tests of {}: wait for it to end", root.display())]
    Busy {
        /// The project's folder.
        root: PathBuf,
    },
    /// Git refused.
    #[error("git cannot say what has changed in {}: {reason}", root.display())]
    Git {
        /// The project's folder.
        root: PathBuf,
        /// What git said.
        reason: String,
    },
    /// A variable that configures the cache makes no sense.
    #[error("{name} is `{value}`, which is no size: write one such as 500M or 20G")]
    BadSize {
        /// The variable.
        name: &'static str,
        /// Its value.
        value: String,
    },
    /// A file or folder could not be read or written.
    #[error("{}: {source}", path.display())]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// The system's reason.
        source: io::Error,
    },
    /// A program could not be run, or was interrupted.
    #[error(transparent)]
    Process(#[from] testsift_process::Error),
}

impl Error {
    /// For `map_err`.
    pub(crate) fn io(path: impl AsRef<Path>) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Io {
            path: path.as_ref().to_owned(),
            source,
        }
    }
}
