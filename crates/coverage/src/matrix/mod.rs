//! What the formats that say what each test covered have in common.

pub(crate) mod element_names;
pub(crate) mod line_matrix;

use testsift_core::{Element, ElementId, Outcome, Spectrum, Test, TestId};

use crate::ErrorKind;

/// The tests that a format of passes and failures can hold.
pub(crate) fn judged_tests(spectrum: &Spectrum) -> impl Iterator<Item = (TestId, &Test)> {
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
        Some(test) => Err(ErrorKind::OutcomeNeeded(test.name.clone())),
        None => Ok(()),
    }
}

/// Refuses a spectrum whose elements are not lines of files.
pub(crate) fn require_lines(spectrum: &Spectrum) -> Result<(), ErrorKind> {
    match spectrum
        .elements()
        .find(|element| element.file.is_none() || element.line.is_none())
    {
        Some(element) => Err(ErrorKind::Unwritable(format!(
            "this format holds lines of files, and {:?} is not one",
            element.to_string()
        ))),
        None => Ok(()),
    }
}

/// Lines in the order of file and number, each once, with whether it is among `covered`.
pub(crate) fn distinct_lines(
    spectrum: &Spectrum,
    covered: impl Iterator<Item = ElementId>,
    others: impl Iterator<Item = ElementId>,
) -> Vec<(Element<'_>, bool)> {
    let ids = covered
        .map(|id| (id, true))
        .chain(others.map(|id| (id, false)));
    let mut lines: Vec<_> = ids
        .map(|(id, covered)| (spectrum.element(id), covered))
        .collect();
    lines.sort_by_key(|(element, _)| (element.file, element.line));
    lines.dedup_by_key(|(element, _)| (element.file, element.line));
    lines
}

pub(crate) fn element_ids(columns: &[u32]) -> impl Iterator<Item = ElementId> {
    columns
        .iter()
        .map(|&column| ElementId::new(column as usize))
}
