//! What a signal is shown, and what it says.

use rustc_hash::FxHashMap;
use testsift_core::Spectrum;

use crate::sift::definitions::Definitions;
use crate::sift::lines::{Line, Lines};
use crate::sift::reason::Reason;
use crate::sift::sources::{SourceFile, Sources};

/// A weaker resemblance, or a more common word, still counts but is not worth a mention.
pub(super) const NOTABLE: f64 = 0.5;

/// All that is known of the failures.
pub(in crate::sift) struct Case<'a> {
    pub(in crate::sift) spectrum: &'a Spectrum,
    pub(in crate::sift) sources: &'a Sources<'a>,
    pub(in crate::sift) definitions: &'a Definitions<'a>,
    pub(in crate::sift) lines: &'a Lines<'a>,
}

impl<'a> Case<'a> {
    pub(super) fn source_of(&self, line: &Line) -> Option<(&'a SourceFile, u32)> {
        self.sources.place_of(self.spectrum.element(line.element))
    }
}

/// A line's factor is its own times its function's.
#[derive(Clone, Debug, Default)]
pub(in crate::sift) struct Evidence {
    /// By index into [`Lines::lines`].
    pub(in crate::sift) lines: Factors,
    /// By index into [`Lines::functions`].
    pub(in crate::sift) functions: Factors,
}

/// Each is 1 until it is set.
#[derive(Clone, Debug, Default)]
pub(in crate::sift) struct Factors {
    pub(in crate::sift) logarithms: Vec<f64>,
    pub(in crate::sift) reasons: FxHashMap<usize, Reason>,
}

impl Factors {
    pub(super) fn set(&mut self, index: usize, factor: f64, reason: Option<Reason>) {
        if factor != 1.0 {
            if self.logarithms.len() <= index {
                self.logarithms.resize(index + 1, 0.0);
            }
            self.logarithms[index] = factor.ln();
        }
        if let Some(reason) = reason {
            self.reasons.insert(index, reason);
        }
    }
}
