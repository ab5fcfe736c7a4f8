//! The dataset's tables and its JSON files of coverage.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::de::IgnoredAny;
use testsift_files::Row;

use super::exact_mean::exact_mean;
use super::layout::Location;
use crate::json::{self, Lists, Object};
use crate::numbering::Numbering;
use crate::{Error, text};

pub(super) type ByTest<T> = FxHashMap<String, T>;

/// The dataset's times are whole milliseconds, and none is truly zero.
const SHORTEST_SECONDS: f64 = 0.001;

/// One test's run under a change.
pub(super) struct Run {
    pub(super) failed: bool,
    pub(super) seconds: f64,
}

/// Why a test failed under a change.
pub(super) enum Cause {
    /// The change is at fault, through these parameters.
    Effective(Vec<String>),
    /// The test is flaky, or expects a hard-coded value.
    Spurious,
}

/// Leaves out the tests whose time was not found.
pub(super) fn runs(path: &Path) -> Result<ByTest<Run>, Error> {
    let mut runs = ByTest::default();
    text::for_each_row(path, |fields, row| {
        let &[test, outcome, time, ..] = fields else {
            return Err("expected a test, p or f, and a time, separated by tabs".to_owned());
        };
        if !time.eq_ignore_ascii_case("UNFOUND") {
            let failed = match outcome {
                "p" | "P" => false,
                "f" | "F" => true,
                _ => return Err(format!("expected p or f, found `{outcome}`")),
            };
            let seconds = seconds(row, 2)?;
            runs.insert(test.to_owned(), Run { failed, seconds });
        }
        Ok(())
    })?;
    Ok(runs)
}

/// Of a test's effective rows the last holds, as in the paper's artifact.
pub(super) fn causes(path: &Path) -> Result<ByTest<Cause>, Error> {
    let mut causes = ByTest::default();
    text::for_each_row(path, |fields, _| {
        let &[test, kind, ref rest @ ..] = fields else {
            return Err("expected a test, a kind and parameters, separated by tabs".to_owned());
        };
        let cause = causes.entry(test.to_owned());
        let cause = cause.or_insert(Cause::Effective(Vec::new()));
        match (kind.to_ascii_lowercase().as_str(), &mut *cause) {
            ("effective", Cause::Effective(parameters)) => {
                let names = rest.iter().take(1).flat_map(|list| list.split(','));
                let names = names.map(str::trim).filter(|name| !name.is_empty());
                *parameters = names.map(str::to_owned).collect();
            }
            ("effective" | "flaky" | "hardcoded", _) => *cause = Cause::Spurious,
            _ => return Err(format!("`{kind}` is not effective, flaky or hardcoded")),
        }
        Ok(())
    })?;
    Ok(causes)
}

pub(super) fn default_times(path: &Path) -> Result<ByTest<f64>, Error> {
    let mut means = ByTest::default();
    text::for_each_row(path, |fields, row| {
        let &[test, _, ..] = fields else {
            return Err("expected a test and its times, separated by tabs".to_owned());
        };
        let times: Result<Vec<f64>, _> = (1..fields.len())
            .map(|column| seconds(row, column))
            .collect();
        means.insert(test.to_owned(), exact_mean(&times?));
        Ok(())
    })?;
    Ok(means)
}

fn seconds(row: &Row, column: usize) -> Result<f64, String> {
    let field = row.cell(column);
    match row.number(column) {
        Ok(0.0) => Ok(SHORTEST_SECONDS),
        Ok(seconds) if (1e-12..1e12).contains(&seconds) => Ok(seconds),
        _ => Err(format!("expected seconds such as 1.25, found `{field}`")),
    }
}

/// The new name of each deprecated parameter.
pub(super) fn renames(path: &Path) -> Result<FxHashMap<String, String>, Error> {
    let mut renames = FxHashMap::default();
    text::for_each_row(path, |fields, _| {
        let &[old, new] = fields else {
            return Err("expected an old and a new name, separated by a tab".to_owned());
        };
        renames.insert(old.to_owned(), new.to_owned());
        Ok(())
    })?;
    Ok(renames)
}

/// Classes and tests to leave out.
pub(super) fn exclusions(path: &Path) -> Result<FxHashSet<String>, Error> {
    let text = text::read(path)?;
    Ok(text
        .split(['\n', '\r'])
        .map(|line| line.trim().to_owned())
        .collect())
}

pub(super) fn coverage(file: &Location) -> Result<ByTest<Vec<u32>>, Error> {
    let text = file.read()?;
    let tests: Lists<'_> = json::parse(&text, &file.shown())?;
    let mut elements = Numbering::default();
    let numbered = tests.0.iter().map(|(test, covered)| {
        let covered = elements.set(covered.iter().map(|element| &**element));
        (test.to_string(), covered)
    });
    Ok(numbered.collect())
}

/// The tests of a coverage file, without what they cover.
pub(super) fn covered_tests(file: &Location) -> Result<ByTest<Vec<u32>>, Error> {
    let text = file.read()?;
    let tests: Object<'_, IgnoredAny> = json::parse(&text, &file.shown())?;
    let names = tests.0.iter().map(|(test, _)| test.to_string());
    Ok(names.map(|test| (test, Vec::new())).collect())
}

/// The methods on the stack when a test reads a parameter.
pub(super) struct Trace {
    pub(super) parameter: u32,
    pub(super) methods: Vec<u32>,
}

pub(super) fn stack_traces(
    file: &Location,
    parameters: &mut Numbering,
) -> Result<ByTest<Vec<Trace>>, Error> {
    let text = file.read()?;
    let tests: Object<'_, Lists<'_>> = json::parse(&text, &file.shown())?;
    let mut methods = Numbering::default();
    let numbered = tests.0.iter().map(|(test, reads)| {
        let traces = reads.0.iter().map(|(parameter, stack)| Trace {
            parameter: parameters.number(parameter),
            methods: methods.set(stack.iter().map(|method| &**method)),
        });
        (test.to_string(), traces.collect())
    });
    Ok(numbered.collect())
}
