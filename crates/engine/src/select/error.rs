use std::io;
use std::path::{Path, PathBuf};

use crate::generate::suite::SuiteError;

/// Why tests could not be selected, or simulations not summed up.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    #[error(transparent)]
    Coverage(#[from] testsift_coverage::Error),
    #[error(transparent)]
    Project(#[from] testsift_project::Error),
    #[error(transparent)]
    Suite(#[from] SuiteError),
    #[error(transparent)]
    Session(#[from] testsift_select::Error),
    #[error(transparent)]
    Level(#[from] testsift_localize::Error),
    #[error(transparent)]
    Faults(#[from] crate::faults::FaultsError),
    #[error("{}: {source}", path.display())]
    Io { path: PathBuf, source: io::Error },
    #[error("{} holds no coverage and no generated suite {suite}", path.display())]
    NoCoverage { path: PathBuf, suite: String },
    #[error("the coverage does not say which tests failed")]
    NoOutcomes,
    #[error("no test is named `{name}`")]
    UnknownTest { name: String },
    #[error("`{name}` fits several tests; give a full name, such as {example}")]
    AmbiguousTest { name: String, example: String },
    #[error("there is no test to ask about")]
    NoCandidates,
    #[error("another run is using {}", path.display())]
    Busy { path: PathBuf },
    #[error("{}: {problem}", path.display())]
    UnusableAnswers { path: PathBuf, problem: String },
    #[error("the judge could not be asked: {0}")]
    Judge(io::Error),
    #[error("this suite has no oracle")]
    NoOracle,
    #[error("{} names none of the tests that lack a verdict", path.display())]
    ForeignOracle { path: PathBuf },
    #[error("the coverage has no line for the fault {}", faults.join(", nor for "))]
    FaultsNotCovered { faults: Vec<String> },
    #[error("{} holds no *-runs-*.csv", folder.display())]
    NoTables { folder: PathBuf },
    #[error("{}: {source}", path.display())]
    BadTable {
        path: PathBuf,
        source: testsift_select::Error,
    },
    #[error("read {read} runs, and none is left to summarize")]
    NoRuns { read: usize },
    #[error("interrupted")]
    Interrupted,
}

impl Error {
    /// For `map_err`.
    pub(super) fn io(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Io {
            path: path.to_owned(),
            source,
        }
    }
}
