//! A parallel test may wait for another, and then never ends when it is run without it.

use std::sync::Mutex;
use std::time::Duration;

use rustc_hash::{FxHashMap, FxHashSet};

use super::batch::Batch;
use super::log::Log;
use super::packages::Package;
use crate::threads::lock;
use crate::turns::Turns;

/// A parallel test that takes so many times as long as before, and this much more, may be waiting.
const SLACK: u32 = 3;
const PATIENCE: Duration = Duration::from_secs(5);

/// What the runs so far have shown.
#[derive(Default)]
pub(super) struct Company {
    durations: Mutex<FxHashMap<String, Duration>>,
    /// The packages whose tests are only run all together.
    inseparable: Mutex<FxHashSet<String>>,
}

impl Company {
    pub(super) fn remember(&self, package: &Package, log: &Log) {
        let timed = log.tests.iter();
        let timed = timed.filter_map(|test| Some((package.prefix() + &test.name, test.duration?)));
        lock(&self.durations).extend(timed);
    }

    /// The batch to start with, for the tests of this one.
    pub(super) fn around<'a>(&self, batch: &Batch<'a>) -> Batch<'a> {
        match lock(&self.inseparable).contains(&batch.package.import_path) {
            true => Batch::whole(batch.package),
            false => batch.clone(),
        }
    }

    /// How long a test of the batch may run before the others are brought in, if it may need them.
    pub(super) fn patience(
        &self,
        batch: &Batch<'_>,
        turns: &Turns,
        test: &str,
    ) -> Option<Duration> {
        let usual = || {
            lock(&self.durations)
                .get(&(batch.package.prefix() + test))
                .copied()
        };
        (batch.is_part() && turns.is_parallel(test))
            .then(|| usual().unwrap_or_default() * SLACK + PATIENCE)
    }

    /// The batch to run instead, if `stalled` may have been waiting for a test that was left out.
    pub(super) fn bring_in<'a>(
        &self,
        batch: &Batch<'a>,
        turns: &Turns,
        stalled: Option<&str>,
    ) -> Option<Batch<'a>> {
        self.patience(batch, turns, stalled?)?;
        lock(&self.inseparable).insert(batch.package.import_path.clone());
        Some(Batch::whole(batch.package))
    }
}
