//! FLITSR (Callaghan and Fischer, ISSTA 2023): a few suspects that together explain every failure.

use std::cmp::Reverse;
use std::collections::VecDeque;

use testsift_core::{BitMatrix, ColumnGroups, Counts, ElementId, Spectrum, TestId, bits};

use crate::Formula;

/// A suspect whose failing tests have more groups than this in common is a vague one.
const FEW_GROUPS: usize = 3;
/// Groups of more elements than this go to the end of a basis.
const SMALL_GROUP: usize = 5;

/// Failing tests that one suspect explains.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cause {
    /// The suspect: elements that the same failing tests, and equally few passing ones, cover.
    pub elements: Vec<ElementId>,
    /// The failing tests that cover it and that no earlier cause explains.
    pub tests: Vec<TestId>,
}

/// Groups the failing tests by likely cause. A test that covers nothing has none.
pub fn causes(spectrum: &Spectrum, counts: &Counts) -> Vec<Cause> {
    let failing: Vec<TestId> = spectrum.failing().collect();
    let alike = ColumnGroups::new(spectrum, &failing, suspicious(spectrum, counts));
    let least_passed = |members: &Vec<ElementId>| {
        let fewest = members.iter().map(|&id| counts.passed_at(id)).min();
        members
            .iter()
            .copied()
            .filter(|&id| Some(counts.passed_at(id)) == fewest)
            .collect()
    };
    let search = Search::new(
        spectrum,
        counts,
        alike.members().iter().map(least_passed).collect(),
    );

    let mut basis = search.basis();
    basis.sort_unstable();
    let mut unexplained = search.all_failing();
    let cause = |group: usize| {
        let tests = take_covered(&mut unexplained, search.failures_of(group));
        Cause {
            elements: search.groups[group].clone(),
            tests: bits::ones(&tests).map(|test| failing[test]).collect(),
        }
    };
    basis
        .into_iter()
        .map(cause)
        .filter(|cause| !cause.tests.is_empty())
        .collect()
}

/// FLITSR's scores: the basis first, a whole number above 1 for each group, then Ochiai's order.
pub fn flitsr(spectrum: &Spectrum, counts: &Counts) -> Vec<f64> {
    scores(spectrum, counts, 1)
}

/// FLITSR*'s scores: as [`flitsr`], with basis after basis until no suspect is left.
pub fn flitsr_star(spectrum: &Spectrum, counts: &Counts) -> Vec<f64> {
    scores(spectrum, counts, usize::MAX)
}

fn scores(spectrum: &Spectrum, counts: &Counts, rounds: usize) -> Vec<f64> {
    let tests: Vec<TestId> = spectrum.failing().chain(spectrum.passing()).collect();
    let groups = ColumnGroups::new(spectrum, &tests, suspicious(spectrum, counts));
    let mut search = Search::new(spectrum, counts, groups.members().to_vec());
    let mut ranked = Vec::new();
    for _ in 0..rounds {
        let mut basis = search.basis();
        if basis.is_empty() {
            break;
        }
        search.arrange(&mut basis);
        search.delete(&basis);
        ranked.extend(basis);
    }

    let mut scores = Formula::OCHIAI.scores_of(counts);
    for (group, score) in ranked.into_iter().rev().zip(2_u32..) {
        search.groups[group]
            .iter()
            .for_each(|id| scores[id.index()] = f64::from(score));
    }
    scores
}

fn suspicious(spectrum: &Spectrum, counts: &Counts) -> impl Iterator<Item = ElementId> {
    spectrum
        .element_ids()
        .filter(|&id| counts.failed_at(id) > 0)
}

/// Ochiai without its constant factor and its root, which orders the same. One division of whole
/// numbers cannot split a tie.
fn strength(failed: usize, passed: u32) -> u64 {
    ((failed as f64).powi(2) / (failed as f64 + f64::from(passed))).to_bits()
}

/// Clears the tests of `covered` in `remaining`, and returns those that were set.
fn take_covered(remaining: &mut [u64], covered: &[u64]) -> Vec<u64> {
    let take = |(remaining, covered): (&mut u64, &u64)| {
        let taken = *remaining & covered;
        *remaining ^= taken;
        taken
    };
    remaining.iter_mut().zip(covered).map(take).collect()
}

