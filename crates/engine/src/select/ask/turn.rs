//! What a judge is shown, and what it can say.

use std::io;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use testsift_core::Outcome;

use crate::warning::Warning;

/// Whoever says whether the behaviour that a test records is right.
pub trait Judge {
    /// The sitting begins, with so many answers from earlier ones.
    fn begin(&mut self, _answered: usize, _warnings: &[Warning]) {}

    /// Replies to a question, given the suspects so far.
    fn reply(&mut self, question: &Question, suspects: &[Suspect]) -> io::Result<Reply>;
}

/// A test to judge.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Question {
    /// From 1, over all sittings. There is an answer to undo from 2.
    pub number: usize,
    /// The test's name.
    pub test: String,
    /// The file that defines it.
    pub file: Option<String>,
    /// What the metric gave it.
    pub fitness: f64,
    /// Its source, if that was found and may be shown.
    pub source: Option<String>,
}

/// A line, a function or a file near the top of the ranking.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Suspect {
    /// The last position of its tie.
    pub rank: usize,
    /// The size of its tie.
    pub tied: usize,
    /// Its rank before the latest reply.
    pub previous_rank: Option<usize>,
    /// The higher, the more suspicious.
    pub score: f64,
    /// Such as `src/month.rs:4`.
    pub name: String,
    /// Its file.
    pub file: Option<String>,
    /// Its first line.
    pub line: Option<u32>,
    /// The source of a line, if that was found and may be shown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
}

/// What a judge can say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reply {
    /// A verdict on the test.
    Answer(Answer),
    /// Takes back the latest answer, if there is one.
    Undo,
    /// Ends the sitting.
    Quit,
}

/// What can be said of the behaviour that a test records.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Answer {
    /// It is as it should be.
    Right,
    /// It is not.
    Wrong,
    /// The judge cannot say.
    Skip,
}

impl Answer {
    pub(super) fn outcome(self) -> Outcome {
        match self {
            Self::Right => Outcome::Passed,
            Self::Wrong => Outcome::Failed,
            Self::Skip => Outcome::Skipped,
        }
    }

    pub(super) fn of(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Passed => Self::Right,
            Outcome::Failed => Self::Wrong,
            _ => Self::Skip,
        }
    }
}

/// How a sitting has left things.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Sitting {
    /// Why it ended.
    pub ending: Ending,
    /// The top of the ranking.
    pub suspects: Vec<Suspect>,
    /// How many answers there are, over all sittings.
    pub answers: usize,
    /// Where they are kept.
    pub file: PathBuf,
    /// What the user should know.
    pub warnings: Vec<Warning>,
}

/// Why a sitting ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Ending {
    /// The judge quit, or the sitting was cancelled.
    Quit,
    /// As many tests are judged as the options allow.
    BudgetSpent,
    /// Every candidate has an answer.
    NoCandidateLeft,
}
