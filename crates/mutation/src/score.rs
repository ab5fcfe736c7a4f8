use std::collections::BTreeMap;

use crate::error::Error;
use crate::mutant::{Status, Verdict, java_file};
use crate::report::Report;

/// Counts of mutants by what became of them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// Mutants that the tests noticed.
    pub killed: u64,
    /// Mutants that they did not, uncovered ones included.
    pub live: u64,
    /// Live mutants that no test reaches.
    pub uncovered: u64,
    /// Mutants that are left out of the score.
    pub unscored: u64,
}

impl Tally {
    fn add(&mut self, status: Status, count: u64) {
        *match status.verdict() {
            Verdict::Killed => &mut self.killed,
            Verdict::Live => &mut self.live,
            Verdict::Unscored => &mut self.unscored,
        } += count;
        if status == Status::Uncovered {
            self.uncovered += count;
        }
    }

    /// Killed and live mutants together.
    pub fn total(&self) -> u64 {
        self.killed + self.live
    }

    /// The share of mutants killed, from 0 to 1. Undefined without mutants.
    pub fn score(&self) -> Option<f64> {
        ratio(self.killed, self.total())
    }

    /// The share killed among the mutants that some test reaches: PIT's test strength.
    pub fn covered_score(&self) -> Option<f64> {
        ratio(self.killed, self.total() - self.uncovered)
    }
}

pub(crate) fn ratio(part: u64, whole: u64) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}

impl Report {
    /// The counts of the whole report.
    pub fn tally(&self) -> Tally {
        let mut tally = Tally::default();
        for mutant in self.mutants() {
            tally.add(mutant.status, 1);
        }
        for unlisted in &self.unlisted {
            tally.add(unlisted.status, unlisted.count);
        }
        tally
    }

    /// How many mutants have each status, with the tool's spelling of it. Killed ones come first.
    pub fn statuses(&self) -> BTreeMap<(Status, &str), u64> {
        let mut counts = BTreeMap::new();
        for mutant in self.mutants() {
            *counts
                .entry((mutant.status, mutant.status_name))
                .or_default() += 1;
        }
        for unlisted in &self.unlisted {
            *counts
                .entry((unlisted.status, unlisted.status_name))
                .or_default() += unlisted.count;
        }
        counts
    }

    /// The counts of each source file.
    pub fn by_file(&self) -> BTreeMap<String, Tally> {
        let mut tallies = self.tallies(|mutant| mutant.file);
        for unlisted in &self.unlisted {
            let tally = tallies.entry(java_file(&unlisted.class)).or_default();
            tally.add(unlisted.status, unlisted.count);
        }
        tallies
    }

    /// The counts of each operator, if the tool [lists killed mutants](crate::Tool::lists_killed).
    pub fn by_operator(&self) -> Result<BTreeMap<String, Tally>, Error> {
        self.require_killed()?;
        Ok(self.tallies(|mutant| mutant.short_operator()))
    }

    pub(crate) fn require_killed(&self) -> Result<(), Error> {
        if self.tool.lists_killed() {
            return Ok(());
        }
        Err(Error::OnlyLive {
            path: self.path.clone(),
            tool: self.tool,
        })
    }

    fn tallies(
        &self,
        key: impl for<'a> Fn(&crate::Mutant<'a>) -> &'a str,
    ) -> BTreeMap<String, Tally> {
        let mut tallies = rustc_hash::FxHashMap::<&str, Tally>::default();
        for mutant in self.mutants() {
            tallies
                .entry(key(&mutant))
                .or_default()
                .add(mutant.status, 1);
        }
        tallies
            .into_iter()
            .map(|(key, tally)| (key.to_owned(), tally))
            .collect()
    }
}
