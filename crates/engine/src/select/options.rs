//! What asking and simulating both start from.

use std::path::PathBuf;

use testsift_localize::{Formula, Level};

use crate::input::Input;

/// The coverage, the tests whose verdicts are known, and the way to rank.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SubjectOptions {
    /// Coverage, a generated suite's folder, or the project that it was generated for.
    pub input: Input,
    /// Which of a project's generated suites.
    pub suite: String,
    /// The names, or their ends, of the tests to start from. By default those are the failing
    /// tests and, beside generated ones, the passing tests too.
    pub initial: Vec<String>,
    /// What ranks.
    pub scoring: Scoring,
    /// The share of each test judged as wrong that counts as passing.
    pub doubt: f64,
    /// The formula by which the metrics weigh lines.
    pub weight: Formula,
    /// What to rank. By default a person gets lines, and a simulation functions.
    pub level: Option<Level>,
}

/// What ranks the lines.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Scoring {
    /// Ochiai, times what `sift` holds against each line.
    Sift,
    /// One formula.
    Formula(Formula),
}

impl SubjectOptions {
    /// Ranks what is at `path` by Ochiai.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self {
            input: Input::new(path),
            suite: "1".into(),
            initial: Vec::new(),
            scoring: Scoring::Formula(Formula::OCHIAI),
            doubt: 0.0,
            weight: Formula::OCHIAI,
            level: None,
        }
    }

    /// What the priors multiply.
    pub(super) fn formula(&self) -> Formula {
        match self.scoring {
            Scoring::Sift => Formula::OCHIAI,
            Scoring::Formula(formula) => formula,
        }
    }

    /// How the way of ranking differs from the usual one: empty for plain Ochiai.
    pub(super) fn label(&self) -> String {
        let usual = Formula::OCHIAI.name();
        let mut label = match self.scoring {
            Scoring::Sift => "sift".to_owned(),
            Scoring::Formula(formula) => formula.name().to_owned(),
        };
        if self.weight.name() != usual {
            label += &format!(" weight {}", self.weight.name());
        }
        if self.doubt > 0.0 {
            label += &format!(" doubt {}", self.doubt);
        }
        if label == usual { String::new() } else { label }
    }
}
