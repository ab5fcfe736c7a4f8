use std::path::PathBuf;

use serde::Serialize;

/// Something that bears on what was generated.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Warning {
    #[error(
        "{count} stale case(s) of an earlier run, from {first} on, stay in {} and will be run with \
         the new ones",
        folder.display()
    )]
    StaleCases {
        count: usize,
        first: String,
        folder: PathBuf,
    },
    #[error("{file} gets no tests, as no class is named after it")]
    NoClass { file: String },
    #[error("{file} gets no tests, as it is outside {}", folder.display())]
    NotImportable { file: String, folder: PathBuf },
    #[error("{message}")]
    TargetFailed { message: String },
    /// From running the tests.
    #[error(transparent)]
    #[serde(untagged)]
    Run(#[from] testsift_collect::Warning),
}
