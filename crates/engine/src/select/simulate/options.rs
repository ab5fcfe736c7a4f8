//! Which runs to make, and what to keep of them.

use std::path::PathBuf;

use testsift_select::Selection;

use crate::select::options::SubjectOptions;

/// The options of [`run`](super::run). Start from [`Options::new`], then set fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// What to start from.
    pub subject: SubjectOptions,
    /// A list of the known faults.
    pub faults: Option<PathBuf>,
    /// How many tests to ask about: by default 3, or 20 with `each_failing`.
    pub budget: Option<usize>,
    /// What picks the tests. Each gives a run.
    pub selections: Vec<Selection>,
    /// The chances that an answer is wrong. Each gives a run.
    pub noises: Vec<f64>,
    /// The seed of the noise and of [`Selection::Random`].
    pub seed: u64,
    /// Makes runs from each failing test alone.
    pub each_failing: bool,
    /// A test report with the verdicts that the coverage lacks. A generated suite has its own.
    pub oracle: Option<PathBuf>,
    /// Gives no answer on a test that is broken on the fixed version, instead of "fails".
    pub skip_broken: bool,
    /// What to call the subject, instead of a name from its path.
    pub name: Option<String>,
    /// How much the result holds.
    pub detail: Detail,
}

/// How much a [`Simulation`](super::Simulation) holds. Each includes those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Detail {
    /// The questions, and the ranks of the faults.
    #[default]
    Faults,
    /// Every test, and the rank of every entry after each question.
    Entries,
    /// What each test covers.
    Coverage,
}

impl Options {
    /// One run by FDG, with no noise.
    pub fn new(subject: SubjectOptions) -> Self {
        Self {
            subject,
            faults: None,
            budget: None,
            selections: vec![Selection::Fdg(0.5)],
            noises: vec![0.0],
            seed: 0,
            each_failing: false,
            oracle: None,
            skip_broken: false,
            name: None,
            detail: Detail::default(),
        }
    }
}
