//! How libraries report progress without knowing of terminals.

/// Hears how far a long job has come. Any thread may call it.
pub trait Progress: Sync {
    /// A stage such as "Running tests" begins, with `total` steps if that is known.
    fn begin(&self, _stage: &str, _total: Option<u64>) {}

    /// The current stage has made `steps` more steps.
    fn advance(&self, _steps: u64) {}

    /// A test has just failed.
    fn failed(&self, _test: &str) {}

    /// A test has been running for unusually long.
    fn slow(&self, _test: &str, _so_far: std::time::Duration) {}
}

/// Ignores all progress.
#[derive(Clone, Copy, Debug, Default)]
pub struct Silent;

impl Progress for Silent {}
