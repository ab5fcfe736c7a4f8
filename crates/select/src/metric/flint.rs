//! FLINT: how uncertain the ranking would be after either verdict.

use super::Rater;
use crate::{Candidate, Evidence};

pub(super) fn expected_entropy<'a>(evidence: &'a Evidence<'a>) -> Rater<'a> {
    let failing = evidence.failing().len() as f64;
    let chance_to_fail = failing / (failing + evidence.passing().len() as f64);
    let (if_failing, if_passing) = (Outlook::new(evidence, 1, 0), Outlook::new(evidence, 0, 1));
    Box::new(move |candidate| {
        chance_to_fail * if_failing.entropy(candidate)
            + (1.0 - chance_to_fail) * if_passing.entropy(candidate)
    })
}

/// Σs and Σs·log₂s over scores s, which is all that their entropy depends on.
#[derive(Clone, Copy, Default)]
struct Sums {
    plain: f64,
    logged: f64,
}

impl Sums {
    fn of(score: f64) -> Self {
        Self {
            plain: score,
            logged: if score > 0.0 {
                score * score.log2()
            } else {
                0.0
            },
        }
    }

    fn plus(self, times: f64, other: Self) -> Self {
        Self {
            plain: self.plain + times * other.plain,
            logged: self.logged + times * other.logged,
        }
    }
}

/// The Tarantula scores after one more test with a given verdict.
struct Outlook {
    /// If that test covers nothing.
    baseline: Sums,
    /// For each group, the change for each of its lines that the test covers.
    changes: Vec<Sums>,
}

impl Outlook {
    fn new(evidence: &Evidence<'_>, more_failing: u32, more_passing: u32) -> Self {
        let share = |part: u32, whole: usize| {
            if part == 0 {
                0.0
            } else {
                f64::from(part) / whole as f64
            }
        };
        let tarantula = |failed: u32, passed: u32| {
            let failed = share(failed, evidence.failing().len() + more_failing as usize);
            let passed = share(passed, evidence.passing().len() + more_passing as usize);
            Sums::of(if failed == 0.0 {
                0.0
            } else {
                failed / (failed + passed)
            })
        };
        let mut outlook = Self {
            baseline: Sums::default(),
            changes: Vec::new(),
        };
        for group in evidence.groups() {
            let missed = tarantula(group.failed, group.passed);
            let covered = tarantula(group.failed + more_failing, group.passed + more_passing);
            outlook.baseline = outlook.baseline.plus(group.lines.into(), missed);
            outlook.changes.push(covered.plus(-1.0, missed));
        }
        outlook
    }

    fn entropy(&self, candidate: &Candidate<'_>) -> f64 {
        let Sums { plain, logged } = candidate.overlaps().fold(self.baseline, |sums, overlap| {
            sums.plus(overlap.lines.into(), self.changes[overlap.group])
        });
        if plain > 0.0 {
            (plain.log2() - logged / plain).max(0.0)
        } else {
            0.0
        }
    }
}
