//! What `campaign run` prints at its end.

use std::collections::{BTreeMap, BTreeSet};
use std::env;
use std::num::NonZeroUsize;
use std::time::Duration;

use serde::Serialize;
use testsift_campaign::{Cell, Plan, Record, Store, Tally};
use testsift_report::Table;

use super::decimal;
use super::progress::{time, trials};
use crate::console::Console;
use crate::exit::{Exit, Failure};

/// The grid against the results so far.
#[derive(Serialize)]
pub(super) struct Status<'a> {
    folder: String,
    trials: usize,
    measured: usize,
    failed: usize,
    pending: usize,
    /// The generators' budgets, without compiling and measuring.
    seconds: u64,
    pending_seconds: u64,
    grid: Vec<Tally>,
    failed_attempts: Vec<FailedAttempt<'a>>,
}

#[derive(Serialize)]
struct FailedAttempt<'a> {
    #[serde(flatten)]
    cell: &'a Cell,
    seed: u64,
    status: &'static str,
    message: &'a str,
    log: &'a str,
}

impl<'a> Status<'a> {
    pub(super) fn new(plan: &Plan<'_>, store: &Store, records: &'a [Record]) -> Self {
        let grid = plan.tally(records);
        let planned: BTreeSet<&Cell> = plan.cells().iter().collect();
        let mut failed_attempts = Vec::new();
        for record in records
            .iter()
            .filter(|record| planned.contains(&record.cell))
        {
            failed_attempts.extend(record.attempts.iter().filter_map(|attempt| {
                Some(FailedAttempt {
                    cell: &record.cell,
                    seed: attempt.seed,
                    status: attempt.outcome.status(),
                    message: attempt.outcome.failure()?,
                    log: &attempt.log,
                })
            }));
        }
        let here = env::current_dir().unwrap_or_default();
        let folder = store.folder().strip_prefix(here).unwrap_or(store.folder());
        let pending_budgets = grid
            .iter()
            .map(|row| row.budget.saturating_mul(row.pending as u64));
        Self {
            folder: folder.display().to_string(),
            trials: planned.len(),
            measured: grid.iter().map(|row| row.measured).sum(),
            failed: grid.iter().map(|row| row.failed).sum(),
            pending: grid.iter().map(|row| row.pending).sum(),
            seconds: planned
                .iter()
                .map(|cell| cell.budget)
                .fold(0, u64::saturating_add),
            pending_seconds: pending_budgets.fold(0, u64::saturating_add),
            grid,
            failed_attempts,
        }
    }

    pub(super) fn table(&self) -> Table {
        let mut table = Table::new([
            "Subject",
            "Condition",
            "Limit (s)",
            "Budget (s)",
            "Measured",
            "Failed",
            "Pending",
            "Lines (%)",
            "Branches (%)",
        ]);
        for row in &self.grid {
            table.push([
                row.subject.clone(),
                row.condition.clone(),
                row.limit.to_string(),
                row.budget.to_string(),
                row.measured.to_string(),
                row.failed.to_string(),
                row.pending.to_string(),
                decimal(row.lines),
                decimal(row.branches),
            ]);
        }
        table
    }

    pub(super) fn outlook(&self, jobs: Option<NonZeroUsize>) -> String {
        let total = time(Duration::from_secs(self.seconds));
        let at_once = jobs.map_or(1, NonZeroUsize::get).min(self.pending).max(1);
        let left = time(Duration::from_secs(self.pending_seconds / at_once as u64));
        format!(
            "{} with a total budget of {total}. {} to run, {at_once} at a time: {left}, plus \
             compiling and measuring",
            trials(self.trials),
            self.pending
        )
    }

    /// A failed trial is a result, but a condition that never works is a fault.
    pub(super) fn conclude(&self, console: &Console) -> Result<(), Failure> {
        let folder = &self.folder;
        if self.pending > 0 {
            console.note(format_args!(
                "another run has {} under way",
                trials(self.pending)
            ));
        }
        if self.failed > 0 {
            console.warn(format_args!(
                "{} gave no result. The logs are in {folder}/trials, and --retry-failed tries again",
                trials(self.failed)
            ));
        }
        let mut has_hope: BTreeMap<_, bool> = BTreeMap::new();
        for row in &self.grid {
            *has_hope.entry((&row.subject, &row.condition)).or_default() |=
                row.measured + row.pending > 0;
        }
        if let Some(((subject, condition), _)) = has_hope.iter().find(|(_, has_hope)| !**has_hope) {
            let message = format!("every trial of {condition} on {subject} failed");
            return Err(Failure::new(Exit::ToolFailed, message));
        }
        console.note(format_args!(
            "the results are in {folder}; `testsift campaign plot` on that folder compares them"
        ));
        Ok(())
    }
}
