use std::io;
use std::path::PathBuf;

use testsift_mutation::run::RunError;

/// Why a mutation task has no result.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    #[error(transparent)]
    Report(#[from] testsift_mutation::Error),
    #[error(transparent)]
    Run(#[from] RunError),
    #[error(transparent)]
    Spectrum(#[from] testsift_coverage::Error),
    #[error("{}: {source}", path.display())]
    Io { path: PathBuf, source: io::Error },
    #[error("the classes that a bug modifies are not known without `defects4j` on the PATH")]
    NoDefects4j,
    #[error("only the Judy or Jumble reports of one class have legacy ids")]
    NoLegacyIds,
    #[error("effectiveness needs two or more reports: a base, and those that extend it")]
    NothingToCompare,
    #[error("interrupted")]
    Interrupted,
}
