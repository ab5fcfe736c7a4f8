//! The grid of a campaign, and running what is missing from it.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;

use rayon::prelude::*;
use serde::Serialize;
use testsift_core::Shard;
use testsift_files::Lock;
use testsift_stats::mean;

use crate::campaign::Campaign;
use crate::cell::{Cell, one_per_series};
use crate::error::Error;
use crate::executor::Executor;
use crate::grid;
use crate::record::{Count, Measurement, Record};
use crate::tracker::Observer;
use crate::trial::Bench;

/// The trials of a campaign, or of one shard of it.
#[derive(Clone, Debug)]
pub struct Plan<'a> {
    campaign: &'a Campaign,
    cells: Vec<Cell>,
}

/// How to run a [`Plan`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RunOptions {
    /// Where the trials run.
    pub executor: Executor,
    /// How many run at once: by default one locally, and under Slurm as many as it grants.
    pub jobs: Option<NonZeroUsize>,
    /// First removes all results of the plan's subjects and conditions, at any time limit.
    pub overwrite: bool,
    /// Gives the trials that failed before more attempts.
    pub retry_failed: bool,
}

/// How far the trials of one subject, condition and time limit have come.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Tally {
    /// The subject.
    pub subject: String,
    /// The condition.
    pub condition: String,
    /// The time limit in seconds.
    pub limit: u64,
    /// The generator's seconds in each trial.
    pub budget: u64,
    /// The trials with a result.
    pub measured: usize,
    /// Those that failed or timed out.
    pub failed: usize,
    /// Those still to run.
    pub pending: usize,
    /// The mean line coverage of those measured, in percent.
    pub lines: Option<f64>,
    /// Their mean branch coverage.
    pub branches: Option<f64>,
}

impl<'a> Plan<'a> {
    /// Lays out the grid. In the complete experiment, this compiles the Java subjects that state
    /// no `class_count`.
    pub fn new(
        campaign: &'a Campaign,
        shard: Option<Shard>,
        observer: Observer<'_>,
    ) -> Result<Self, Error> {
        Ok(Self {
            campaign,
            cells: grid::cells(campaign, shard, observer)?,
        })
    }

    /// The trials, in running order.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// Sets the grid against the records so far.
    pub fn tally(&self, records: &[Record]) -> Vec<Tally> {
        let records: BTreeMap<&Cell, &Record> = records.iter().map(|r| (&r.cell, r)).collect();
        let mut cells: Vec<&Cell> = self.cells.iter().collect();
        cells.sort_unstable();
        let together = |a: &&Cell, b: &&Cell| {
            (&a.subject, &a.condition, a.limit) == (&b.subject, &b.condition, b.limit)
        };
        let tally = |cells: &[&Cell]| {
            let finished: Vec<&Record> = cells
                .iter()
                .filter_map(|c| records.get(c).copied())
                .collect();
            let measured: Vec<&Measurement> =
                finished.iter().filter_map(|r| r.measurement()).collect();
            let mean_of = |count: fn(&Measurement) -> Count| {
                mean(
                    &measured
                        .iter()
                        .filter_map(|m| count(m).percent())
                        .collect::<Vec<_>>(),
                )
            };
            Tally {
                subject: cells[0].subject.clone(),
                condition: cells[0].condition.clone(),
                limit: cells[0].limit,
                budget: cells[0].budget,
                measured: measured.len(),
                failed: finished.len() - measured.len(),
                pending: cells.len() - finished.len(),
                lines: mean_of(|measurement| measurement.lines),
                branches: mean_of(|measurement| measurement.branches),
            }
        };
        cells.chunk_by(together).map(tally).collect()
    }

    /// Runs each trial that has no record yet, and stores it as it finishes.
    ///
    /// Several processes may run one campaign at once: each leaves alone the trials that another
    /// is running. Afterwards, [`Store::export`](crate::Store::export) writes the data files.
    pub fn run(&self, options: &RunOptions, observer: Observer<'_>) -> Result<(), Error> {
        let store = self.campaign.store();
        let series = one_per_series(&self.cells);
        if options.overwrite {
            let busy = || Error::Busy(store.folder().to_owned());
            let _alone = store.lock("run", Lock::try_exclusive)?.ok_or_else(busy)?;
            self.campaign.forget_builds()?;
            // Nothing is removed for a run that cannot start.
            Bench::prepare(self.campaign, &series, observer)?;
            series
                .iter()
                .try_for_each(|cell| store.clear_series(cell))?;
        }
        let _running = store.lock("run", Lock::shared)?;
        series
            .iter()
            .try_for_each(|cell| self.campaign.claim(cell))?;
        store.save_order(&self.campaign.order)?;
        if options.retry_failed {
            self.cells
                .par_iter()
                .try_for_each(|cell| store.reopen_if_failed(cell))?;
        }
        let pending: Vec<&Cell> = self
            .cells
            .par_iter()
            .filter(|cell| !store.is_finished(cell))
            .collect();
        if pending.is_empty() {
            return Ok(());
        }
        let bench = Bench::prepare(
            self.campaign,
            &one_per_series(pending.iter().copied()),
            observer,
        )?;
        options
            .executor
            .run(&bench, &self.cells, pending, options.jobs, observer)
    }
}
