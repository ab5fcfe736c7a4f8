//! The metrics against their definitions, and the measures of a study.

mod plain;
mod session;
mod study;

use testsift_core::{Element, ElementId, Outcome, Spectrum, SpectrumBuilder, Test};

/// A row of 0s and 1s per test, then `+` if it passes or `-` if it fails.
fn spectrum(rows: &[impl AsRef<str>]) -> Spectrum {
    let mut builder = SpectrumBuilder::new();
    for line in 1..rows[0].as_ref().len() {
        builder.push_element(Element::at("a.rs", line as u32));
    }
    for (index, row) in rows.iter().map(AsRef::as_ref).enumerate() {
        let outcome = if row.ends_with('-') {
            Outcome::Failed
        } else {
            Outcome::Passed
        };
        let covered = row.match_indices('1').map(|(line, _)| ElementId::new(line));
        builder.add_test(Test::new(format!("t{index}"), outcome), covered);
    }
    builder.build()
}
