//! Tukey's honestly significant difference, with a compact letter display.

use crate::studentized_range::StudentizedRange;
use crate::{mean, variance};

/// Compares every pair of several samples of one size, holding the chance of any false
/// difference to α.
///
/// ```
/// use testsift_stats::TukeyHsd;
///
/// let samples = [[1.0, 2.0, 3.0], [8.0, 9.0, 10.0], [2.0, 3.0, 4.0]];
/// let test = TukeyHsd::new(&samples, 0.05).unwrap();
/// let letters: Vec<_> = test.groups.iter().map(|g| (g.sample, g.letters.as_str())).collect();
/// assert_eq!(letters, [(1, "a"), (2, "b"), (0, "b")]);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TukeyHsd {
    /// The residual degrees of freedom of the one-way analysis of variance.
    pub degrees_of_freedom: usize,
    /// The pooled variance within samples.
    pub mean_square_error: f64,
    /// The 1 − α quantile of the studentised range.
    pub critical_value: f64,
    /// Means at least this far apart differ.
    pub least_difference: f64,
    /// The samples, by descending mean.
    pub groups: Vec<Lettered>,
}

/// One sample of a [`TukeyHsd`]. Two samples differ when they share no letter.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lettered {
    /// The sample's index in the input.
    pub sample: usize,
    /// Its mean.
    pub mean: f64,
    /// `a` to `z`, then `A` to `Z`, then the same again followed by `1`, `2` and so on.
    pub letters: String,
}

impl TukeyHsd {
    /// `None` unless there are two samples or more, of one size of two or more, every value is
    /// finite, and `alpha` lies strictly between 0 and 1.
    pub fn new(samples: &[impl AsRef<[f64]>], alpha: f64) -> Option<Self> {
        let size = samples.first()?.as_ref().len();
        let balanced = samples.iter().all(|sample| sample.as_ref().len() == size);
        if samples.len() < 2 || !balanced || !(alpha > 0.0 && alpha < 1.0) {
            return None;
        }
        let variances = samples.iter().map(|sample| variance(sample.as_ref()));
        let mean_square_error = variances.sum::<Option<f64>>()? / samples.len() as f64;
        if !mean_square_error.is_finite() {
            return None;
        }
        let degrees_of_freedom = samples.len() * (size - 1);
        let critical_value =
            StudentizedRange::new(samples.len(), degrees_of_freedom).quantile(1.0 - alpha);
        let least_difference = critical_value * (mean_square_error / size as f64).sqrt();

        let mut groups = Vec::with_capacity(samples.len());
        for (sample, values) in samples.iter().enumerate() {
            groups.push(Lettered {
                sample,
                mean: mean(values.as_ref())?,
                letters: String::new(),
            });
        }
        groups.sort_by(|a, b| b.mean.total_cmp(&a.mean));
        assign_letters(&mut groups, least_difference);
        Some(Self {
            degrees_of_freedom,
            mean_square_error,
            critical_value,
            least_difference,
            groups,
        })
    }
}

/// Gives a letter to each maximal stretch of means that do not differ.
fn assign_letters(groups: &mut [Lettered], least_difference: f64) {
    let (mut lettered_up_to, mut stretches) = (0, 0);
    for start in 0..groups.len() {
        let top = groups[start].mean;
        // Equal means never differ, even when no sample varies.
        let alike = |group: &Lettered| top == group.mean || top - group.mean < least_difference;
        let end = start + groups[start..].partition_point(alike);
        if end > lettered_up_to {
            let letter = letter(stretches);
            for group in &mut groups[start..end] {
                group.letters.push_str(&letter);
            }
            lettered_up_to = end;
            stretches += 1;
        }
    }
}

fn letter(index: usize) -> String {
    const LETTERS: &[u8; 52] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    let letter = char::from(LETTERS[index % LETTERS.len()]);
    match index / LETTERS.len() {
        0 => letter.to_string(),
        round => format!("{letter}{round}"),
    }
}
