//! Draws and scores the orders of a study.

use std::collections::BTreeSet;
use std::fmt;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use testsift_core::Progress;

use super::log::{Log, Scores};
use super::project::{Change, Project};
use super::technique::Base;
use super::{Fidelity, Note, Technique};

/// One project's data, with the techniques to try on it.
pub struct Study {
    pub(super) name: String,
    pub(super) project: Project,
    pub(super) techniques: Vec<Technique>,
    pub(super) fidelity: Fidelity,
}

impl Study {
    /// What the user should know about the data.
    pub fn notes(&self) -> &[Note] {
        &self.project.notes
    }

    /// Scores `runs` orders for each technique and change.
    ///
    /// A run's ties depend on `seed`, its technique, its change and its number, and on nothing else.
    pub fn run(&self, runs: u32, seed: u64, progress: &dyn Progress) -> Log<'_> {
        let bases: BTreeSet<Base> = self.techniques.iter().map(|t| t.base).collect();
        let jobs: Vec<(usize, Base)> = (self.changes())
            .flat_map(|(change, _)| bases.iter().map(move |&base| (change, base)))
            .collect();
        let stage = format!("Ordering the tests of {}", self.name);
        progress.begin(&stage, Some(jobs.len() as u64));
        let scores = jobs.into_par_iter().flat_map_iter(|(change, base)| {
            let scores = self.run_base(base, change, runs, seed);
            progress.advance(1);
            scores
        });
        Log {
            study: self,
            runs,
            scores: scores.collect(),
        }
    }

    /// The changes that have something to find, with their indices.
    pub(super) fn changes(&self) -> impl Iterator<Item = (usize, &Change)> {
        let changes = self.project.changes.iter().enumerate();
        changes.filter(|(_, change)| change.faults.count() > 0)
    }

    /// The techniques of one base share their evidence.
    fn run_base(
        &self,
        base: Base,
        index: usize,
        runs: u32,
        seed: u64,
    ) -> Vec<((Technique, usize), Vec<Scores>)> {
        let change = &self.project.changes[index];
        let evidence = self.project.evidence(base, index, self.fidelity);
        let score = |&technique: &Technique| {
            let orderer = technique.orderer(&evidence, &change.default_seconds);
            let names = [&technique.to_string(), &change.name];
            let names = names.map(|name| crc32fast::hash(name.as_bytes()).into());
            let scores = (0..runs).filter_map(|run| {
                let order = orderer.order(generator([seed, names[0], names[1], run.into()]));
                let detection = change.faults.detection(order)?;
                Some([detection.apfdc, detection.apfd])
            });
            ((technique, index), scores.collect())
        };
        let techniques = self.techniques.iter().filter(|t| t.base == base);
        techniques.map(score).collect()
    }
}

impl fmt::Debug for Study {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Study");
        fields.field("project", &self.name).finish_non_exhaustive()
    }
}

fn generator(words: [u64; 4]) -> ChaCha8Rng {
    let mut key = [0; 32];
    key.copy_from_slice(words.map(u64::to_le_bytes).as_flattened());
    ChaCha8Rng::from_seed(key)
}
