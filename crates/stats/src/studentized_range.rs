//! The distribution of the studentised range: the spread of several normal means over an
//! independent estimate of their standard error.
//!
//! Both integrands are smooth and vanish at both ends, where a plain sum over an even grid
//! converges geometrically.

use std::f64::consts::{SQRT_2, TAU};

use statrs::function::erf::erfc;

const NORMAL_STEP: f64 = 0.1;
const NORMAL_STEPS_EACH_WAY: i32 = 85;
/// Below this logarithm, a density adds nothing to a sum of order one.
const NEGLIGIBLE: f64 = -32.0;

pub(crate) struct StudentizedRange {
    groups: f64,
    /// Values of the estimated standard error over the true one, with their probabilities.
    scales: Vec<(f64, f64)>,
}

impl StudentizedRange {
    /// Needs two groups and one degree of freedom.
    pub(crate) fn new(groups: usize, degrees_of_freedom: usize) -> Self {
        let freedom = degrees_of_freedom as f64;
        // The grid is over the logarithm of the scale, whose density peaks at 0.
        let log_density = |t: f64| freedom * (t - (2.0 * t).exp_m1() / 2.0);
        let step = (0.5 / freedom.sqrt()).min(0.05);
        let side = |first: i32, step: f64| {
            (first..)
                .map(move |index| f64::from(index) * step)
                .take_while(|&t| log_density(t) > NEGLIGIBLE)
        };
        let mut scales: Vec<(f64, f64)> = side(0, step)
            .chain(side(1, -step))
            .map(|t| (t.exp(), log_density(t).exp()))
            .collect();
        let total: f64 = scales.iter().map(|(_, weight)| weight).sum();
        for (_, weight) in &mut scales {
            *weight /= total;
        }
        Self {
            groups: groups as f64,
            scales,
        }
    }

    pub(crate) fn cdf(&self, q: f64) -> f64 {
        let weighted = |&(scale, weight): &(f64, f64)| weight * self.range_cdf(q * scale);
        self.scales.iter().map(weighted).sum::<f64>().min(1.0)
    }

    pub(crate) fn quantile(&self, probability: f64) -> f64 {
        let (mut low, mut high) = (0.0, 8.0);
        while self.cdf(high) < probability && high < 1e15 {
            (low, high) = (high, 2.0 * high);
        }
        for _ in 0..40 {
            let middle = f64::midpoint(low, high);
            if self.cdf(middle) < probability {
                low = middle;
            } else {
                high = middle;
            }
        }
        f64::midpoint(low, high)
    }

    /// The chance that all the standard normal values lie within `width` of the largest.
    fn range_cdf(&self, width: f64) -> f64 {
        let normal_cdf = |z: f64| erfc(-z / SQRT_2) / 2.0;
        let sum: f64 = (-NORMAL_STEPS_EACH_WAY..=NORMAL_STEPS_EACH_WAY)
            .map(|index| {
                let largest = f64::from(index) * NORMAL_STEP;
                let within = (normal_cdf(largest) - normal_cdf(largest - width)).max(0.0);
                (-largest * largest / 2.0).exp() * within.powf(self.groups - 1.0)
            })
            .sum();
        self.groups * sum * NORMAL_STEP / TAU.sqrt()
    }
}
