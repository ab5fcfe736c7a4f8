use std::path::PathBuf;

/// Why a campaign task has no result.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    #[error(transparent)]
    Campaign(#[from] testsift_campaign::Error),
    #[error("there is no campaign.toml here")]
    NoFile,
    #[error("the results have no condition `{name}`")]
    NoSuchCondition { name: String },
    #[error(
        "{} is neither a folder of results nor the start of the names of a plot's CSV files",
        path.display()
    )]
    NoResults { path: PathBuf },
    #[error("there are no results of the complete experiment")]
    NotComplete,
    #[error("{subject} needs results for both lines and branches")]
    OneMetric { subject: String },
    #[error("interrupted")]
    Interrupted,
}
