//! Trials on this machine's threads.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use testsift_process::{Cancel, defer_interrupts};

use crate::cell::Cell;
use crate::error::Error;
use crate::tracker::Tracker;
use crate::trial::Bench;

/// After an error no trial starts, but those that run are finished and stored.
pub(super) fn run(
    bench: &Bench<'_>,
    cells: &[&Cell],
    jobs: usize,
    tracker: &Tracker<'_>,
) -> Result<(), Error> {
    let _guard = defer_interrupts();
    let (next, first_error) = (AtomicUsize::new(0), OnceLock::new());
    let work = || {
        while first_error.get().is_none()
            && let Some(cell) = cells.get(next.fetch_add(1, Ordering::Relaxed))
        {
            match bench.run(cell) {
                Ok(Some(record)) => tracker.finished(&record),
                Ok(None) => {}
                Err(error) => drop(first_error.set(error)),
            }
        }
    };
    let cancel = Cancel::current();
    thread::scope(|scope| {
        for _ in 0..jobs.min(cells.len()) {
            scope.spawn(|| cancel.scope(work));
        }
    });
    first_error.into_inner().map_or(Ok(()), Err)
}
