//! What speaks against each line apart from its coverage.

use testsift_core::{Spectrum, TestId};
use testsift_localize::sift::Signals;
use testsift_localize::{Formula, Level, Project, Sift};

/// Priors for [`Session::with_priors`](crate::Session::with_priors): the factor by which [`Sift`]
/// multiplies each line's Ochiai score, given the `initial` tests alone.
///
/// A line that no failing test covers gets the lowest factor of those that one does.
pub fn sift_priors(
    spectrum: &Spectrum,
    initial: &[TestId],
    level: Level,
    project: Project<'_>,
) -> Vec<f64> {
    let known = spectrum.with_tests(initial.iter().copied());
    let counts = known.counts();
    let scores = Signals::new(&known, &counts, project).scores(&Sift::default(), level);
    let ochiai = Formula::OCHIAI.scores_of(&counts);
    let factors: Vec<Option<f64>> = (scores.iter().zip(ochiai))
        .map(|(score, ochiai)| (ochiai > 0.0).then_some(score / ochiai))
        .collect();
    let highest = factors
        .iter()
        .flatten()
        .copied()
        .fold(f64::MIN_POSITIVE, f64::max);
    let lowest = factors.iter().flatten().copied().fold(highest, f64::min);
    factors
        .iter()
        .map(|factor| factor.unwrap_or(lowest) / highest)
        .collect()
}
