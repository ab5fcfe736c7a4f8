//! The result: all that any output shows.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::Serialize;
use testsift_core::{Place, Provenance, Ties};
use testsift_experiment::Verdict;
use testsift_localize::Level;
use testsift_localize::sift::{Certainty, Reason};

use super::evaluation::Evaluation;
use super::excerpts::Excerpt;
use super::listing::Listing;
use crate::affected::Affected;
use crate::warning::Warning;

/// What fails, and what is most likely to blame. Secrets are masked in it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Findings {
    /// Whether there is a ranking, or why not.
    pub conclusion: Conclusion,
    /// Whether the tests were stopped before their end.
    pub is_partial: bool,
    /// The name of the method.
    pub method: &'static str,
    /// What is ranked.
    pub level: Level,
    /// Which rank tied entries get, if the options said.
    pub ties: Option<Ties>,
    /// The number of tests, whatever their outcome.
    pub tests: usize,
    /// How many of them pass.
    pub passing: usize,
    /// How many of them have run, if only the affected ones were to.
    pub affected: Option<Affected>,
    /// The number of measured lines, or other elements.
    pub elements: usize,
    /// The tests that fail.
    pub failures: Vec<Failure>,
    /// What experiments and reruns have shown, the most useful first.
    pub verdicts: Vec<Verdict>,
    /// How many runs the experiments took.
    pub experiments: usize,
    /// The failures by likely cause, under the methods that tell causes apart.
    pub causes: Vec<Cause>,
    /// How far the first suspect can be trusted, under `sift` and unless experiments put it there.
    pub confidence: Option<Confidence>,
    /// The top of the ranking, with its source, for people.
    pub blocks: Vec<Block>,
    /// The same lines by function, in the source around them.
    pub excerpts: Vec<Excerpt>,
    /// A line for a POSIX shell in the current folder, which reruns the failing tests with the
    /// project's own runner. Saved coverage has none.
    pub rerun: Option<String>,
    /// The ranking, best first, for programs.
    pub ranking: Vec<Entry>,
    /// How soon the ranking reaches the known faults, if any were given.
    pub evaluation: Option<Evaluation>,
    /// For the neural network: its cost after each number of updates.
    pub costs: Vec<(u32, f64)>,
    /// Every line and every source, if the options asked for them.
    pub listing: Option<Listing>,
    /// Where the paths start.
    pub folders: Folders,
    /// The coverage that was read, unless the tests were run.
    pub coverage: Option<PathBuf>,
    /// What the user should know.
    pub warnings: Vec<Warning>,
}

impl Findings {
    /// The warnings that every output shows.
    pub fn caveats(&self) -> impl Iterator<Item = &Warning> {
        self.warnings.iter().filter(|it| it.bears_on_result())
    }
}

/// Whether there is a ranking, or why not. It displays as a sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Conclusion {
    /// Tests fail, and something speaks against at least one line.
    Ranked,
    /// The tests ran to their end, and none fails.
    NothingFails,
    /// Each test that failed passed in a rerun.
    OnlyFlaky,
    /// Each test that failed passes unless it is measured.
    OnlyWhenMeasured,
    /// The test report has failures, and the coverage has none of them.
    FailuresNotCovered,
    /// The tests were stopped before any had failed.
    StoppedEarly,
    /// Tests fail, and neither they nor the others ran a measured line.
    NothingMeasured,
    /// The tests that fail ran no measured line, though others did.
    FailuresRanNoLine,
}

impl Conclusion {
    /// That of a run in which no test counts as failed.
    pub(super) fn without_failures(run: &Provenance, warnings: &[Warning]) -> Self {
        use testsift_coverage::Warning::{PartsBroken, TestsWithoutCoverage};

        let is_failure = |warning: &Warning| {
            matches!(
                warning,
                Warning::Coverage(PartsBroken(_) | TestsWithoutCoverage { failing: 1.., .. })
            )
        };
        let has = |kind: &str| run.caveats.iter().any(|caveat| caveat.kind == kind);
        if run.is_partial {
            Self::StoppedEarly
        } else if warnings.iter().any(is_failure) {
            Self::FailuresNotCovered
        } else if has("flaky") {
            Self::OnlyFlaky
        } else if has("fails_only_measured") {
            Self::OnlyWhenMeasured
        } else {
            Self::NothingFails
        }
    }
}

