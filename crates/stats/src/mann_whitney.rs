//! The Mann-Whitney U test, and Vargha and Delaney's effect size A12.

use std::f64::consts::SQRT_2;
use std::fmt;

use statrs::function::erf::erfc;

/// The exact distribution is used up to this many pairs (30 values against 30).
const MOST_EXACT_PAIRS: usize = 900;

/// A two-sided Mann-Whitney U test of a first sample against a second.
#[derive(Clone, Debug)]
pub struct MannWhitney {
    first: usize,
    second: usize,
    /// Ranks are doubled throughout, which makes the mid-rank of a tie a whole number.
    doubled_u: usize,
    /// The size of each run of equal values in the pooled, sorted samples.
    ties: Vec<usize>,
}

impl MannWhitney {
    /// Ranks the two samples together. `None` if either is empty or holds a NaN.
    pub fn new(first: &[f64], second: &[f64]) -> Option<Self> {
        if first.is_empty() || second.is_empty() || first.iter().chain(second).any(|v| v.is_nan()) {
            return None;
        }
        let mut pooled: Vec<(f64, bool)> = (first.iter().map(|&value| (value, true)))
            .chain(second.iter().map(|&value| (value, false)))
            .collect();
        pooled.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));

        let (mut doubled_u, mut second_below, mut ties) = (0, 0, Vec::new());
        for run in pooled.chunk_by(|a, b| a.0 == b.0) {
            let of_first = run.iter().filter(|(_, is_first)| *is_first).count();
            let of_second = run.len() - of_first;
            doubled_u += of_first * (2 * second_below + of_second);
            second_below += of_second;
            ties.push(run.len());
        }
        Some(Self {
            first: first.len(),
            second: second.len(),
            doubled_u,
            ties,
        })
    }

    /// The number of pairs in which the first sample's value is larger, plus half the tied pairs.
    pub fn u(&self) -> f64 {
        self.doubled_u as f64 / 2.0
    }

    /// The chance that a value of the first sample beats one of the second, ties counting half.
    pub fn a12(&self) -> f64 {
        self.u() / self.pairs() as f64
    }

    /// How large the difference is, in either direction.
    pub fn effect(&self) -> Effect {
        Effect::of(self.a12())
    }

    /// The two-sided p-value: exact up to 900 pairs, ties included, and [`Self::p_normal`] beyond.
    pub fn p_value(&self) -> f64 {
        if self.pairs() <= MOST_EXACT_PAIRS {
            self.p_exact()
        } else {
            self.p_normal()
        }
    }

    /// The two-sided p-value by the normal approximation, corrected for ties and continuity.
    pub fn p_normal(&self) -> f64 {
        normal_p_value(self.excess().abs() - 0.5, self.variance())
    }

    pub(crate) fn pairs(&self) -> usize {
        self.first * self.second
    }

    pub(crate) fn values(&self) -> usize {
        self.first + self.second
    }

    /// How far U lies above its mean, were both samples from one distribution.
    pub(crate) fn excess(&self) -> f64 {
        self.u() - self.pairs() as f64 / 2.0
    }

    /// The variance of U, were both samples from one distribution.
    pub(crate) fn variance(&self) -> f64 {
        let count = self.values() as f64;
        let tied: f64 = self
            .ties
            .iter()
            .map(|&t| (t as f64).powi(3) - t as f64)
            .sum();
        self.pairs() as f64 / 12.0 * (count + 1.0 - tied / (count * (count - 1.0)))
    }

    /// Counts the ways to draw the smaller sample from the pooled ranks, by their rank sum.
    fn p_exact(&self) -> f64 {
        let (drawn, doubled_u) = if self.first <= self.second {
            (self.first, self.doubled_u)
        } else {
            (self.second, 2 * self.pairs() - self.doubled_u)
        };
        let sums = 2 * self.values() * drawn + 1;
        let mut ways = vec![vec![0.0_f64; sums]; drawn + 1];
        ways[0][0] = 1.0;
        let mut below = 0;
        for &run in &self.ties {
            let rank = 2 * below + run + 1;
            for size in (0..run).flat_map(|_| (1..=drawn).rev()) {
                let (smaller, larger) = ways.split_at_mut(size);
                for (with, without) in larger[0][rank..].iter_mut().zip(&smaller[size - 1]) {
                    *with += without;
                }
            }
            below += run;
        }
        let ways = &ways[drawn];
        let observed = doubled_u + drawn * (drawn + 1);
        let at_most: f64 = ways[..=observed].iter().sum();
        let at_least: f64 = ways[observed..].iter().sum();
        (2.0 * at_most.min(at_least) / ways.iter().sum::<f64>()).min(1.0)
    }
}

/// The chance of a centred normal value further from 0 than `distance`, on either side.
pub(crate) fn normal_p_value(distance: f64, variance: f64) -> f64 {
    if distance <= 0.0 {
        return 1.0;
    }
    erfc(distance / variance.sqrt() / SQRT_2)
}

/// The conventional reading of an A12 value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Effect {
    /// Up to 0.556.
    Negligible,
    /// Above 0.556.
    Small,
    /// Above 0.638.
    Medium,
    /// Above 0.714.
    Large,
}

impl Effect {
    /// The size of a difference with this A12, in either direction.
    pub fn of(a12: f64) -> Self {
        match a12.max(1.0 - a12) {
            a12 if a12 > 0.714 => Self::Large,
            a12 if a12 > 0.638 => Self::Medium,
            a12 if a12 > 0.556 => Self::Small,
            _ => Self::Negligible,
        }
    }
}

impl fmt::Display for Effect {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Negligible => "negligible",
            Self::Small => "small",
            Self::Medium => "medium",
            Self::Large => "large",
        })
    }
}
