//! What is known about one test, apart from its coverage.

use std::time::Duration;

/// How a test ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Outcome {
    /// It passed.
    Passed,
    /// It failed, raised an error, crashed or ran out of time.
    Failed,
    /// It says nothing about the code: skipped, expected to fail, or set aside as flaky.
    Skipped,
    /// The input has its coverage but no verdict.
    Unknown,
}

/// One entry of a failure's stack trace.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Frame {
    /// The source file, spelled like the files of the spectrum's elements.
    pub file: String,
    /// The line, from 1.
    pub line: u32,
}

impl Frame {
    /// A frame at `file:line`.
    pub fn new(file: impl Into<String>, line: u32) -> Self {
        Self {
            file: file.into(),
            line,
        }
    }
}

/// A test and its result.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Test {
    /// The name, as its framework spells it.
    pub name: String,
    /// How it ended.
    pub outcome: Outcome,
    /// How long it ran.
    pub duration: Option<Duration>,
    /// The source file that defines it.
    pub file: Option<String>,
    /// The line of `file` on which it starts.
    pub line: Option<u32>,
    /// What the runner printed about its failure: the message, and a stack trace if there is one.
    pub failure: Option<String>,
    /// Where it failed, innermost frame first. If empty, rankers look for frames in `failure`.
    pub frames: Vec<Frame>,
}

impl Test {
    /// A test of which only the name and the outcome are known.
    pub fn new(name: impl Into<String>, outcome: Outcome) -> Self {
        Self {
            name: name.into(),
            outcome,
            duration: None,
            file: None,
            line: None,
            failure: None,
            frames: Vec::new(),
        }
    }

    /// Whether the outcome is [`Outcome::Failed`].
    pub fn failed(&self) -> bool {
        self.outcome == Outcome::Failed
    }

    /// Whether the outcome is [`Outcome::Passed`].
    pub fn passed(&self) -> bool {
        self.outcome == Outcome::Passed
    }
}
