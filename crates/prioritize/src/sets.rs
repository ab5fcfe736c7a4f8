//! One set of elements per test, kept as the non-zero words of a bit row.

use std::ops::Range;

const WORD: u32 = u64::BITS;

/// What each test covers: lines, methods, parameters, mutants or anything else that is numbered.
#[derive(Clone, Debug, Default)]
pub struct Sets {
    /// Where each test's words end in `positions` and `masks`.
    ends: Vec<usize>,
    positions: Vec<u32>,
    masks: Vec<u64>,
    words_in_universe: usize,
}

impl Sets {
    /// Adds the next test's set. The elements may come in any order, and repeat.
    pub fn push(&mut self, elements: impl IntoIterator<Item = u32>) {
        let mut elements: Vec<u32> = elements.into_iter().collect();
        elements.sort_unstable();
        for element in elements {
            self.insert(element / WORD, 1 << (element % WORD));
        }
        self.ends.push(self.masks.len());
    }

    /// Adds the next test's set, from ascending ranges.
    pub(crate) fn push_ranges(&mut self, ranges: impl IntoIterator<Item = Range<u32>>) {
        for Range { mut start, end } in ranges {
            while start < end {
                let bits = (end - start).min(WORD - start % WORD);
                self.insert(start / WORD, u64::MAX >> (WORD - bits) << (start % WORD));
                start += bits;
            }
        }
        self.ends.push(self.masks.len());
    }

    /// The number of tests.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether there is no test.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    pub(crate) fn size(&self, test: usize) -> u32 {
        self.words(test).map(|(_, mask)| mask.count_ones()).sum()
    }

    fn insert(&mut self, position: u32, mask: u64) {
        let row_start = self.ends.last().copied().unwrap_or(0);
        match self.masks[row_start..].last_mut() {
            Some(last) if self.positions.last() == Some(&position) => *last |= mask,
            _ => {
                self.positions.push(position);
                self.masks.push(mask);
                self.words_in_universe = self.words_in_universe.max(position as usize + 1);
            }
        }
    }

    fn words(&self, test: usize) -> impl Iterator<Item = (usize, u64)> {
        let start = test.checked_sub(1).map_or(0, |before| self.ends[before]);
        let row = start..self.ends[test];
        let positions = self.positions[row.clone()].iter();
        positions
            .zip(&self.masks[row])
            .map(|(&position, &mask)| (position as usize, mask))
    }
}

impl<Set: IntoIterator<Item = u32>> FromIterator<Set> for Sets {
    fn from_iter<I: IntoIterator<Item = Set>>(rows: I) -> Self {
        let mut sets = Self::default();
        for row in rows {
            sets.push(row);
        }
        sets
    }
}

/// The union of the sets of the tests chosen so far.
#[derive(Debug)]
pub(crate) struct Covered<'a> {
    sets: &'a Sets,
    words: Vec<u64>,
}

impl<'a> Covered<'a> {
    pub(crate) fn nothing(sets: &'a Sets) -> Self {
        let words = vec![0; sets.words_in_universe];
        Self { sets, words }
    }

    /// How many elements the test would add.
    pub(crate) fn gain(&self, test: usize) -> u32 {
        let added = |(position, mask): (usize, u64)| (mask & !self.words[position]).count_ones();
        self.sets.words(test).map(added).sum()
    }

    pub(crate) fn add(&mut self, test: usize) {
        for (position, mask) in self.sets.words(test) {
            self.words[position] |= mask;
        }
    }
}
