//! Which tests ran each element, in little space.
//!
//! Elements that the same tests ran share one set. A set is the lengths of its gaps and runs, in
//! turn. A length is written five bits to a character, lowest first; `report.js` reads it back.

use testsift_core::{ColumnGroups, Spectrum, TestId};

/// The first of 32 characters that stand for five bits with more to come.
const MORE: u8 = b']';
/// The first of 16 characters that end a length. JSON and HTML escape none of either range.
const LAST: u8 = b'A';

pub(super) struct TestSets {
    /// Per element, an index into `sets`.
    pub(super) set_of: Vec<usize>,
    pub(super) sets: Vec<String>,
}

#[derive(Clone, Default)]
struct Encoder {
    text: String,
    written: usize,
    run: std::ops::Range<usize>,
}

impl TestSets {
    /// The sets hold positions in `tests`.
    pub(super) fn new(spectrum: &Spectrum, tests: &[TestId]) -> Self {
        let groups = ColumnGroups::new(spectrum, tests, spectrum.element_ids());
        let empty = groups.members().len();
        let set_of: Vec<usize> = spectrum
            .element_ids()
            .map(|id| groups.group_of(id).unwrap_or(empty))
            .collect();
        let mut encoders = vec![Encoder::default(); empty + 1];
        for (position, &test) in tests.iter().enumerate() {
            for run in spectrum.row(test).runs() {
                for same in set_of[run].chunk_by(|one, next| one == next) {
                    encoders[same[0]].add(position);
                }
            }
        }
        let sets = encoders.into_iter().map(Encoder::finish).collect();
        Self { set_of, sets }
    }
}

impl Encoder {
    /// Positions must not fall, and may repeat.
    fn add(&mut self, position: usize) {
        if position > self.run.end {
            self.write_run();
            self.run.start = position;
        }
        self.run.end = position + 1;
    }

    fn write_run(&mut self) {
        if self.run.is_empty() {
            return;
        }
        for mut length in [self.run.start - self.written, self.run.len()] {
            while length >= 16 {
                self.text.push(char::from(MORE + (length % 32) as u8));
                length /= 32;
            }
            self.text.push(char::from(LAST + length as u8));
        }
        self.written = self.run.end;
    }

    fn finish(mut self) -> String {
        self.write_run();
        self.text
    }
}
