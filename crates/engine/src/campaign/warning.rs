use serde::Serialize;
use testsift_campaign::DataWarning;

/// Something that bears on the result of a campaign task.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Warning {
    #[error(transparent)]
    DataFile(DataWarning),
    #[error(
        "{title}: some conditions lack {} s, which is left out of the CSV file and the areas",
        Vec::from_iter(limits.iter().map(u64::to_string)).join(", ")
    )]
    MissingLimits { title: String, limits: Vec<u64> },
    #[error("left out {}, which some projects lack", names.join(", "))]
    LeftOut { names: Vec<String> },
    #[error(
        "{count} trial{} gave no result. The logs are in {folder}/trials",
        if *count == 1 { "" } else { "s" }
    )]
    FailedTrials { count: usize, folder: String },
}
