//! What changed between two runs, and whether it got worse.

use std::path::PathBuf;

use serde::Serialize;
use testsift_core::Progress;
use testsift_mutation::{Change, Diff, Report};
use testsift_process::Cancel;

use super::error::Error;
use super::facts::{Counts, MutantFacts};
use super::reading::{Read, Reading};
use super::warning::Warning;

/// What [`diff`] compares, and what it demands.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct DiffOptions {
    /// The earlier report.
    pub before: PathBuf,
    /// The later report.
    pub after: PathBuf,
    /// How to read them.
    pub reading: Reading,
    /// The least that the later score may be, from 0 to 1.
    pub least_score: Option<f64>,
    /// Demands that no mutant be live that was killed or did not exist.
    pub no_new_survivors: bool,
}

/// The result of [`diff`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// The earlier run.
    pub before: Counts,
    /// The later run.
    pub after: Counts,
    /// Mutants that are live now, and were killed or did not exist.
    pub new_survivors: Vec<ChangedMutant>,
    /// Mutants that were live, and are killed now.
    pub newly_killed: Vec<ChangedMutant>,
    /// The classes or files whose mutants differ.
    pub edited: Vec<String>,
    /// The demands that the later run does not meet.
    pub shortfalls: Vec<Shortfall>,
    /// What bears on the comparison.
    pub warnings: Vec<Warning>,
}

/// A mutant whose verdict differs between the runs.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ChangedMutant {
    /// The mutant.
    #[serde(flatten)]
    pub facts: MutantFacts,
    /// Its status in the earlier run, if that lists it.
    pub before: Option<String>,
    /// Its status in the later run, if that lists it.
    pub after: Option<String>,
}

/// A demand that a run does not meet.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, thiserror::Error)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Shortfall {
    #[error("the later run is unfinished")]
    Unfinished,
    #[error("the later run has no score")]
    NoScore,
    #[error("the score, {score:.4}, is under {least:.4}")]
    LowScore { score: f64, least: f64 },
    #[error("{count} mutant(s) newly survive")]
    NewSurvivors { count: usize },
}

/// Compares two runs of one tool, even across edits to the code.
pub fn diff(
    options: &DiffOptions,
    progress: &dyn Progress,
    cancel: &Cancel,
) -> Result<Difference, Error> {
    let paths = [&options.before, &options.after];
    let Read {
        reports,
        mut warnings,
    } = options.reading.read(&paths, progress, cancel)?;
    let (before, after) = (&reports[0], &reports[1]);
    let diff = Diff::new(before, after)?;
    if let [first, others @ ..] = diff.edited.as_slice() {
        let (first, others) = ((*first).to_owned(), others.len());
        warnings.push(Warning::Edited { first, others });
    }
    let changed = |change: &Change<'_>| ChangedMutant {
        facts: MutantFacts::new(change.id, &change.mutant),
        before: change.before.map(str::to_owned),
        after: change.after.map(str::to_owned),
    };
    Ok(Difference {
        before: before.tally().into(),
        after: after.tally().into(),
        new_survivors: diff.new_survivors.iter().map(changed).collect(),
        newly_killed: diff.newly_killed.iter().map(changed).collect(),
        edited: diff.edited.iter().map(|&unit| unit.to_owned()).collect(),
        shortfalls: shortfalls(options, after, diff.new_survivors.len()),
        warnings,
    })
}

fn shortfalls(options: &DiffOptions, after: &Report, count: usize) -> Vec<Shortfall> {
    let mut shortfalls = Vec::new();
    if (options.least_score.is_some() || options.no_new_survivors) && after.is_unfinished() {
        shortfalls.push(Shortfall::Unfinished);
    }
    match (options.least_score, after.tally().score()) {
        (Some(_), None) => shortfalls.push(Shortfall::NoScore),
        // The margin absorbs the rounding of a percentage.
        (Some(least), Some(score)) if score < least - 1e-12 => {
            shortfalls.push(Shortfall::LowScore { score, least });
        }
        _ => {}
    }
    if options.no_new_survivors && count > 0 {
        shortfalls.push(Shortfall::NewSurvivors { count });
    }
    shortfalls
}
