//! What is kept of a trial.

use serde::{Deserialize, Serialize};

use crate::cell::Cell;

/// A finished trial, with every attempt at it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Record {
    /// Its place in the grid.
    pub cell: Cell,
    /// Oldest first. All but the last failed.
    pub attempts: Vec<Attempt>,
}

impl Record {
    /// The coverage reached, unless every attempt failed.
    pub fn measurement(&self) -> Option<&Measurement> {
        self.attempts.last()?.outcome.measurement()
    }
}

/// One run of a generator, and of the tests that it wrote.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Attempt {
    /// The generator's seed.
    pub seed: u64,
    /// When it began, in RFC 3339.
    pub started: String,
    /// Its wall time.
    pub seconds: f64,
    /// The commands that generated and ran the tests.
    pub commands: Vec<String>,
    /// The names and versions of the tools.
    pub versions: Vec<String>,
    /// What those commands printed, as a path within the campaign's folder.
    pub log: String,
    /// A message for each class or module that got no tests, although others did.
    pub skipped_targets: Vec<String>,
    /// How it ended.
    pub outcome: Outcome,
}

impl Attempt {
    /// All that comes from the user's commands and their output.
    pub(crate) fn texts_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let failure = match &mut self.outcome {
            Outcome::Measured(_) => None,
            Outcome::Failed(message) | Outcome::TimedOut(message) => Some(message),
        };
        (self.commands.iter_mut().chain(&mut self.skipped_targets)).chain(failure)
    }
}

/// How an attempt ended.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Outcome {
    /// The tests ran, and their coverage is known.
    Measured(Measurement),
    /// There is no coverage to report, for this reason.
    Failed(String),
    /// A step was stopped at its time limit.
    TimedOut(String),
}

impl Outcome {
    /// The coverage reached, if any.
    pub fn measurement(&self) -> Option<&Measurement> {
        match self {
            Self::Measured(measurement) => Some(measurement),
            _ => None,
        }
    }

    /// Why there is no measurement.
    pub fn failure(&self) -> Option<&str> {
        match self {
            Self::Measured(_) => None,
            Self::Failed(message) | Self::TimedOut(message) => Some(message),
        }
    }

    /// `measured`, `failed` or `timed out`.
    pub fn status(&self) -> &'static str {
        match self {
            Self::Measured(_) => "measured",
            Self::Failed(_) => "failed",
            Self::TimedOut(_) => "timed out",
        }
    }
}

/// The coverage of one generated suite.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Measurement {
    /// Lines of the targets.
    pub lines: Count,
    /// Branches of the targets.
    pub branches: Count,
    /// How many tests ran.
    pub tests: usize,
    /// How many of those failed. What they covered counts.
    pub failing: usize,
    /// How many more did not compile.
    pub dropped: usize,
}

/// Lines or branches, covered and in all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Count {
    /// Those that a test reached.
    pub covered: u64,
    /// All of them.
    pub total: u64,
}

impl Count {
    /// From 0 to 100; `None` if there is nothing to cover.
    pub fn percent(self) -> Option<f64> {
        (self.total > 0).then(|| self.covered as f64 * 100.0 / self.total as f64)
    }
}
