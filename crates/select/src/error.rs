//! Why a session cannot go on, or a table of runs cannot be read.

use crate::Selection;

/// Why a session cannot go on, or a table of runs cannot be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No built-in metric has this name.
    #[error("`{0}` is not a metric; choose from {names}", names = Selection::names())]
    UnknownMetric(String),
    /// What follows `FDG:` is out of range.
    #[error("FDG's alpha must be a number from 0 to 1, not `{0}`")]
    Alpha(String),
    /// There is no failure to explain.
    #[error("none of the initial tests fails, so there is nothing to localise")]
    NoFailingTest,
    /// An initial test has neither passed nor failed.
    #[error("the initial test {0} has no verdict")]
    NoVerdict(String),
    /// The spectrum has no elements.
    #[error("the coverage has no lines")]
    NoLines,
    /// The test is initial, skipped, already answered, or not in the spectrum.
    #[error("the test of row {0} is not a candidate")]
    NotCandidate(usize),
    /// The dense matrix would take more than 4 GiB.
    #[error(
        "{tests} tests by {columns} distinct lines is past the limit of 2^35 cells; \
         measure fewer files"
    )]
    #[non_exhaustive]
    TooLarge {
        /// The rows.
        tests: usize,
        /// The columns, with identical ones counted once.
        columns: usize,
    },
    /// A table of runs breaks the rules of its format.
    #[error(transparent)]
    Malformed(#[from] testsift_files::ReadError),
    /// A table has no header that runs could stand under.
    #[error("line 1: found no header like `metric,bug,ranks_0,ranks_1,…`")]
    NoHeader,
}
