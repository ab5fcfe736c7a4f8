//! The inner layout of a spectrum, for the `.sift` file alone. It is not a stable interface.

pub use crate::element::{ElementTable, Strings};
use crate::{Spectrum, Test};

/// All rows in one allocation.
#[derive(Clone, Debug, Default)]
pub struct Rows {
    /// The encoded rows, joined.
    pub bytes: Vec<u8>,
    /// Where each row ends in `bytes`.
    pub ends: Vec<u64>,
}

impl Rows {
    pub(crate) fn get(&self, index: usize) -> Option<&[u8]> {
        let end = *self.ends.get(index)?;
        let start = index
            .checked_sub(1)
            .map_or(0, |previous| self.ends[previous]);
        self.bytes.get(start as usize..end as usize)
    }
}

/// The parts of a spectrum that are not public.
pub fn parts(spectrum: &Spectrum) -> (&ElementTable, &Rows) {
    (&spectrum.elements, &spectrum.rows)
}

/// The spectrum made of these parts. Parts that do not fit together read as absent or empty.
pub fn assemble(tests: Vec<Test>, elements: ElementTable, rows: Rows) -> Spectrum {
    Spectrum {
        tests,
        elements,
        rows,
        ..Spectrum::default()
    }
}
