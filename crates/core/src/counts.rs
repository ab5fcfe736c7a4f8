//! Column sums, from the two ends of each run rather than from its cells.

use std::num::Wrapping;
use std::ops::{AddAssign, SubAssign};

use rayon::prelude::*;

use crate::{ElementId, Spectrum, TestId};

/// Below this many bytes of rows per thread, starting threads costs more than it saves.
const BYTES_PER_THREAD: usize = 1 << 20;

/// For each element, how many failing and how many passing tests cover it.
///
/// Tests that neither passed nor failed are left out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counts {
    failed: Vec<u32>,
    passed: Vec<u32>,
    failing: u32,
    passing: u32,
}

impl Counts {
    pub(crate) fn of(spectrum: &Spectrum) -> Self {
        Self {
            failed: spectrum.cover_counts(spectrum.failing()),
            passed: spectrum.cover_counts(spectrum.passing()),
            failing: spectrum.failing().count() as u32,
            passing: spectrum.passing().count() as u32,
        }
    }

    /// The number of failing tests.
    pub fn failing(&self) -> u32 {
        self.failing
    }

    /// The number of passing tests.
    pub fn passing(&self) -> u32 {
        self.passing
    }

    /// For each element, the numbers of failing and of passing tests that cover it.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (u32, u32)> + '_ {
        self.failed.iter().copied().zip(self.passed.iter().copied())
    }

    /// The number of failing tests that cover `element`.
    #[inline]
    pub fn failed_at(&self, element: ElementId) -> u32 {
        self.failed.get(element.index()).copied().unwrap_or(0)
    }

    /// The number of passing tests that cover `element`.
    #[inline]
    pub fn passed_at(&self, element: ElementId) -> u32 {
        self.passed.get(element.index()).copied().unwrap_or(0)
    }
}

pub(crate) fn cover_counts(spectrum: &Spectrum, tests: &[TestId]) -> Vec<u32> {
    column_sums(spectrum, tests, |_| Wrapping(1_u32))
        .into_iter()
        .map(|sum| sum.0)
        .collect()
}

/// For each element, the sum of `weight` over those of `tests` that cover it.
///
/// `T` must wrap on overflow, which also makes the result independent of the thread count.
pub(crate) fn column_sums<T>(
    spectrum: &Spectrum,
    tests: &[TestId],
    weight: impl Fn(TestId) -> T + Sync,
) -> Vec<T>
where
    T: Copy + Default + Send + AddAssign + SubAssign,
{
    let width = spectrum.element_count();
    let steps_of = |tests: &[TestId]| {
        let mut steps = vec![T::default(); width + 1];
        for &test in tests {
            let weight = weight(test);
            for run in spectrum.row(test).spans() {
                steps[run.start] += weight;
                steps[run.end] -= weight;
            }
        }
        steps
    };
    let bytes: usize = tests
        .iter()
        .filter_map(|id| spectrum.rows.get(id.index()))
        .map(<[u8]>::len)
        .sum();
    let mut sums = match bytes / BYTES_PER_THREAD {
        0 | 1 => steps_of(tests),
        shares => tests
            .par_chunks(
                tests
                    .len()
                    .div_ceil(shares.min(rayon::current_num_threads())),
            )
            .map(steps_of)
            .reduce_with(|mut total, part| {
                pulp::Arch::new()
                    .dispatch(|| total.iter_mut().zip(&part).for_each(|(a, b)| *a += *b));
                total
            })
            .unwrap_or_default(),
    };
    sums.truncate(width);
    let mut running = T::default();
    for sum in &mut sums {
        running += *sum;
        *sum = running;
    }
    sums
}
