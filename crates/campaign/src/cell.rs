//! One trial's place in the grid, and its seed.

use std::collections::BTreeSet;
use std::fmt;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// One trial's place in the grid.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cell {
    /// `Individual` or `Complete`.
    pub experiment: String,
    /// The subject's name.
    pub subject: String,
    /// The condition's name.
    pub condition: String,
    /// The time limit in seconds.
    pub limit: u64,
    /// Its number among the trials that share all of the above, from 1.
    pub trial: u32,
    /// The generator's seconds: the limit, times the subject's classes in the complete experiment.
    pub budget: u64,
}

impl Cell {
    /// Depends on nothing else in the grid, and fits the `int` that Java tools take.
    pub(crate) fn seed(&self, campaign_seed: u64, failed_attempts: usize) -> u64 {
        let Self {
            experiment,
            subject,
            condition,
            limit,
            trial,
            ..
        } = self;
        let key = format!(
            "{campaign_seed}/{experiment}/{subject}/{condition}/{limit}/{trial}/{failed_attempts}"
        );
        u64::from(digest(key.as_bytes()) >> 1)
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            subject,
            condition,
            limit,
            trial,
            ..
        } = self;
        write!(
            formatter,
            "{subject}, {condition}, {limit} s, trial {trial}"
        )
    }
}

pub(crate) fn digest(bytes: &[u8]) -> u32 {
    let hash = Sha256::digest(bytes);
    u32::from_be_bytes([hash[0], hash[1], hash[2], hash[3]])
}

/// One cell for each pair of a subject and a condition.
pub(crate) fn one_per_series<'a>(cells: impl IntoIterator<Item = &'a Cell>) -> Vec<&'a Cell> {
    let mut seen = BTreeSet::new();
    cells
        .into_iter()
        .filter(|cell| seen.insert((&cell.subject, &cell.condition)))
        .collect()
}
