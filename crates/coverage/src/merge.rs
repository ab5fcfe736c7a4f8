//! Joins the spectra of shards into that of the whole run.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use testsift_core::{ElementId, Spectrum, SpectrumBuilder, Test, TestId};

use crate::outcomes::weightier;

/// All the tests of `shards`, sorted by name, over all their elements.
///
/// A test that is in several shards covers what it covers in any, and has failed if it failed in
/// any. The order of the shards does not matter.
pub fn merge(shards: &[Spectrum]) -> Spectrum {
    let mut builder = SpectrumBuilder::new();
    let new_ids = unite_elements(shards, &mut builder);

    // Tests may share a name within a shard; the nth of a name is the nth in every shard.
    let mut places: BTreeMap<(&str, usize), Vec<(usize, TestId)>> = BTreeMap::new();
    for (index, shard) in shards.iter().enumerate() {
        let mut times_seen: FxHashMap<&str, usize> = FxHashMap::default();
        for (id, test) in shard.test_ids().zip(shard.tests()) {
            let nth = *times_seen
                .entry(&test.name)
                .and_modify(|times| *times += 1)
                .or_default();
            places
                .entry((&test.name, nth))
                .or_default()
                .push((index, id));
        }
    }
    for places in places.values() {
        let versions = places.iter().map(|&(shard, id)| shards[shard].test(id));
        let covered = places.iter().flat_map(|&(shard, id)| {
            let new_ids = &new_ids[shard];
            shards[shard]
                .row(id)
                .iter()
                .map(move |element| new_ids[element.index()])
        });
        if let Some(test) = versions.reduce(more_telling) {
            builder.add_test(test.clone(), covered);
        }
    }
    let mut whole = builder.build();
    for shard in shards {
        whole.provenance_mut().join(shard.provenance());
    }
    whole
}

fn more_telling<'t>(one: &'t Test, other: &'t Test) -> &'t Test {
    let outcome = weightier(one.outcome, other.outcome);
    std::cmp::max_by_key(one, other, |test| {
        (test.outcome == outcome, test.duration, &test.failure)
    })
}

/// Adds the elements of all shards, and gives for each shard the new ids of its own.
fn unite_elements(shards: &[Spectrum], builder: &mut SpectrumBuilder) -> Vec<Vec<ElementId>> {
    if let [first, others @ ..] = shards
        && others
            .iter()
            .all(|other| other.elements().eq(first.elements()))
    {
        let ids: Vec<ElementId> = first
            .elements()
            .map(|element| builder.push_element(element))
            .collect();
        return vec![ids; shards.len()];
    }
    let mut elements: Vec<_> = shards.iter().flat_map(Spectrum::elements).collect();
    elements.sort_by_key(|element| {
        (
            element.file,
            element.line,
            element.name,
            element.function.is_none(),
            element.function,
        )
    });
    for element in elements {
        builder.element(element);
    }
    shards
        .iter()
        .map(|shard| {
            shard
                .elements()
                .map(|element| builder.element(element))
                .collect()
        })
        .collect()
}
