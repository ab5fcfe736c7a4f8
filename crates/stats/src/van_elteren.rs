//! Van Elteren's test: Mann-Whitney U over several strata at once.

use crate::MannWhitney;
use crate::mann_whitney::normal_p_value;

/// Whether one treatment beats another over independent strata, such as subjects or time limits.
///
/// Values are ranked only within their stratum, which is weighted by 1 / (its size + 1).
#[derive(Clone, Copy, Debug)]
pub struct VanElteren {
    a12: f64,
    p_value: f64,
}

impl VanElteren {
    /// Pools one test per stratum, each with the same treatment first. `None` without strata.
    pub fn new<'a>(strata: impl IntoIterator<Item = &'a MannWhitney>) -> Option<Self> {
        let strata: Vec<&MannWhitney> = strata.into_iter().collect();
        let weight = |stratum: &MannWhitney| 1.0 / (stratum.values() + 1) as f64;
        let weighted = |term: &dyn Fn(&MannWhitney) -> f64| -> f64 {
            strata
                .iter()
                .map(|stratum| weight(stratum) * term(stratum))
                .sum()
        };
        let half_step = strata
            .iter()
            .map(|stratum| weight(stratum))
            .reduce(f64::max)?
            / 2.0;
        let excess = weighted(&MannWhitney::excess);
        let variance = weighted(&|stratum| weight(stratum) * stratum.variance());
        Some(Self {
            a12: 0.5 + excess / weighted(&|stratum| stratum.pairs() as f64),
            p_value: match strata[..] {
                [only] => only.p_value(),
                _ => normal_p_value(excess.abs() - half_step, variance),
            },
        })
    }

    /// The weighted mean of the strata's A12.
    pub fn a12(&self) -> f64 {
        self.a12
    }

    /// The two-sided p-value, by the normal approximation with a correction for continuity.
    /// With one stratum, it is that stratum's own.
    pub fn p_value(&self) -> f64 {
        self.p_value
    }
}
