//! How far the top of a ranking can be trusted.

use serde::Serialize;
use testsift_core::ElementId;

/// From this chance on, the first function was right for about 8 in 10 bugs of left-out projects.
const CONFIDENT: f64 = 0.7;
/// Where no function has this chance, nothing stands out.
const FLAT: f64 = 0.3;
const LISTED_FUNCTIONS: usize = 8;

/// How far the first suspect can be trusted.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Confidence {
    /// In a word.
    pub certainty: Certainty,
    /// The model's chance, from 0 to 1, that the fault is in the first suspect's function.
    pub chance: f64,
    /// The likeliest few functions, each as its best line and its chance.
    pub functions: Vec<(ElementId, f64)>,
}

/// A [`Confidence`] in a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Certainty {
    /// The fault is most likely in the first suspect's function.
    Confident,
    /// The first suspects are the best guesses.
    Unsure,
    /// Many functions fit the failures about equally well.
    Flat,
}

impl Confidence {
    /// `functions` have their chances with the change, and `chance` is the lower of those with and
    /// without it. A change may be innocent, so it never makes for confidence. But it is evidence.
    pub(super) fn new(chance: f64, mut functions: Vec<(ElementId, f64)>) -> Self {
        functions.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        functions.truncate(LISTED_FUNCTIONS);
        let certainty = if chance >= CONFIDENT {
            Certainty::Confident
        } else if functions.iter().all(|&(_, chance)| chance < FLAT) {
            Certainty::Flat
        } else {
            Certainty::Unsure
        };
        Self {
            certainty,
            chance,
            functions,
        }
    }
}
