//! Why coverage was not read or written.

use std::path::PathBuf;

/// Why coverage was not read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The tests could not be run.
    #[error(transparent)]
    Run(#[from] testsift_collect::Error),
    /// A file could not be read or written.
    #[error(transparent)]
    File(#[from] testsift_coverage::Error),
    /// No format was given, and this path's extension suggests none.
    #[error("the name {} does not say which format to write", .0.display())]
    UnknownFormat(PathBuf),
    /// The task was asked to end.
    #[error("interrupted")]
    Interrupted,
}
