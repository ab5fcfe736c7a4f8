//! What a run has recorded, in a form that is easy to compare.

use std::collections::BTreeMap;
use std::path::Path;

use testsift_core::{Outcome, Spectrum, Test};
use testsift_coverage::{ReadOptions, read_spectrum};

use crate::program::{Printed, testsift};

pub(super) const HARD_CASES: &str = "testdata/java-hard-cases";
pub(super) const SUBJECT: &str = "src/main/java/hard/Subject.java";

/// `coverage collect`, with what it wrote to standard error.
pub(super) fn collect(project: &Path, arguments: &[&str]) -> (Spectrum, String) {
    let mut command = testsift();
    command.args(["coverage", "collect"]).arg(project);
    let run = command.args(arguments).assert().success();
    let stored = project.join(".testsift/spectrum.sift");
    let reading = read_spectrum(&stored, &ReadOptions::default()).unwrap();
    (reading.spectrum, run.err())
}

pub(super) fn test<'a>(spectrum: &'a Spectrum, name: &str) -> &'a Test {
    let found = spectrum.tests().iter().find(|test| test.name == name);
    found.unwrap_or_else(|| panic!("{name} is not among {:?}", names(spectrum)))
}

pub(super) fn names(spectrum: &Spectrum) -> Vec<&str> {
    spectrum.tests().iter().map(|test| &*test.name).collect()
}

/// Each test's outcome and lines.
pub(super) fn rows(spectrum: &Spectrum) -> BTreeMap<&str, (Outcome, Vec<u32>)> {
    let row = |id| {
        let lines = spectrum.row(id).iter();
        let lines = lines.filter_map(|line| spectrum.element(line).line);
        let test = spectrum.test(id);
        (&*test.name, (test.outcome, lines.collect()))
    };
    spectrum.test_ids().map(row).collect()
}

/// A test of the package `hard`, its outcome, and its lines of [`SUBJECT`].
pub(super) type ExpectedRow<'a> = (&'a str, Outcome, &'a [u32]);

pub(super) fn assert_rows(spectrum: &Spectrum, expected: &[ExpectedRow<'_>]) {
    let rows = rows(spectrum);
    for &(name, outcome, lines) in expected {
        let row = rows.get(&*format!("hard.{name}"));
        assert_eq!(row, Some(&(outcome, lines.to_vec())), "{name} in {rows:?}");
    }
}
