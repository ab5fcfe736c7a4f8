//! Statistics of one sample.

use statrs::distribution::{ContinuousCDF, StudentsT};

/// A confidence interval.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Interval {
    /// The lower bound.
    pub low: f64,
    /// The upper bound.
    pub high: f64,
}

/// The arithmetic mean; `None` for an empty sample.
pub fn mean(sample: &[f64]) -> Option<f64> {
    (!sample.is_empty()).then(|| sample.iter().sum::<f64>() / sample.len() as f64)
}

/// The unbiased variance (divided by n − 1); `None` for fewer than two values.
pub fn variance(sample: &[f64]) -> Option<f64> {
    let mean = mean(sample)?;
    let squares: f64 = sample.iter().map(|value| (value - mean).powi(2)).sum();
    (sample.len() > 1).then(|| squares / (sample.len() - 1) as f64)
}

/// The value below which `share` of the sample lies, interpolated linearly as NumPy does.
///
/// The sample may be in any order. `None` if it is empty, or `share` is outside 0 to 1.
pub fn quantile(sample: &[f64], share: f64) -> Option<f64> {
    if sample.is_empty() || !(0.0..=1.0).contains(&share) {
        return None;
    }
    let mut sorted = sample.to_vec();
    sorted.sort_unstable_by(f64::total_cmp);
    let position = share * (sorted.len() - 1) as f64;
    let below = sorted[position.floor() as usize];
    let above = sorted[position.ceil() as usize];
    Some(below + (above - below) * position.fract())
}

/// The middle value; `None` for an empty sample.
pub fn median(sample: &[f64]) -> Option<f64> {
    quantile(sample, 0.5)
}

/// Student's t interval for the mean, at a `confidence` such as 0.95.
///
/// `None` for fewer than two values, or a confidence that is not strictly between 0 and 1.
pub fn mean_interval(sample: &[f64], confidence: f64) -> Option<Interval> {
    if !(confidence > 0.0 && confidence < 1.0) {
        return None;
    }
    let count = sample.len() as f64;
    let standard_error = (variance(sample)? / count).sqrt();
    let student = StudentsT::new(0.0, 1.0, count - 1.0).ok()?;
    let margin = student.inverse_cdf(0.5 + confidence / 2.0) * standard_error;
    let mean = mean(sample)?;
    Some(Interval {
        low: mean - margin,
        high: mean + margin,
    })
}
