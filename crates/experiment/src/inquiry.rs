//! What is known before the experiments.

use std::collections::BTreeMap;

use testsift_project::Repository;

use crate::suspicion::Suspicion;

/// The old code that today's is compared with.
#[derive(Clone, Debug)]
pub struct Baseline {
    pub(crate) repository: Repository,
    pub(crate) head: String,
    pub(crate) base: String,
}

impl Baseline {
    /// The change is what differs from the commit with the hash `base`, an ancestor of `HEAD` or
    /// that itself. `None` before the first commit.
    pub fn new(repository: Repository, base: String) -> Option<Self> {
        Some(Self {
            head: repository.head()?,
            repository,
            base,
        })
    }

    /// The hash of the commit that today's code is compared with.
    pub fn base(&self) -> &str {
        &self.base
    }
}

/// What is known after the first run of the tests.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Inquiry {
    /// The failing tests, the most telling first.
    pub failing: Vec<String>,
    /// All tests, in the order in which they ran.
    pub suite: Vec<String>,
    /// The failing tests that have been seen to pass alone.
    pub pass_alone: Vec<String>,
    /// The ranking.
    pub suspicion: Suspicion,
    /// For each failing test that has lines, the file of the most suspicious one.
    pub main_files: BTreeMap<String, String>,
    /// Without one, only chance and other tests are looked into.
    pub baseline: Option<Baseline>,
    /// Whether to try edits that nobody wrote, on a failure that no change explains.
    pub probes: bool,
}

impl Inquiry {
    /// An inquiry into the `failing` tests of a `suite`.
    pub fn new(failing: Vec<String>, suite: Vec<String>) -> Self {
        Self {
            failing,
            suite,
            pass_alone: Vec::new(),
            suspicion: Suspicion::default(),
            main_files: BTreeMap::new(),
            baseline: None,
            probes: false,
        }
    }
}
