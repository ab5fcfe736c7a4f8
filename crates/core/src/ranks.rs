//! From scores to places, with ties.

use std::ops::Range;

use rustc_hash::FxHashMap;
use serde::Serialize;

/// Which rank the members of a tie get.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Ties {
    /// The first position of the tie: 1, 1, 3.
    Best,
    /// The middle of the tie: 1.5, 1.5, 3.
    #[default]
    Average,
    /// The last position of the tie: 2, 2, 3.
    Worst,
}

/// Where an item stands in a ranking.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[non_exhaustive]
pub struct Place {
    /// How many items score higher.
    pub above: usize,
    /// How many items have this score, the item itself included.
    pub tied: usize,
}

impl Place {
    /// The rank, from 1.
    pub fn rank(self, ties: Ties) -> f64 {
        self.above as f64
            + match ties {
                Ties::Best => 1.0,
                Ties::Average => (self.tied as f64 + 1.0) / 2.0,
                Ties::Worst => self.tied as f64,
            }
    }
}

/// Items in order of falling score. Equal scores tie, and keep the order of the input.
#[derive(Clone, Debug, Default)]
pub struct Ranks {
    order: Vec<u32>,
    tie_of: Vec<u32>,
    /// Where each tie starts in `order`, and then the length of `order`.
    tie_starts: Vec<u32>,
}

impl Ranks {
    /// Ranks the items `0..scores.len()`. NaN counts as −∞.
    pub fn new(scores: &[f64]) -> Self {
        // Few scores are distinct, so only those are sorted and the items are dealt out by count.
        let mut distinct: Vec<(f64, u32)> = Vec::new();
        let mut slots = FxHashMap::default();
        let mut latest = (f64::NAN, 0);
        let mut tie_of: Vec<u32> = scores
            .iter()
            .map(|&score| {
                if score != latest.0 {
                    // Adding zero turns −0 into 0.
                    let key = if score.is_nan() {
                        f64::NEG_INFINITY
                    } else {
                        score + 0.0
                    };
                    let slot = *slots.entry(key.to_bits()).or_insert_with(|| {
                        distinct.push((key, 0));
                        distinct.len() as u32 - 1
                    });
                    latest = (score, slot);
                }
                distinct[latest.1 as usize].1 += 1;
                latest.1
            })
            .collect();

        let mut falling: Vec<usize> = (0..distinct.len()).collect();
        falling.sort_unstable_by(|&a, &b| distinct[b].0.total_cmp(&distinct[a].0));
        let mut tie_of_slot = vec![0; distinct.len()];
        let mut tie_starts = vec![0];
        for (tie, &slot) in falling.iter().enumerate() {
            tie_of_slot[slot] = tie as u32;
            tie_starts.push(tie_starts[tie] + distinct[slot].1);
        }

        let mut order = vec![0; scores.len()];
        let mut next = tie_starts.clone();
        for (item, tie) in tie_of.iter_mut().enumerate() {
            *tie = tie_of_slot[*tie as usize];
            order[next[*tie as usize] as usize] = item as u32;
            next[*tie as usize] += 1;
        }
        Self {
            order,
            tie_of,
            tie_starts,
        }
    }

    /// The items, best first.
    pub fn order(&self) -> impl ExactSizeIterator<Item = usize> + '_ {
        self.order.iter().map(|&item| item as usize)
    }

    /// The place of one item. Panics if there is no such item.
    pub fn place(&self, item: usize) -> Place {
        let positions = self.positions(self.tie_of[item] as usize);
        Place {
            above: positions.start,
            tied: positions.len(),
        }
    }

    fn positions(&self, tie: usize) -> Range<usize> {
        self.tie_starts[tie] as usize..self.tie_starts[tie + 1] as usize
    }
}
