use std::path::PathBuf;

use serde::Serialize;

/// What was odd about a data file, but did not prevent reading it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[serde(tag = "oddity", rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum DataWarning {
    #[error("{}:{line}: skipped text above the first `TIME` row", file.display())]
    TextAbove { file: PathBuf, line: usize },
    #[error("{}:{line}: skipped `TIME {limit}`, which has no trials", file.display())]
    EmptySection {
        file: PathBuf,
        line: usize,
        limit: u64,
    },
    #[error(
        "{}: totals range from {least} to {most}, so its trials did not measure the same code",
        file.display()
    )]
    TotalsDiffer {
        file: PathBuf,
        least: u64,
        most: u64,
    },
}
