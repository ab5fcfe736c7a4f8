//! How far a campaign has come.

use std::collections::BTreeSet;
use std::env;

use serde::Serialize;
use testsift_campaign::{Cell, Plan, Record, Store, Tally};

use super::warning::Warning;

/// The grid against the results so far.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Status {
    /// Where the results are.
    pub folder: String,
    /// The size of the grid.
    pub trials: usize,
    /// The trials with a result.
    pub measured: usize,
    /// Those that failed or timed out.
    pub failed: usize,
    /// Those still to run, or under way in another run.
    pub pending: usize,
    /// The generators' budgets, without compiling and measuring.
    pub seconds: u64,
    /// The same for the pending trials.
    pub pending_seconds: u64,
    /// A row for each subject, condition and limit.
    pub grid: Vec<Tally>,
    /// Also those of trials that went on to a result.
    pub failed_attempts: Vec<FailedAttempt>,
    /// What bears on the results.
    pub warnings: Vec<Warning>,
}

/// An attempt at a trial that gave no result.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FailedAttempt {
    /// The trial.
    #[serde(flatten)]
    pub cell: Cell,
    /// The generator's seed.
    pub seed: u64,
    /// `failed` or `timed out`.
    pub status: &'static str,
    /// Why.
    pub message: String,
    /// Its log, within the folder.
    pub log: String,
}

impl Status {
    pub(super) fn new(plan: &Plan<'_>, store: &Store, records: &[Record]) -> Self {
        let grid = plan.tally(records);
        let planned: BTreeSet<&Cell> = plan.cells().iter().collect();
        let mut failed_attempts = Vec::new();
        for record in records.iter().filter(|it| planned.contains(&it.cell)) {
            failed_attempts.extend(record.attempts.iter().filter_map(|attempt| {
                Some(FailedAttempt {
                    message: attempt.outcome.failure()?.to_owned(),
                    cell: record.cell.clone(),
                    seed: attempt.seed,
                    status: attempt.outcome.status(),
                    log: attempt.log.clone(),
                })
            }));
        }
        let here = env::current_dir().unwrap_or_default();
        let folder = store.folder().strip_prefix(here).unwrap_or(store.folder());
        let folder = folder.display().to_string();
        let budgets = planned.iter().map(|cell| cell.budget);
        let pending_budgets =
            (grid.iter()).map(|row| row.budget.saturating_mul(row.pending as u64));
        let failed = grid.iter().map(|row| row.failed).sum();
        let warning = (failed > 0).then(|| Warning::FailedTrials {
            count: failed,
            folder: folder.clone(),
        });
        Self {
            folder,
            trials: planned.len(),
            measured: grid.iter().map(|row| row.measured).sum(),
            failed,
            pending: grid.iter().map(|row| row.pending).sum(),
            seconds: budgets.fold(0, u64::saturating_add),
            pending_seconds: pending_budgets.fold(0, u64::saturating_add),
            grid,
            failed_attempts,
            warnings: Vec::from_iter(warning),
        }
    }

    /// A subject and a condition whose every trial failed. A failed trial is a result, but a
    /// condition that never works is a fault.
    pub fn hopeless(&self) -> Option<(&str, &str)> {
        let together =
            |a: &Tally, b: &Tally| (&a.subject, &a.condition) == (&b.subject, &b.condition);
        let is_lost = |rows: &&[Tally]| rows.iter().all(|row| row.measured + row.pending == 0);
        let row = self.grid.chunk_by(together).find(is_lost)?.first()?;
        Some((&row.subject, &row.condition))
    }
}
