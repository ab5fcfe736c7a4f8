//! Dense bit rows, and kernels on them that pick their vector instructions at run time.
//!
//! Bit `b` of word `w` is column `64 * w + b`. Kernels on two rows stop at the end of the shorter.

use pulp::{Arch, Simd, WithSimd};
use rayon::prelude::*;

use crate::{ElementId, Spectrum, TestId};

/// Below this many rows per thread, starting threads costs more than it saves.
const ROWS_PER_THREAD: usize = 2048;

/// A dense matrix of bits, stored by row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BitMatrix {
    words: Vec<u64>,
    rows: usize,
    columns: usize,
}

impl BitMatrix {
    /// A matrix of zeros.
    pub fn new(rows: usize, columns: usize) -> Self {
        Self {
            words: vec![0; rows * columns.div_ceil(64)],
            rows,
            columns,
        }
    }

    /// The cells of a spectrum at these tests and these elements, in these orders.
    pub fn project(spectrum: &Spectrum, tests: &[TestId], elements: &[ElementId]) -> Self {
        let mut matrix = Self::new(tests.len(), elements.len());
        if elements.is_empty() {
            return matrix;
        }
        let mut wanted: Vec<(usize, usize)> =
            elements.iter().map(|id| id.index()).zip(0..).collect();
        wanted.sort_unstable();
        // With the number of wanted elements before each index, a run maps to a slice of them.
        let mut passed = 0;
        let before: Vec<u32> = (0..=spectrum.element_count())
            .map(|index| {
                passed += wanted[passed..]
                    .iter()
                    .take_while(|entry| entry.0 < index)
                    .count();
                passed as u32
            })
            .collect();
        let fill = |(words, &test): (&mut [u64], &TestId)| {
            for run in spectrum.row(test).spans() {
                for &(_, column) in &wanted[before[run.start] as usize..before[run.end] as usize] {
                    words[column / 64] |= 1 << (column % 64);
                }
            }
        };
        let stride = matrix.stride();
        if tests.len() < 2 * ROWS_PER_THREAD {
            matrix.words.chunks_mut(stride).zip(tests).for_each(fill);
        } else {
            matrix
                .words
                .par_chunks_mut(stride)
                .zip(tests)
                .with_min_len(ROWS_PER_THREAD)
                .for_each(fill);
        }
        matrix
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// The words of one row. Panics if there is no such row.
    #[inline]
    pub fn row(&self, row: usize) -> &[u64] {
        &self.words[row * self.stride()..][..self.stride()]
    }

    /// One cell. Panics if there is no such cell.
    #[inline]
    pub fn get(&self, row: usize, column: usize) -> bool {
        self.row(row)[column / 64] >> (column % 64) & 1 == 1
    }

    /// Sets one cell to 1. Panics if there is no such cell.
    #[inline]
    pub fn set(&mut self, row: usize, column: usize) {
        assert!(column < self.columns, "column {column} of {}", self.columns);
        let stride = self.stride();
        self.words[row * stride + column / 64] |= 1 << (column % 64);
    }

    /// The matrix with its rows as columns.
    #[must_use]
    pub fn transposed(&self) -> Self {
        let mut transposed = Self::new(self.columns, self.rows);
        for row in 0..self.rows {
            ones(self.row(row)).for_each(|column| transposed.set(column, row));
        }
        transposed
    }

    fn stride(&self) -> usize {
        self.columns.div_ceil(64)
    }
}

/// The positions of the bits that are set, rising.
#[inline]
pub fn ones(words: &[u64]) -> impl Iterator<Item = usize> + '_ {
    words.iter().enumerate().flat_map(|(index, &word)| {
        let mut rest = word;
        std::iter::from_fn(move || {
            let bit = (rest != 0).then(|| rest.trailing_zeros() as usize)?;
            rest &= rest - 1;
            Some(64 * index + bit)
        })
    })
}

/// How many bits are set.
pub fn count(words: &[u64]) -> usize {
    count_both(words, words)
}

/// How many bits are set in both rows.
pub fn count_both(left: &[u64], right: &[u64]) -> usize {
    Arch::new().dispatch(CountBits {
        left,
        right,
        flip_right: 0,
    })
}

/// How many bits are set in `left` and not in `right`.
pub fn count_only_left(left: &[u64], right: &[u64]) -> usize {
    Arch::new().dispatch(CountBits {
        left,
        right,
        flip_right: u64::MAX,
    })
}

struct CountBits<'a> {
    left: &'a [u64],
    right: &'a [u64],
    flip_right: u64,
}

impl WithSimd for CountBits<'_> {
    type Output = usize;

    // Inlined into a function compiled for the CPU at hand, where this loop is vectorised.
    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) -> usize {
        let mut total = 0;
        for (left, right) in self.left.iter().zip(self.right) {
            total += (left & (right ^ self.flip_right)).count_ones() as usize;
        }
        total
    }
}
