//! One test's coverage, compressed as runs of neighbouring elements.
//!
//! A row is a list of byte pairs `(gap, length)`: skip `gap` elements, then `length` are covered.
//! A pair of length 0 skips `256 * gap`. A run thus costs two bytes and decodes without a branch,
//! and any bytes at all decode to some row.

use std::ops::Range;

use crate::ElementId;

const LONGEST: usize = u8::MAX as usize;
/// How many pairs a search passes at once.
const STRETCH: usize = 32;

/// The elements that one test covers, in rising order.
#[derive(Clone, Copy, Debug)]
pub struct Row<'a> {
    pairs: &'a [[u8; 2]],
    width: usize,
}

impl<'a> Row<'a> {
    pub(crate) fn new(bytes: &'a [u8], width: usize) -> Self {
        Self {
            pairs: bytes.as_chunks().0,
            width,
        }
    }

    /// Ranges of covered element indices: rising and disjoint, though they may touch.
    #[inline]
    pub fn runs(self) -> impl Iterator<Item = Range<usize>> + 'a {
        self.spans().filter(|run| !run.is_empty())
    }

    /// The covered elements.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = ElementId> + 'a {
        self.spans().flatten().map(ElementId::new)
    }

    /// How many elements are covered. This walks the row.
    pub fn len(self) -> usize {
        self.spans().map(|run| run.len()).sum()
    }

    /// Whether nothing is covered.
    pub fn is_empty(self) -> bool {
        self.runs().next().is_none()
    }

    /// Whether `element` is covered. This walks the row.
    pub fn contains(self, element: ElementId) -> bool {
        let index = element.index();
        self.spans()
            .find(|run| run.end > index)
            .is_some_and(|run| run.start <= index)
    }

    /// Calls `found` with the position in `wanted`, which must rise, of each element that is covered.
    /// Stretches of the row without any are passed by their sum, which vector instructions take.
    pub(crate) fn find_each(self, wanted: &[ElementId], mut found: impl FnMut(usize)) {
        let index_at = |next: usize| wanted.get(next).map_or(u64::MAX, |id| id.index() as u64);
        let step = |pair: [u8; 2]| skipped(pair) + u32::from(pair[1]);
        let (mut position, mut next) = (0_u64, 0);
        for stretch in self.pairs.chunks(STRETCH) {
            let width: u32 = stretch.iter().map(|&pair| step(pair)).sum();
            if position + u64::from(width) <= index_at(next) {
                position += u64::from(width);
                continue;
            }
            for &pair in stretch {
                position += u64::from(step(pair));
                while index_at(next) < position {
                    if index_at(next) >= position - u64::from(pair[1]) {
                        found(next);
                    }
                    next += 1;
                }
            }
        }
    }

    /// The runs, and an empty range for each long skip.
    #[inline]
    pub(crate) fn spans(self) -> impl Iterator<Item = Range<usize>> + 'a {
        let mut position = 0_u64;
        let width = self.width as u64;
        self.pairs.iter().map(move |&[gap, length]| {
            let start = position + u64::from(skipped([gap, length]));
            position = start + u64::from(length);
            start.min(width) as usize..position.min(width) as usize
        })
    }
}

#[inline]
fn skipped([gap, length]: [u8; 2]) -> u32 {
    u32::from(gap) * if length == 0 { 256 } else { 1 }
}

/// Appends the row that covers `runs`, which must rise by their start. They may overlap.
pub(crate) fn encode(runs: impl IntoIterator<Item = Range<usize>>, bytes: &mut Vec<u8>) {
    let mut position = 0;
    let mut open = 0..0;
    for run in runs.into_iter().filter(|run| !run.is_empty()) {
        if run.start <= open.end {
            open.end = open.end.max(run.end);
        } else {
            encode_run(open.start - position, open.len(), bytes);
            position = open.end;
            open = run;
        }
    }
    encode_run(open.start - position, open.len(), bytes);
}

fn encode_run(mut gap: usize, mut length: usize, bytes: &mut Vec<u8>) {
    while gap > LONGEST {
        let blocks = (gap >> 8).min(LONGEST);
        bytes.extend([blocks as u8, 0]);
        gap -= blocks << 8;
    }
    while length > 0 {
        let part = length.min(LONGEST);
        bytes.extend([gap as u8, part as u8]);
        gap = 0;
        length -= part;
    }
}
