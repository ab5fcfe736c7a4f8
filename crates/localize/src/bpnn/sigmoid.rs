//! The logistic function in plain arithmetic, which vectorises where a call to `exp` does not.

use std::f64::consts::LOG2_E;

/// ln 2 in two parts, the first with so few bits that its whole multiples are exact.
const LN_2_HIGH: f64 = 0.693_359_375;
const LN_2_LOW: f64 = -2.121_944_400_546_905_8e-4;
/// Adding this rounds to a whole number, which then stands in the lowest bits.
const ROUNDER: f64 = 1.5 * (1_u64 << 52) as f64;

/// 1/n! for n from 0.
const TAYLOR: [f64; 14] = {
    let mut terms = [1.0; 14];
    let mut n = 1;
    while n < terms.len() {
        terms[n] = terms[n - 1] / n as f64;
        n += 1;
    }
    terms
};

#[inline(always)]
pub(super) fn sigmoid(z: f64) -> f64 {
    1.0 / (1.0 + exp((-z).clamp(-700.0, 700.0)))
}

/// eˣ = 2ᵏ · eʳ, with r small enough for a short series.
#[inline(always)]
fn exp(x: f64) -> f64 {
    let rounded = x * LOG2_E + ROUNDER;
    let k = rounded - ROUNDER;
    let r = x - k * LN_2_HIGH - k * LN_2_LOW;
    // Summed in pairs, so that the steps do not wait for one another.
    let pair = |n: usize| TAYLOR[n] + TAYLOR[n + 1] * r;
    let (r2, r4) = (r * r, (r * r) * (r * r));
    let low = (pair(0) + pair(2) * r2) + (pair(4) + pair(6) * r2) * r4;
    let high = (pair(8) + pair(10) * r2) + pair(12) * r4;
    (low + high * (r4 * r4)) * f64::from_bits(rounded.to_bits().wrapping_add(1023) << 52)
}

#[cfg(test)]
mod tests {
    #[test]
    fn agrees_with_the_library_function() {
        for z in (-69_000..69_000).map(|step| f64::from(step) / 100.3) {
            let plain = 1.0 / (1.0 + (-z).exp());
            assert!((super::sigmoid(z) - plain).abs() <= 2e-15 * plain, "at {z}");
        }
    }
}
