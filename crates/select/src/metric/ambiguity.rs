//! Metrics that reward telling lines apart.

use rustc_hash::FxHashMap;

use super::{Rater, reach};
use crate::{Candidate, Evidence};

pub(super) fn fdg<'a>(evidence: &'a Evidence<'a>, alpha: f64) -> Rater<'a> {
    let scores = evidence.weights();
    let split = weighted_split(evidence, scores.clone());
    let cover = reach::weighted_cover(evidence, scores);
    Box::new(move |candidate| alpha * split(candidate) + (1.0 - alpha) * cover(candidate))
}

pub(super) fn split<'a>(evidence: &'a Evidence<'a>) -> Rater<'a> {
    Box::new(weighted_split(evidence, evidence.scaled_weights()))
}

/// One minus the share of other lines that a line, drawn by weight, shares its group with.
fn weighted_split<'a>(
    evidence: &'a Evidence<'a>,
    scores: Vec<f64>,
) -> impl Fn(&Candidate<'_>) -> f64 + 'a {
    let groups = evidence.groups();
    let (mut weight, mut ambiguity) = (0.0, 0.0);
    for (group, score) in groups.iter().zip(&scores) {
        weight += score * group.prior;
        ambiguity += score * group.prior * f64::from(group.lines - 1);
    }
    let worst = weight * f64::from(evidence.lines() - 1);
    move |candidate| {
        let resolved = candidate.overlaps().map(|overlap| {
            let group = &groups[overlap.group];
            // The lines on each side of the cut stop being confused with those on the other.
            let inside = overlap.prior * f64::from(group.lines - overlap.lines);
            let outside = (group.prior - overlap.prior) * f64::from(overlap.lines);
            scores[overlap.group] * (inside + outside)
        });
        if worst > 0.0 {
            1.0 - (ambiguity - resolved.sum::<f64>()) / worst
        } else {
            1.0
        }
    }
}

/// The number of groups once the candidate is judged.
pub(super) fn groups_with(evidence: &Evidence<'_>, candidate: &Candidate<'_>) -> f64 {
    let groups = evidence.groups();
    let divided = candidate
        .overlaps()
        .filter(|overlap| overlap.lines < groups[overlap.group].lines);
    (groups.len() + divided.count()) as f64
}

pub(super) fn rapter<'a>(evidence: &'a Evidence<'a>) -> Rater<'a> {
    let groups = evidence.groups();
    let pairs: u64 = groups.iter().map(|group| pairs_of(group.lines)).sum();
    Box::new(move |candidate| {
        let parted = candidate.overlaps().map(|overlap| {
            u64::from(overlap.lines) * u64::from(groups[overlap.group].lines - overlap.lines)
        });
        (pairs - parted.sum::<u64>()) as f64 / f64::from(evidence.lines())
    })
}

pub(super) fn ddu<'a>(evidence: &'a Evidence<'a>) -> Rater<'a> {
    let mut copies: FxHashMap<&[u64], u32> = FxHashMap::default();
    for test in evidence.judged() {
        *copies.entry(evidence.bits(test)).or_default() += 1;
    }
    let twins: u64 = copies.values().map(|&count| pairs_of(count)).sum();
    let mut sizes: Vec<u32> = evidence
        .judged()
        .map(|test| evidence.candidate(test).lines())
        .collect();
    sizes.sort_unstable();
    let all_pairs = pairs_of(sizes.len() as u32 + 1) as f64;
    Box::new(move |candidate| {
        // Comparing sizes first spares nearly every candidate the hashing of its row.
        let may_repeat = sizes.binary_search(&candidate.lines()).is_ok();
        let new_twins = may_repeat
            .then(|| copies.get(evidence.bits(candidate.test())))
            .flatten();
        let diversity =
            1.0 - (twins + u64::from(new_twins.copied().unwrap_or(0))) as f64 / all_pairs;
        let uniqueness = groups_with(evidence, candidate) / f64::from(evidence.lines());
        reach::balance(evidence, candidate) * diversity * uniqueness
    })
}

pub(super) fn s3<'a>(evidence: &'a Evidence<'a>) -> Rater<'a> {
    struct Class {
        failed: u32,
        lines: u32,
    }
    let mut classes: Vec<Class> = Vec::new();
    let mut by_counts = FxHashMap::default();
    let mut class_of = Vec::new();
    for group in evidence.groups() {
        let counts = (
            group.failed,
            if group.failed == 0 { 0 } else { group.passed },
        );
        let class = *by_counts.entry(counts).or_insert_with(|| {
            classes.push(Class {
                failed: group.failed,
                lines: 0,
            });
            classes.len() - 1
        });
        classes[class].lines += group.lines;
        class_of.push(class);
    }
    Box::new(move |candidate| {
        let mut covered = vec![0; classes.len()];
        candidate
            .overlaps()
            .for_each(|overlap| covered[class_of[overlap.group]] += overlap.lines);
        let smaller_sides = classes.iter().zip(covered).map(|(class, inside)| {
            u64::from(class.failed) * u64::from(inside.min(class.lines - inside))
        });
        smaller_sides.sum::<u64>() as f64 / evidence.failing().len() as f64
    })
}

fn pairs_of(count: u32) -> u64 {
    u64::from(count) * u64::from(count.saturating_sub(1)) / 2
}
