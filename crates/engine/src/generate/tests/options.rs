use std::num::NonZeroUsize;
use std::path::PathBuf;

/// What [`run`](super::run()) generates. Start from [`Options::new`], then set fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The project, and how to run its own tests: a Maven project, a Defects4J checkout or a pytest
    /// project, with a failing test.
    pub collect: testsift_collect::Options,
    /// How many seconds to search, shared among the targets.
    pub budget: u64,
    /// The generator's seed.
    pub seed: u64,
    /// The suite's name. An earlier suite of that name is replaced.
    pub id: String,
    /// The project with its fault fixed: a test that fails there has recorded wrong behaviour.
    pub fixed: Option<PathBuf>,
    /// Aims only at this many of the most suspicious files.
    pub top: Option<NonZeroUsize>,
    /// How many more times to run the new tests, to find the flaky ones.
    pub repeats: u32,
    /// Leaves the project's passing tests out of the suite's coverage.
    pub failing_only: bool,
    /// More options for EvoSuite or Pynguin.
    pub generator_arguments: Vec<String>,
    /// The JDK for EvoSuite and its tests.
    pub java_home: Option<PathBuf>,
    /// EvoSuite's jar. By default Maven fetches 1.0.6, which needs Java 8.
    pub evosuite: Option<PathBuf>,
    /// The interpreter that has Pynguin, pytest and the project's dependencies. By default, the
    /// project's.
    pub python: Option<PathBuf>,
    /// Consents to Pynguin's running the code with random inputs, as `PYNGUIN_DANGER_AWARE` does.
    pub danger_aware: bool,
}

impl Options {
    /// Searches for a minute, for the suite `1` of the project in `root`.
    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self {
            collect: testsift_collect::Options::new(root),
            budget: 60,
            seed: 0,
            id: "1".to_owned(),
            fixed: None,
            top: None,
            repeats: 2,
            failing_only: false,
            generator_arguments: Vec::new(),
            java_home: None,
            evosuite: None,
            python: None,
            danger_aware: false,
        }
    }
}