/// Groups of elements, numbered in the base order, in classes that the same failing tests cover.
///
/// Whichever failing tests remain, the best group of a class is its first, so a step looks at
/// one group per class.
struct Search {
    groups: Vec<Vec<ElementId>>,
    passed: Vec<u32>,
    class_of: Vec<usize>,
    /// Per class, its groups that are not deleted.
    classes: Vec<VecDeque<usize>>,
    class_sizes: Vec<usize>,
    /// Classes by failing tests.
    failures: BitMatrix,
}

impl Search {
    fn new(spectrum: &Spectrum, counts: &Counts, mut groups: Vec<Vec<ElementId>>) -> Self {
        groups.sort_by_cached_key(|members| {
            let (failed, passed) = (counts.failed_at(members[0]), counts.passed_at(members[0]));
            (
                Reverse((strength(failed as usize, passed), failed + passed)),
                members[0],
            )
        });
        let failing: Vec<TestId> = spectrum.failing().collect();
        let firsts = || groups.iter().map(|members| members[0]);
        let alike = ColumnGroups::new(spectrum, &failing, firsts());
        let class_of: Vec<usize> = firsts().filter_map(|first| alike.group_of(first)).collect();
        let mut classes = vec![VecDeque::new(); alike.members().len()];
        class_of
            .iter()
            .enumerate()
            .for_each(|(group, &class)| classes[class].push_back(group));
        Self {
            passed: firsts().map(|first| counts.passed_at(first)).collect(),
            class_sizes: classes.iter().map(VecDeque::len).collect(),
            failures: alike.matrix(spectrum, &failing).transposed(),
            groups,
            class_of,
            classes,
        }
    }

    fn failures_of(&self, group: usize) -> &[u64] {
        self.failures.row(self.class_of[group])
    }

    fn all_failing(&self) -> Vec<u64> {
        vec![u64::MAX; self.failures.columns().div_ceil(64)]
    }

    /// Picks the best group until no failure is left to explain, then drops, from last to first,
    /// the picks whose failures later picks explain too.
    fn basis(&self) -> Vec<usize> {
        let mut remaining = self.all_failing();
        let mut candidates: Vec<usize> = self
            .classes
            .iter()
            .filter_map(|groups| groups.front().copied())
            .collect();
        let mut picks = Vec::new();
        loop {
            let mut best = None;
            candidates.retain(|&group| {
                let failed = bits::count_both(self.failures_of(group), &remaining);
                if failed > 0 {
                    best = best.max(Some((strength(failed, self.passed[group]), Reverse(group))));
                }
                failed > 0
            });
            let Some((_, Reverse(group))) = best else {
                break;
            };
            picks.push((group, take_covered(&mut remaining, self.failures_of(group))));
        }

        let mut unexplained = self.all_failing();
        let mut basis = Vec::new();
        for (group, removed) in picks.into_iter().rev() {
            if bits::count_both(&removed, &unexplained) > 0 {
                take_covered(&mut unexplained, self.failures_of(group));
                basis.push(group);
            }
        }
        basis
    }

    /// Puts first the groups that are pinned down best.
    fn arrange(&self, basis: &mut [usize]) {
        if basis.len() < 2 {
            return;
        }
        let groups_in_common = |group: usize| -> usize {
            let covers_all = |class: &usize| {
                bits::count_only_left(self.failures_of(group), self.failures.row(*class)) == 0
            };
            (0..self.classes.len())
                .filter(covers_all)
                .map(|class| self.class_sizes[class])
                .sum()
        };
        let mut vagueness: Vec<(usize, usize)> = basis
            .iter()
            .map(|&group| (groups_in_common(group), group))
            .collect();
        match vagueness
            .iter()
            .filter(|(common, _)| *common > FEW_GROUPS)
            .count()
        {
            0 => {}
            vague if vague == basis.len() => vagueness.sort_by_key(|&(_, group)| group),
            _ => vagueness.sort_by_key(|&(common, _)| common),
        }
        basis
            .iter_mut()
            .zip(vagueness)
            .for_each(|(slot, (_, group))| *slot = group);
        basis.sort_by_key(|&group| self.groups[group].len() > SMALL_GROUP);
    }

    fn delete(&mut self, basis: &[usize]) {
        for &group in basis {
            self.classes[self.class_of[group]].pop_front();
        }
    }
}
