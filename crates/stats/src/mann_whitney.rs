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
        match self.a12().max(1.0 - self.a12()) {
            a12 if a12 > 0.714 => Effect::Large,
            a12 if a12 > 0.638 => Effect::Medium,
            a12 if a12 > 0.556 => Effect::Small,
            _ => Effect::Negligible,
        }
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
        if self.ties.len() == 1 {
            return 1.0;
        }
        let (pairs, count) = (self.pairs() as f64, (self.first + self.second) as f64);
        let tied: f64 = self
            .ties
            .iter()
            .map(|&t| (t as f64).powi(3) - t as f64)
            .sum();
        let variance = pairs / 12.0 * (count + 1.0 - tied / (count * (count - 1.0)));
        let z = ((self.u() - pairs / 2.0).abs() - 0.5) / variance.sqrt();
        erfc(z / SQRT_2).min(1.0)
    }

    fn pairs(&self) -> usize {
        self.first * self.second
    }

    /// Counts the ways to draw the smaller sample from the pooled ranks, by their rank sum.
    fn p_exact(&self) -> f64 {
        let (drawn, doubled_u) = if self.first <= self.second {
            (self.first, self.doubled_u)
        } else {
            (self.second, 2 * self.pairs() - self.doubled_u)
        };
        let sums = 2 * (self.first + self.second) * drawn + 1;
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
