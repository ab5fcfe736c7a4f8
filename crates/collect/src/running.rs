//! The tests that are under way, so that a slow one can be shown.

use std::sync::Mutex;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use rustc_hash::{FxHashMap, FxHashSet};
use testsift_core::Progress;

use crate::threads::lock;

const LOOK_EVERY: Duration = Duration::from_millis(250);

#[derive(Default)]
pub(crate) struct Running {
    /// When each began, and after how long it is slow.
    tests: Mutex<FxHashMap<String, (Instant, Duration)>>,
    slow: Mutex<FxHashSet<String>>,
}

impl Running {
    pub(crate) fn begin(&self, test: &str, slow_after: Duration) {
        lock(&self.tests).insert(test.to_owned(), (Instant::now(), slow_after));
    }

    pub(crate) fn end(&self, test: &str) {
        lock(&self.tests).remove(test);
    }

    pub(crate) fn was_slow(&self, test: &str) -> bool {
        lock(&self.slow).contains(test)
    }

    /// Tells `progress` once of each test that gets slow during `run`.
    pub(crate) fn watch<T>(&self, progress: &dyn Progress, run: impl FnOnce() -> T) -> T {
        thread::scope(|scope| {
            let (_until_return, returned) = mpsc::channel::<()>();
            scope.spawn(move || {
                while returned.recv_timeout(LOOK_EVERY) == Err(RecvTimeoutError::Timeout) {
                    for (test, (began, slow_after)) in lock(&self.tests).iter() {
                        if began.elapsed() > *slow_after && lock(&self.slow).insert(test.clone()) {
                            progress.slow(test, *slow_after);
                        }
                    }
                }
            });
            run()
        })
    }
}
