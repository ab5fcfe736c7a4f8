//! Tells an observer how a run is going, and how long it has left.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use crate::cell::Cell;
use crate::record::Record;

/// Hears of a run's [`Event`]s, from any thread.
pub type Observer<'a> = &'a (dyn Fn(Event<'_>) + Sync);

/// Something that happened in a run.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A step before the trials begins, such as `Compiling Time`.
    Preparing(&'a str),
    /// The trials begin.
    #[non_exhaustive]
    Started {
        /// How many are to run.
        pending: usize,
        /// The sum of their budgets, divided by the number that run at once.
        time_left: Duration,
    },
    /// A trial has been stored.
    #[non_exhaustive]
    Finished {
        /// Its record.
        record: &'a Record,
        /// How many trials are still to run.
        pending: usize,
        /// Their budgets, at the pace so far.
        time_left: Duration,
    },
    /// What Slurm was asked or found to be doing, as a sentence.
    Slurm(&'a str),
}

pub(crate) struct Tracker<'a> {
    pub(crate) observer: Observer<'a>,
    started: Instant,
    budget: f64,
    /// The number and the budget of the trials still to run.
    left: Mutex<(usize, f64)>,
}

impl<'a> Tracker<'a> {
    pub(crate) fn start(pending: &[&Cell], at_once: usize, observer: Observer<'a>) -> Self {
        let budget: f64 = pending.iter().map(|cell| cell.budget as f64).sum();
        let time_left = seconds(budget / at_once.min(pending.len()).max(1) as f64);
        observer(Event::Started {
            pending: pending.len(),
            time_left,
        });
        Self {
            observer,
            started: Instant::now(),
            budget,
            left: Mutex::new((pending.len(), budget)),
        }
    }

    pub(crate) fn finished(&self, record: &Record) {
        let mut left = self.left.lock().unwrap_or_else(PoisonError::into_inner);
        *left = (
            left.0.saturating_sub(1),
            (left.1 - record.cell.budget as f64).max(0.0),
        );
        let pace = self.started.elapsed().as_secs_f64() / (self.budget - left.1);
        (self.observer)(Event::Finished {
            record,
            pending: left.0,
            time_left: seconds(left.1 * pace),
        });
    }
}

fn seconds(seconds: f64) -> Duration {
    Duration::from_secs(seconds.round() as u64)
}
