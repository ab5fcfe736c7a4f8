//! Which tests spell out a name, as they do a constant that they hand to the code.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use testsift_core::Spectrum;

use super::failures::with_deeper;
use super::sources::Sources;
use super::words::identifiers;

/// For each name, how many failing and how many passing tests have it. Only the files of failing
/// tests are read.
pub(super) fn mentions<'a>(
    spectrum: &Spectrum,
    sources: &'a Sources<'_>,
) -> FxHashMap<&'a str, (u32, u32)> {
    // The cases of a test share its text.
    let mut places = BTreeMap::<_, (u32, u32)>::new();
    for test in spectrum.tests() {
        let file = test.file.as_deref();
        if let Some(place) = file
            .filter(|it| sources.tests.contains_key(it))
            .zip(test.line)
        {
            let (failing, passing) = places.entry(place).or_default();
            *failing += u32::from(test.failed());
            *passing += u32::from(test.passed());
        }
    }
    let mut names = FxHashMap::<_, (u32, u32)>::default();
    for ((file, line), tests) in places {
        let body = with_deeper(&sources.tests[file], line);
        for name in FxHashSet::from_iter(body.into_iter().flat_map(identifiers)) {
            let (failing, passing) = names.entry(name).or_default();
            (*failing, *passing) = (*failing + tests.0, *passing + tests.1);
        }
    }
    names
}
