//! Metrics that look at what a candidate covers, and not at how it divides it.

use super::Rater;
use crate::{Candidate, Evidence, Group};

pub(super) fn cover<'a>(evidence: &'a Evidence<'a>) -> Rater<'a> {
    Box::new(weighted_cover(evidence, evidence.scaled_weights()))
}

pub(super) fn weighted_cover(
    evidence: &Evidence<'_>,
    scores: Vec<f64>,
) -> impl Fn(&Candidate<'_>) -> f64 + use<> {
    let lines = f64::from(evidence.lines());
    move |candidate| {
        candidate.overlaps().fold(0.0, |sum, overlap| {
            sum + scores[overlap.group] * overlap.prior
        }) / lines
    }
}

/// 1 if the judged tests and the candidate cover half of their cells, falling to 0 at none or all.
pub(super) fn balance(evidence: &Evidence<'_>, candidate: &Candidate<'_>) -> f64 {
    let tests = evidence.failing().len() + evidence.passing().len() + 1;
    let covered = evidence.covered_cells() + u64::from(candidate.lines());
    let density = covered as f64 / (tests as f64 * f64::from(evidence.lines()));
    2.0 * density.min(1.0 - density)
}

pub(super) fn additional<'a>(evidence: &'a Evidence<'a>) -> Rater<'a> {
    let is_uncovered = |group: &Group| group.failed + group.passed == 0;
    let uncovered = evidence.groups().iter().position(is_uncovered);
    Box::new(move |candidate| {
        let overlap = candidate
            .overlaps()
            .find(|overlap| Some(overlap.group) == uncovered);
        overlap.map_or(0.0, |overlap| overlap.lines.into())
    })
}

/// The mean Jaccard index with the failing tests.
pub(super) fn proximity<'a>(evidence: &'a Evidence<'a>) -> Rater<'a> {
    let failing: Vec<(u32, Vec<bool>)> = evidence
        .failing()
        .iter()
        .map(|&test| {
            let test = evidence.candidate(test);
            let mut covers = vec![false; evidence.groups().len()];
            test.overlaps()
                .for_each(|overlap| covers[overlap.group] = true);
            (test.lines(), covers)
        })
        .collect();
    Box::new(move |candidate| {
        let own = candidate.lines();
        let indices = failing.iter().map(|(lines, covers)| {
            let both: u32 = candidate
                .overlaps()
                .map(|overlap| overlap.lines * u32::from(covers[overlap.group]))
                .sum();
            let either = own - both + lines;
            if either == 0 {
                1.0
            } else {
                f64::from(both) / f64::from(either)
            }
        });
        indices.sum::<f64>() / failing.len() as f64
    })
}
