//! The result of simulating.

use std::ops::Range;

use serde::Serialize;
use testsift_core::Outcome;
use testsift_select::study;

use crate::warning::Warning;

/// Simulated runs on one subject. Ranks are in the order of `faults`, and absent for a fault that
/// the coverage lacks.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Simulation {
    /// The subject's name.
    pub subject: String,
    /// Its size, by the names of the FDG artifact.
    pub summary: Vec<(&'static str, usize)>,
    /// The names of the known faults.
    pub faults: Vec<String>,
    /// Their ranks with every test judged.
    pub full_ranks: Vec<Option<usize>>,
    /// The runs.
    pub runs: Vec<Run>,
    /// From [`Detail::Entries`](super::Detail): the initial tests, and then the candidates.
    pub tests: Vec<JudgedTest>,
    /// From `Detail::Entries`: the name of each entry, and whether it holds a fault.
    pub entries: Vec<(String, bool)>,
    /// From `Detail::Coverage`: the name of each line.
    pub lines: Vec<String>,
    /// What the user should know.
    pub warnings: Vec<Warning>,
}

/// One metric at one noise, from one start.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Run {
    /// All that sets it apart from other runs on the subject, such as `FDG:0.5_noise_0.3`.
    pub setting: String,
    /// Its seed.
    pub seed: u64,
    /// The tests that it started from.
    pub initial: Vec<String>,
    /// The start, and then each question.
    pub iterations: Vec<Iteration>,
    /// What a summary of many runs needs, with the metric and the noise.
    pub record: study::Run,
}

/// The start of a run, or one question.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Iteration {
    /// The test that was picked or, at the start, the first that fails.
    pub test: String,
    /// What the metric gave it.
    pub fitness: Option<f64>,
    /// Its true verdict.
    pub oracle: Option<Verdict>,
    /// The verdict that was given.
    pub response: Option<Verdict>,
    /// The ranks of the faults afterwards.
    pub ranks: Vec<Option<usize>>,
    /// From `Detail::Entries`: the rank and the score of each entry afterwards.
    pub standings: Vec<(usize, f64)>,
}

/// A test that takes part.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct JudgedTest {
    /// `initial_test`, or a candidate's file.
    pub origin: String,
    /// Its name.
    pub name: String,
    /// Its true verdict.
    pub verdict: Verdict,
    /// From `Detail::Coverage`: what it covers of [`Simulation::lines`].
    pub covered: Vec<Range<usize>>,
}

/// What an oracle says of a test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// The behaviour is right.
    Pass,
    /// It is wrong.
    Fail,
    /// The test is broken.
    Unknown,
}

impl From<Outcome> for Verdict {
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Passed => Self::Pass,
            Outcome::Failed => Self::Fail,
            _ => Self::Unknown,
        }
    }
}
