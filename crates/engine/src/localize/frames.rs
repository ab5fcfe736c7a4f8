//! Gives lines to the failures that have no coverage, such as a doctest or a linter's finding.

use rustc_hash::{FxHashMap, FxHashSet};
use testsift_core::{Element, ElementId, Spectrum, SpectrumBuilder, TestId};

use crate::warning::Warning;

/// Lets each failing test that covers nothing cover those of its frames that are in measured files.
pub(super) fn credit_frames(spectrum: &mut Spectrum) -> Option<Warning> {
    let (credited, tests) = with_frames(spectrum)?;
    *spectrum = credited;
    Some(Warning::RankedByFrames { tests })
}

/// The new spectrum, and the tests that have gained lines, if any have.
fn with_frames(spectrum: &Spectrum) -> Option<(Spectrum, Vec<String>)> {
    let files: FxHashSet<&str> = spectrum.files().collect();
    let places_of = |id: TestId| {
        let (test, files) = (spectrum.test(id), &files);
        let frames = test.frames.iter();
        let frames = frames.filter(move |_| test.failed() && spectrum.row(id).is_empty());
        let frames = frames.filter(move |frame| files.contains(frame.file.as_str()));
        frames.map(|frame| (frame.file.as_str(), frame.line))
    };
    let credited = spectrum
        .failing()
        .filter(|&id| places_of(id).next().is_some());
    let tests = Vec::from_iter(credited.map(|id| spectrum.test(id).name.clone()));
    if tests.is_empty() {
        return None;
    }

    let mut builder = SpectrumBuilder::new();
    let mut ids: FxHashMap<(&str, u32), ElementId> = FxHashMap::default();
    for element in spectrum.elements() {
        let id = builder.push_element(element);
        ids.extend(element.file.zip(element.line).map(|place| (place, id)));
    }
    for id in spectrum.test_ids() {
        let named = Vec::from_iter(places_of(id).map(|(file, line)| {
            let id = ids.entry((file, line));
            let index = id
                .or_insert_with(|| builder.push_element(Element::at(file, line)))
                .index();
            index..index + 1
        }));
        builder.add_test_runs(
            spectrum.test(id).clone(),
            spectrum.row(id).runs().chain(named),
        );
    }
    let mut credited = builder.build();
    credited.provenance_mut().clone_from(spectrum.provenance());
    Some((credited, tests))
}
