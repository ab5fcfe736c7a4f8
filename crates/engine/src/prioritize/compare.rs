//! Ranks the techniques of a study by their scores.

use std::path::PathBuf;

use serde::Serialize;
use testsift_core::Progress;
use testsift_prioritize::study::{Choice, Comparison, Metric, Results, Standing, Summary};
use testsift_process::Cancel;

use super::error::Error;
use super::warning::Warning;

/// How the techniques of a study compare.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Standings {
    /// The projects, in the order of each standing's means.
    pub projects: Vec<String>,
    /// For each metric, all the chosen techniques, best first.
    pub by_metric: Vec<(Metric, Vec<Standing>)>,
    /// The paper's tables.
    pub summaries: Vec<Summary>,
    /// The scores, for tests among other groups.
    #[serde(skip)]
    pub comparison: Comparison,
    /// What the user should be told.
    pub warnings: Vec<Warning>,
}

/// Reads logs, per-run tables or folders of either, and compares the chosen part of them.
pub fn run(
    results: &[PathBuf],
    choice: &Choice,
    progress: &dyn Progress,
    cancel: &Cancel,
) -> Result<Standings, Error> {
    progress.begin("Comparing the techniques", None);
    let comparison = Results::read(results)?.compare(choice)?;
    if cancel.is_requested() {
        return Err(Error::Interrupted);
    }
    let ranked = |&metric: &Metric| {
        (
            metric,
            comparison.standings(comparison.techniques(), metric),
        )
    };
    let techniques = comparison.left_out().to_vec();
    let warning = (!techniques.is_empty()).then_some(Warning::NotInEveryProject { techniques });
    Ok(Standings {
        projects: comparison.projects().to_vec(),
        by_metric: comparison.metrics().iter().map(ranked).collect(),
        summaries: comparison.summaries(),
        warnings: Vec::from_iter(warning),
        comparison,
    })
}
