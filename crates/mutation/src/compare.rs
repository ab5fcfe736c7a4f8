//! Reports of one build, side by side.

use std::collections::BTreeMap;
use std::fmt::Write;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::error::Error;
use crate::identity::MutantId;
use crate::mutant::{Mutant, Status, Verdict};
use crate::report::Report;
use crate::score::ratio;

/// Reports that one tool made of the same code, with their mutants matched up.
#[derive(Debug)]
pub struct Comparison<'a> {
    reports: &'a [Report],
    ids: Vec<Vec<MutantId>>,
}

/// One mutant across the reports of a [`Comparison`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct TableRow<'a> {
    /// Its identity.
    pub id: MutantId,
    /// The mutant, from the first report in which it has the verdict asked for.
    pub mutant: Mutant<'a>,
    /// For each report, whether it has that verdict there.
    pub present: Vec<bool>,
}

/// How much of what a base suite misses another suite catches.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Effectiveness {
    /// The mutants that this suite leaves live.
    pub live: u64,
    /// The mutants that the base suite leaves live.
    pub base_live: u64,
    /// 1 − `live` / `base_live`. Undefined when the base suite leaves none.
    pub value: Option<f64>,
}

impl<'a> Comparison<'a> {
    /// Matches the reports' mutants. Reports of different tools or different code are refused.
    pub fn new(reports: &'a [Report]) -> Result<Self, Error> {
        let ids = reports.par_iter().map(Report::ids).collect();
        let comparison = Comparison { reports, ids };
        let Some(first) = reports.first() else {
            return Ok(comparison);
        };
        let in_first: FxHashMap<MutantId, Mutant<'a>> = comparison.mutants(0).collect();
        for (index, report) in reports.iter().enumerate().skip(1) {
            require_same_tool(first, report)?;
            let difference = if first.tool.identifies_killed() {
                comparison.unshared_mutant(&in_first, index)
            } else {
                unequal_class(first, report)
            };
            if let Some(difference) = difference {
                let cause = if first.unfinished || report.unfinished {
                    "one of the runs is unfinished"
                } else {
                    "they are of different code, or of different operators"
                };
                return Err(incomparable(
                    first,
                    report,
                    format!("{cause}: {difference}"),
                ));
            }
        }
        Ok(comparison)
    }

    fn mutants(&self, report: usize) -> impl Iterator<Item = (MutantId, Mutant<'a>)> {
        self.ids[report]
            .iter()
            .copied()
            .zip(self.reports[report].mutants())
    }

    fn unshared_mutant(
        &self,
        in_first: &FxHashMap<MutantId, Mutant<'a>>,
        other: usize,
    ) -> Option<String> {
        let (first_count, other_count) = (in_first.len(), self.ids[other].len());
        let shared = self.ids[other]
            .iter()
            .filter(|id| in_first.contains_key(id))
            .count();
        let example = if shared < other_count {
            self.mutants(other)
                .find(|(id, _)| !in_first.contains_key(id))?
                .1
        } else if shared < first_count {
            let in_other: FxHashMap<_, _> = self.mutants(other).collect();
            self.mutants(0)
                .find(|(id, _)| !in_other.contains_key(id))?
                .1
        } else {
            return None;
        };
        Some(format!(
            "they have {first_count} and {other_count} mutants, {shared} of them in common; \
             only one has `{example}`"
        ))
    }

    /// A row for each mutant that has `verdict` in some report, in order of first appearance.
    pub fn table(&self, verdict: Verdict) -> Result<Vec<TableRow<'a>>, Error> {
        let mut rows = Vec::new();
        let mut row_of = FxHashMap::default();
        for (index, report) in self.reports.iter().enumerate() {
            if verdict == Verdict::Killed {
                report.require_killed()?;
            }
            for (id, mutant) in self.mutants(index).filter(|(_, m)| m.verdict() == verdict) {
                let row = *row_of.entry(id).or_insert_with(|| {
                    rows.push(TableRow {
                        id,
                        mutant,
                        present: vec![false; self.reports.len()],
                    });
                    rows.len() - 1
                });
                rows[row].present[index] = true;
            }
        }
        Ok(rows)
    }

    /// Each report against the one at `base`, or against the last if there are not that many.
    ///
    /// Every suite must extend the base suite, so a mutant that is live only outside the base is
    /// an error.
    pub fn effectiveness(&self, base: usize) -> Result<Vec<Effectiveness>, Error> {
        let Some(last) = self.reports.len().checked_sub(1) else {
            return Ok(Vec::new());
        };
        let base = base.min(last);
        let in_base: FxHashMap<_, _> = self.mutants(base).map(|(id, m)| (id, m.status)).collect();
        let base_live = self.reports[base].tally().live;
        let against_base = |(index, report): (usize, &Report)| {
            let revived: Vec<_> = self
                .mutants(index)
                .filter(|(_, mutant)| mutant.verdict() == Verdict::Live)
                .map(|(id, mutant)| (mutant, in_base.get(&id).copied()))
                .filter(|(_, before)| before.is_none_or(|status| status.verdict() != Verdict::Live))
                .collect();
            if !revived.is_empty() {
                return Err(Error::Revived {
                    base: self.reports[base].path.clone(),
                    other: report.path.clone(),
                    count: revived.len(),
                    examples: name_revived(&revived),
                });
            }
            let live = report.tally().live;
            Ok(Effectiveness {
                live,
                base_live,
                value: ratio(live, base_live).map(|left| 1.0 - left),
            })
        };
        self.reports.iter().enumerate().map(against_base).collect()
    }
}

fn name_revived(revived: &[(Mutant<'_>, Option<Status>)]) -> String {
    const SHOWN: usize = 10;
    let mut text = String::new();
    for (mutant, before) in revived.iter().take(SHOWN) {
        let _ = write!(text, "\n  {mutant}");
        if *before == Some(Status::Timeout) {
            text += " (it timed out in the base, which depends on the machine's load)";
        }
    }
    if revived.len() > SHOWN {
        let _ = write!(text, "\n  and {} more", revived.len() - SHOWN);
    }
    text
}

/// Compares the numbers of mutants, which is all that Judy and Jumble tell of killed ones.
fn unequal_class(first: &Report, other: &Report) -> Option<String> {
    let size = |sizes: &BTreeMap<String, u64>, class| sizes.get(class).copied().unwrap_or(0);
    first
        .class_sizes
        .keys()
        .chain(other.class_sizes.keys())
        .find_map(|class: &String| {
            let (a, b) = (
                size(&first.class_sizes, class),
                size(&other.class_sizes, class),
            );
            (a != b).then(|| format!("{class} has {a} mutants in one and {b} in the other"))
        })
}

pub(crate) fn require_same_tool(first: &Report, second: &Report) -> Result<(), Error> {
    if first.tool == second.tool {
        return Ok(());
    }
    let reason = format!(
        "different tools made them, {} and {}",
        first.tool, second.tool
    );
    Err(incomparable(first, second, reason))
}

pub(crate) fn incomparable(first: &Report, second: &Report, reason: String) -> Error {
    Error::Incomparable {
        first: first.path.clone(),
        second: second.path.clone(),
        reason,
    }
}
