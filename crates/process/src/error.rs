use std::io;
use std::path::PathBuf;

/// Why a command could not be run. One that runs and fails is a [`Finished`](crate::Finished).
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The program does not exist.
    #[error("`{program}` was not found: install it, or put it on the PATH")]
    #[non_exhaustive]
    NotFound {
        /// The program as it was given.
        program: String,
    },
    /// The system refused to start the program or to wait for it.
    #[error("cannot run `{program}`: {source}")]
    #[non_exhaustive]
    Run {
        /// The program as it was given.
        program: String,
        /// The system's reason.
        source: io::Error,
    },
    /// The log could not be opened, or the working folder does not exist.
    #[error("{}: {source}", path.display())]
    #[non_exhaustive]
    Path {
        /// The file or folder.
        path: PathBuf,
        /// The system's reason.
        source: io::Error,
    },
    /// Ctrl-C or a request to terminate arrived. The child has been stopped.
    #[error("interrupted")]
    Interrupted,
}
