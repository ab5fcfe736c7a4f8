//! How well a ranking did, by faults that are known.

use serde::Serialize;
use testsift_core::{Place, Ties};
use testsift_localize::{Faults, Ranking};

const CUTOFFS: [usize; 4] = [1, 3, 5, 10];

/// How soon a ranking reaches the known faults. "Expected" means over all orders of reading ties.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Evaluation {
    /// Each fault, in the order of the list.
    pub faults: Vec<FaultRank>,
    /// The best tie that holds a fault, if the coverage has any.
    pub first: Option<FirstFault>,
    /// The first 1, 3, 5 and 10 entries.
    pub top: Vec<Cutoff>,
    /// The share of the ranking that one expects to read up to the first fault.
    pub exam: Option<f64>,
    /// The mean of `i / rank` over the faulty entries.
    pub average_precision: f64,
}

/// Where a known fault is ranked.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct FaultRank {
    /// How the list names it.
    pub name: String,
    /// That of its best entry, if the coverage has any.
    pub place: Option<Place>,
}

/// The best tie that holds a fault.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FirstFault {
    /// Where the tie is.
    pub place: Place,
    /// How many of its entries are faulty.
    pub faulty: usize,
    /// The expected rank of the first of those.
    pub expected_rank: f64,
}

/// What reading the first entries finds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Cutoff {
    /// How many are read.
    pub entries: usize,
    /// Whether the first fault's rank is at most that.
    pub is_found: bool,
    /// The chance that a fault is among them.
    pub chance: f64,
}

impl Evaluation {
    pub(super) fn new(ranking: &Ranking<'_>, faults: &Faults, ties: Ties) -> Self {
        let measures = testsift_localize::Evaluation::new(ranking, faults);
        let ranks = faults
            .iter()
            .zip(&measures.faults)
            .map(|(fault, entry)| FaultRank {
                name: fault.name.clone(),
                place: entry.map(|entry| entry.place),
            });
        let top = CUTOFFS.map(|entries| Cutoff {
            entries,
            is_found: measures.in_top(entries, ties),
            chance: measures.expected_top(entries),
        });
        Self {
            faults: ranks.collect(),
            first: measures.first.map(|first| FirstFault {
                place: first.place,
                faulty: first.faulty,
                expected_rank: first.expected_rank(),
            }),
            top: top.into(),
            exam: measures.exam,
            average_precision: measures.average_precision,
        }
    }
}
