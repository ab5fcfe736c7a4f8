//! One set of elements per test, and what each would add to the sets chosen so far.

use testsift_core::{Spectrum, TestId};

const BITS: usize = u64::BITS as usize;

/// The members of a set among 64 neighbouring elements.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Word {
    position: usize,
    mask: u64,
}

/// What each test covers: lines, methods, parameters or mutants.
pub(crate) trait Rows: Sync {
    /// A bound on the elements' numbers.
    fn width(&self) -> usize;

    fn size(&self, test: usize) -> usize;

    /// Appends the test's elements that are not in `covered`, in words that share no element.
    fn difference(&self, test: usize, covered: &[u64], words: &mut Vec<Word>);
}

/// Rows kept as their non-zero words.
#[derive(Debug, Default)]
pub(crate) struct Sets {
    rows: Vec<Vec<Word>>,
    width: usize,
}

/// A set's elements may come in any order, and repeat.
impl FromIterator<Vec<u32>> for Sets {
    fn from_iter<I: IntoIterator<Item = Vec<u32>>>(rows: I) -> Self {
        let mut sets = Self::default();
        for mut elements in rows {
            elements.sort_unstable();
            let position = |element: &u32| *element as usize / BITS;
            let word = |elements: &[u32]| Word {
                position: position(&elements[0]),
                mask: (elements.iter()).fold(0, |mask, &e| mask | 1 << (e as usize % BITS)),
            };
            let words = elements.chunk_by(|a, b| position(a) == position(b));
            sets.rows.push(words.map(word).collect());
            sets.width = (sets.width).max(elements.last().map_or(0, |&last| last as usize + 1));
        }
        sets
    }
}

impl Rows for Sets {
    fn width(&self) -> usize {
        self.width
    }

    fn size(&self, test: usize) -> usize {
        count(&self.rows[test])
    }

    fn difference(&self, test: usize, covered: &[u64], words: &mut Vec<Word>) {
        words.extend(self.rows[test].iter().filter_map(|word| word.less(covered)));
    }
}

impl Rows for Spectrum {
    fn width(&self) -> usize {
        self.element_count()
    }

    fn size(&self, test: usize) -> usize {
        self.row(TestId::new(test)).len()
    }

    fn difference(&self, test: usize, covered: &[u64], words: &mut Vec<Word>) {
        for mut run in self.row(TestId::new(test)).runs() {
            while !run.is_empty() {
                let (position, offset) = (run.start / BITS, run.start % BITS);
                let bits = run.len().min(BITS - offset);
                let mask = u64::MAX >> (BITS - bits) << offset;
                words.extend(Word { position, mask }.less(covered));
                run.start += bits;
            }
        }
    }
}

impl Word {
    fn less(self, covered: &[u64]) -> Option<Self> {
        let mask = self.mask & !covered[self.position];
        (mask != 0).then_some(Self { mask, ..self })
    }
}

fn count(words: &[Word]) -> usize {
    words
        .iter()
        .map(|word| word.mask.count_ones() as usize)
        .sum()
}

/// The union of the rows chosen so far.
pub(crate) struct Covered<'a> {
    rows: &'a dyn Rows,
    union: Vec<u64>,
    /// What the test last asked about would add.
    candidate: Vec<Word>,
}

impl<'a> Covered<'a> {
    pub(crate) fn nothing(rows: &'a dyn Rows) -> Self {
        Self {
            rows,
            union: vec![0; rows.width().div_ceil(BITS)],
            candidate: Vec::new(),
        }
    }

    /// How many elements the test would add.
    pub(crate) fn consider(&mut self, test: usize) -> usize {
        self.candidate.clear();
        self.rows.difference(test, &self.union, &mut self.candidate);
        count(&self.candidate)
    }

    /// Adds the test that was last considered.
    pub(crate) fn accept(&mut self) {
        for word in &self.candidate {
            self.union[word.position] |= word.mask;
        }
    }
}