impl fmt::Display for Conclusion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Ranked => "the lines are ranked",
            Self::NothingFails => "no test fails",
            Self::OnlyFlaky => "there is nothing to rank: each test that failed also passes on the same code",
            Self::OnlyWhenMeasured => "there is nothing to rank: the tests that failed do so only when they are measured",
            Self::FailuresNotCovered => "there is nothing to rank: the test report has failures, but the coverage has none of them",
            Self::StoppedEarly => "the run was stopped before any test had failed, so it is not known whether all pass",
            Self::NothingMeasured => "there is nothing to rank: no test ran a measured line, so the tests failed before they reached the project's code, or that code is not measured",
            Self::FailuresRanNoLine => "there is nothing to rank: the failing tests ran no measured line, so the fault is in the tests, in their set-up, or in code that is not measured",
        })
    }
}

/// A test that fails.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Failure {
    /// Its name.
    pub test: String,
    /// What the runner said. Empty if the coverage does not have it.
    pub message: String,
    /// The file that defines it.
    pub file: Option<String>,
    /// The line on which it starts or, if the runner does not say, on which it fails.
    pub line: Option<u32>,
}

/// Failures that one fault may explain.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Cause {
    /// Indices into [`Findings::failures`].
    pub failures: Vec<usize>,
    /// The names of the lines that they share.
    pub elements: Vec<String>,
    /// The most suspicious of those.
    pub through: Option<Line>,
}

/// How far the first suspect can be trusted.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Confidence {
    /// In a word.
    pub certainty: Certainty,
    /// The chance, from 0 to 1, that the fault is in the first suspect's function.
    pub chance: f64,
    /// The likeliest few functions, each as its best line and its chance.
    pub functions: Vec<(Line, f64)>,
}

/// Lines that nothing tells apart, or one function or file.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Block {
    /// Its first lines, and at least one.
    pub lines: Vec<Line>,
    /// How many it has in all.
    pub size: usize,
    /// The first ten failures that ran it, as indices into [`Findings::failures`].
    pub failures: Vec<usize>,
}

/// An entry, with its place in today's sources.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Line {
    /// Its rank and its evidence.
    pub entry: Entry,
    /// Its file from the project's folder, if that was found.
    pub path: Option<String>,
    /// Its source, unless git ignores the file.
    pub text: Option<String>,
}

/// A line, or a function or a file as its best line.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Entry {
    /// Such as `src/month.rs:4`.
    pub name: String,
    /// The file, as the coverage spells it.
    pub file: Option<String>,
    /// The line in today's text. One that has changed since the tests ran has none.
    pub line: Option<u32>,
    /// The function around it.
    pub function: Option<String>,
    /// How many entries are above it, and how many tie with it.
    pub place: Place,
    /// The higher, the more suspicious. Never infinite, as JSON could not hold that.
    pub score: f64,
    /// How many failing tests ran it.
    pub failing: u32,
    /// How many passing tests ran it.
    pub passing: u32,
    /// What else speaks against it.
    pub reasons: Vec<Reason>,
}

/// The project's folder, and the ways to it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Folders {
    /// The project, as an absolute path.
    pub project: PathBuf,
    /// The root of the git checkout around it or, outside one, the project.
    pub checkout: PathBuf,
    /// What leads from the current folder to the project: empty, or ending in a slash.
    pub from_here: String,
    /// The same from the checkout.
    pub from_checkout: String,
}

impl Folders {
    /// A line for a shell in the project, as one for the current folder, which it does not leave.
    pub(super) fn command_from_here(&self, line: &str) -> String {
        let folder = match self.from_here.trim_end_matches('/') {
            "" | "." => return line.to_owned(),
            folder if folder.starts_with(['-', '+']) => format!("./{folder}"),
            folder => folder.to_owned(),
        };
        let folder = testsift_collect::quote(&folder);
        match line.contains("; ") {
            true => format!("(cd {folder} && {{ {line}; }})"),
            false => format!("(cd {folder} && {line})"),
        }
    }

    pub(super) fn of(root: &Path) -> Self {
        let absolute = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let project = absolute(root);
        let checkout = project.ancestors().find(|up| up.join(".git").exists());
        let checkout = checkout.unwrap_or(&project).to_owned();
        let way_from = |start: &Path| {
            let way = project.strip_prefix(start).unwrap_or(root);
            match way
                .to_string_lossy()
                .replace('\\', "/")
                .trim_end_matches('/')
            {
                "" => String::new(),
                way => format!("{way}/"),
            }
        };
        Self {
            from_here: way_from(&absolute(".".as_ref())),
            from_checkout: way_from(&checkout),
            checkout,
            project,
        }
    }
}
