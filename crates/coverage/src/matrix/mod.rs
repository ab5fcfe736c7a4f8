//! The formats that say what each test covered.

pub(crate) mod cobertura;
pub(crate) mod coveragepy;
pub(crate) mod csv;
mod element_names;
pub(crate) mod folder;
pub(crate) mod gzoltar;
pub(crate) mod lcov;
pub(crate) mod line_matrix;
pub(crate) mod tcm;

use testsift_core::{ElementId, Outcome, Spectrum, Test, TestId};

use crate::ErrorKind;

/// The tests that a format of passes and failures can hold.
fn judged_tests(spectrum: &Spectrum) -> impl Iterator<Item = (TestId, &Test)> {
    spectrum
        .test_ids()
        .zip(spectrum.tests())
        .filter(|(_, test)| test.outcome != Outcome::Skipped)
}

/// Refuses to pass off a test with no outcome as one that passed.
pub(crate) fn require_outcomes(spectrum: &Spectrum) -> Result<(), ErrorKind> {
    match spectrum
        .tests()
        .iter()
        .find(|test| test.outcome == Outcome::Unknown)
    {
        Some(test) => Err(ErrorKind::Unwritable(format!(
            "this format needs every test's outcome, and {:?} has none",
            test.name
        ))),
        None => Ok(()),
    }
}

fn element_ids(columns: &[u32]) -> impl Iterator<Item = ElementId> {
    columns
        .iter()
        .map(|&column| ElementId::new(column as usize))
}
