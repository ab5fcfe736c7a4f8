//! How long a test may take, judged by its earlier runs.

use std::fs;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use testsift_core::Test;
use testsift_files::write_disposable;

const SLACK: u32 = 10;
const SHORTEST_LIMIT: Duration = Duration::from_secs(60);
const LIMIT_OF_UNKNOWN: Duration = Duration::from_secs(600);
const SHORTEST_SLOW: Duration = Duration::from_secs(10);

/// The time that each test took when it last passed.
#[derive(Debug, Default)]
pub(crate) struct Timing {
    file: PathBuf,
    given_limit: Option<Duration>,
    /// By the hash of the name, which may hold a secret.
    earlier: FxHashMap<u64, Duration>,
}

impl Timing {
    pub(crate) fn read(folder: &Path, given_limit: Option<Duration>) -> Self {
        let file = folder.join("durations.json");
        let stored = fs::read(&file).unwrap_or_default();
        Self {
            earlier: serde_json::from_slice(&stored).unwrap_or_default(),
            given_limit,
            file,
        }
    }

    pub(crate) fn limit(&self, test: &str) -> Duration {
        (self.given_limit)
            .or_else(|| self.earlier.get(&key(test)).map(limit_after))
            .unwrap_or(LIMIT_OF_UNKNOWN)
    }

    /// A limit that is enough for any test.
    pub(crate) fn longest_limit(&self) -> Duration {
        let limits = self.earlier.values().map(limit_after);
        (self.given_limit).unwrap_or_else(|| limits.fold(LIMIT_OF_UNKNOWN, Duration::max))
    }

    /// Loading and setting up may take long, however quick the tests are meant to be.
    pub(crate) fn setup_limit(&self) -> Duration {
        self.longest_limit().max(SHORTEST_LIMIT)
    }

    /// From when on a test looks as if it hangs.
    pub(crate) fn slow_after(&self, test: &str) -> Duration {
        let usual = self.earlier.get(&key(test)).copied().unwrap_or_default();
        usual.saturating_mul(2).max(SHORTEST_SLOW)
    }

    /// Keeps the durations for later runs, but not those of the tests that were `stopped`.
    pub(crate) fn store(&self, tests: &[Test], stopped: &FxHashSet<String>) {
        let mut durations = self.earlier.clone();
        // A test may have grown rather than hung, so the next run gives it the generous limit.
        for test in stopped {
            durations.remove(&key(test));
        }
        for test in tests.iter().filter(|test| !stopped.contains(&test.name)) {
            // A test that fails early says nothing of how long it takes to pass.
            if let Some(took) = test.duration.filter(|_| test.passed()) {
                durations.insert(key(&test.name), took);
            }
        }
        // Without them, the next run only has more generous limits.
        if let Ok(json) = serde_json::to_vec(&durations) {
            let _ = write_disposable(&self.file, &json);
        }
    }
}

fn limit_after(took: &Duration) -> Duration {
    took.saturating_mul(SLACK).max(SHORTEST_LIMIT)
}

fn key(test: &str) -> u64 {
    FxBuildHasher.hash_one(test)
}

#[cfg(test)]
mod tests {
    use testsift_core::Outcome;

    use super::*;

    #[test]
    fn a_healthy_slow_test_has_time_on_its_first_run_and_on_later_ones() {
        let (folder, seconds) = (tempfile::tempdir().unwrap(), Duration::from_secs);
        let first = Timing::read(folder.path(), None);
        assert_eq!(first.limit("slow"), seconds(600));
        let tests = [("slow", 330), ("quick", 1), ("hung", 600)].map(|(name, took)| {
            let mut test = Test::new(name, Outcome::Passed);
            test.duration = Some(seconds(took));
            test
        });
        first.store(&tests, &FxHashSet::from_iter(["hung".to_owned()]));
        let later = Timing::read(folder.path(), None);
        let limits = ["slow", "quick", "hung"].map(|test| later.limit(test));
        assert_eq!(limits, [3300, 60, 600].map(seconds));
    }
}
