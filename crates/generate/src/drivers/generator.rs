//! What every test generator is asked, and what it answers.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use testsift_project::Secrets;

use crate::error::GeneratorError;

/// A tool that writes tests for a subject that it has been aimed at.
pub trait Generator: Send + Sync {
    /// Runs the tool. It is an error if no test file comes of it.
    fn generate(&self, request: &Request) -> Result<Suite, GeneratorError>;
}

/// One run of a generator.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Request {
    /// How long to search, over all targets. Each target gets whole seconds, and at least one.
    pub budget: Duration,
    /// The seed of the tool's random choices.
    pub seed: u64,
    /// Where the tests go. It is created if missing, and must not hold tests yet.
    pub output: PathBuf,
    /// A file to which the output of each command is appended.
    pub log: Option<PathBuf>,
    /// What is kept out of the log.
    pub secrets: Arc<Secrets>,
    /// How long a command may run past its budget before it is stopped. A budget covers only the
    /// search, not start-up or minimising, so the default is the budget again plus five minutes.
    pub overtime: Option<Duration>,
}

impl Request {
    /// A request with no log and the default overtime.
    pub fn new(budget: Duration, seed: u64, output: impl Into<PathBuf>) -> Self {
        Self {
            budget,
            seed,
            output: output.into(),
            log: None,
            secrets: Arc::new(Secrets::of_environment()),
            overtime: None,
        }
    }
}

/// The tests that a generator wrote, and how to repeat the run.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Suite {
    /// The `.java` and `.py` files, support files included, as sorted absolute paths.
    pub files: Vec<PathBuf>,
    /// The commands that ran, quoted for a POSIX shell: one per class or module, or one in all.
    pub commands: Vec<String>,
    /// The tool's name and version, such as `EvoSuite 1.0.6`, if it tells.
    pub version: Option<String>,
    /// A message for each target that gave no tests, although others did.
    pub failures: Vec<String>,
}
