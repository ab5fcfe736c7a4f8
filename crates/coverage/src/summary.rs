//! The size of whatever a path holds.

use std::path::Path;

use testsift_core::Outcome;

use crate::read::{Input, read_input};
use crate::spec::Reader;
use crate::{Error, Format, ReadOptions, Reading, Tally, TestReport, Warning};

/// What a coverage file or test report holds. A field is `None` where the format does not say.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The format. For a folder of per-test files, that of the first.
    pub format: Format,
    /// The tests, or a report's entries.
    pub tests: Option<usize>,
    /// The tests that failed.
    pub failing: Option<usize>,
    /// The tests that were skipped.
    pub skipped: Option<usize>,
    /// The packages, files or programs of a test report that failed to build or load, if any did.
    pub broken: Option<usize>,
    /// The source files.
    pub files: Option<usize>,
    /// The lines, or a matrix's columns, and how many of them ran.
    pub elements: Option<Tally>,
    /// The pairs of a test and an element that it covers.
    pub hits: Option<u64>,
    /// The branches.
    pub branches: Option<Tally>,
    /// Go's basic blocks.
    pub blocks: Option<Tally>,
    /// What the user should be told.
    pub warnings: Vec<Warning>,
}

/// Reads any coverage file or test report, and counts what it holds.
pub fn summarize(path: &Path, options: &ReadOptions) -> Result<Summary, Error> {
    Ok(match read_input(path, options)? {
        Input::Spectrum(reading) => Summary::of_spectrum(*reading),
        Input::Run(format, run) => Summary {
            files: Some(run.files.len()),
            elements: Some(run.line_total()),
            branches: Some(run.branch_total()).filter(|branches| branches.total > 0),
            blocks: run.blocks,
            ..Summary::blank(format)
        },
        Input::Report(format, report) => Summary::of_report(format, &report),
    })
}

impl Summary {
    fn blank(format: Format) -> Self {
        Self {
            format,
            tests: None,
            failing: None,
            skipped: None,
            broken: None,
            files: None,
            elements: None,
            hits: None,
            branches: None,
            blocks: None,
            warnings: Vec::new(),
        }
    }

    fn of_report(format: Format, report: &TestReport) -> Self {
        let (failing, skipped) = (
            report.count(Outcome::Failed),
            report.count(Outcome::Skipped),
        );
        let is_log = matches!(format.reader(), Reader::Log(_));
        Self {
            tests: (!(is_log && report.failures_only)).then_some(report.cases.len()),
            // Nobody knows how many of a broken part's tests fail, and none would read as success.
            failing: (failing > 0 || report.broken.is_empty()).then_some(failing),
            skipped: (skipped > 0 || !report.failures_only).then_some(skipped),
            broken: Some(report.broken.len()).filter(|&parts| parts > 0),
            warnings: Vec::from_iter(report.warning()),
            ..Self::blank(format)
        }
    }

    fn of_spectrum(
        Reading {
            spectrum,
            format,
            mut warnings,
            lines_run,
            ..
        }: Reading,
    ) -> Self {
        let has_outcomes = !warnings.contains(&Warning::NoOutcomes);
        warnings.retain(|warning| *warning != Warning::NoOutcomes);
        let count = |outcome| {
            has_outcomes.then(|| {
                spectrum
                    .tests()
                    .iter()
                    .filter(|test| test.outcome == outcome)
                    .count()
            })
        };
        let tests_per_element = spectrum.cover_counts(spectrum.test_ids());
        let covered = lines_run
            .unwrap_or_else(|| tests_per_element.iter().filter(|&&tests| tests > 0).count());
        Self {
            tests: Some(spectrum.test_count()),
            failing: count(Outcome::Failed),
            skipped: count(Outcome::Skipped),
            files: Some(spectrum.files().count()).filter(|&files| files > 0),
            elements: Some(Tally {
                covered: covered.min(spectrum.element_count()) as u64,
                total: spectrum.element_count() as u64,
            }),
            hits: Some(
                tests_per_element
                    .iter()
                    .map(|&tests| u64::from(tests))
                    .sum(),
            ),
            warnings,
            ..Self::blank(format)
        }
    }
}
