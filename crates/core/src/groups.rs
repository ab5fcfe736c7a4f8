//! Elements that the tests cannot tell apart.

use std::num::Wrapping;

use rustc_hash::FxHashMap;

use crate::counts::column_sums;
use crate::{BitMatrix, ElementId, Spectrum, TestId};

/// So few elements are looked up in each row, which is quicker than summing all columns.
const FEW_ARE_ONE_IN: usize = 128;

/// A partition of elements into groups that exactly the same tests cover.
///
/// Columns are compared by a 128-bit fingerprint, so two that differ share a group with a
/// probability of about 2⁻¹²⁸.
#[derive(Clone, Debug)]
pub struct ColumnGroups {
    group_of: Vec<Option<u32>>,
    members: Vec<Vec<ElementId>>,
}

impl ColumnGroups {
    /// Groups `elements` by their coverage in `tests`. Groups are numbered by their first member.
    pub fn new(
        spectrum: &Spectrum,
        tests: &[TestId],
        elements: impl IntoIterator<Item = ElementId>,
    ) -> Self {
        let width = spectrum.element_count();
        let elements = elements.into_iter().filter(|id| id.index() < width);
        let elements: Vec<ElementId> = elements.collect();
        let fingerprints = if elements.len() <= width / FEW_ARE_ONE_IN {
            fingerprints_of_few(spectrum, tests, &elements)
        } else {
            let all = column_sums(spectrum, tests, fingerprint);
            elements.iter().map(|id| all[id.index()]).collect()
        };
        let mut groups = Self {
            group_of: vec![None; width],
            members: Vec::new(),
        };
        let mut by_fingerprint = FxHashMap::default();
        for (element, fingerprint) in elements.into_iter().zip(fingerprints) {
            let group = *by_fingerprint.entry(fingerprint).or_insert_with(|| {
                groups.members.push(Vec::new());
                groups.members.len() - 1
            });
            groups.group_of[element.index()] = Some(group as u32);
            groups.members[group].push(element);
        }
        groups
    }

    /// The members of each group.
    pub fn members(&self) -> &[Vec<ElementId>] {
        &self.members
    }

    /// The group of `element`, if it was among those to be grouped.
    #[inline]
    pub fn group_of(&self, element: ElementId) -> Option<usize> {
        self.group_of
            .get(element.index())
            .copied()
            .flatten()
            .map(|group| group as usize)
    }

    /// The dense matrix of `tests` by groups.
    pub fn matrix(&self, spectrum: &Spectrum, tests: &[TestId]) -> BitMatrix {
        let first_members: Vec<ElementId> = self.members.iter().map(|members| members[0]).collect();
        BitMatrix::project(spectrum, tests, &first_members)
    }
}

/// That of a column which `test` alone covers. Any other column's is a sum of these.
fn fingerprint(test: TestId) -> Wrapping<u128> {
    let seed = 2 * test.index() as u64;
    Wrapping(u128::from(scramble(seed)) << 64 | u128::from(scramble(seed + 1)))
}

fn fingerprints_of_few(
    spectrum: &Spectrum,
    tests: &[TestId],
    elements: &[ElementId],
) -> Vec<Wrapping<u128>> {
    let mut rising = elements.to_vec();
    rising.sort_unstable();
    let mut sums = vec![Wrapping(0); rising.len()];
    for &test in tests {
        let weight = fingerprint(test);
        (spectrum.row(test)).find_each(&rising, |position| sums[position] += weight);
    }
    let position = |element| rising.partition_point(|other| other < element);
    elements.iter().map(|id| sums[position(id)]).collect()
}

/// The output function of SplitMix64.
fn scramble(seed: u64) -> u64 {
    let mut bits = (seed + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}
