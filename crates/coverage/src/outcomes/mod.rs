//! Test reports, which say what passed and what failed but not what it covered.

mod names;

use std::path::Path;
use std::time::Duration;

use testsift_core::{Outcome, Spectrum, Test, TestName};

pub use names::{Matches, pair_names};

use crate::{Error, ErrorKind, Warning, limits};

/// The results of one test run.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct TestReport {
    /// In the report's order. A name may come more than once.
    pub cases: Vec<TestCase>,
    /// Whether only failures are listed, so that a test which is absent has passed.
    pub failures_only: bool,
    /// The packages, files or programs that failed outside any test, as when they do not build or
    /// load. They have no entries.
    pub broken: Vec<String>,
}

/// One entry of a test report.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TestCase {
    /// The class, module or package. May be empty.
    pub class: String,
    /// The test within the class. Empty where a whole class failed.
    pub name: String,
    /// How it ended.
    pub outcome: Outcome,
    /// Whether it passed only when it was run again.
    pub flaky: bool,
    /// How long it took, where the report says.
    pub duration: Option<Duration>,
    /// The message and stack trace of a failure.
    pub failure: Option<String>,
}

/// Reads the words that people and tools use for an outcome, in any letter case.
pub(crate) fn outcome_of(word: &str) -> Option<Outcome> {
    match word.trim().to_ascii_lowercase().as_str() {
        "pass" | "passed" | "passing" | "ok" | "success" => Some(Outcome::Passed),
        "fail" | "failed" | "failing" | "failure" | "error" => Some(Outcome::Failed),
        "skip" | "skipped" | "ignored" | "disabled" | "xfail" | "xpass" => Some(Outcome::Skipped),
        "unknown" => Some(Outcome::Unknown),
        _ => None,
    }
}

/// The word that we write for an outcome.
pub(crate) fn word_for(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Passed => "pass",
        Outcome::Failed => "fail",
        Outcome::Skipped => "skip",
        _ => "unknown",
    }
}

/// Of two outcomes of one test, the one that holds.
pub(crate) fn weightier(one: Outcome, other: Outcome) -> Outcome {
    let by_weight = [Outcome::Failed, Outcome::Passed, Outcome::Skipped];
    by_weight
        .into_iter()
        .find(|outcome| [one, other].contains(outcome))
        .unwrap_or(one)
}

impl TestReport {
    /// The report of these tests' results.
    pub fn of(tests: &[Test]) -> Self {
        let case = |test: &Test| TestCase {
            duration: test.duration,
            ..TestCase::new("", &test.name, test.outcome)
        };
        Self {
            cases: tests.iter().map(case).collect(),
            ..Self::default()
        }
    }

    /// Refuses a report that would pass for that of a good run, as its only failures are
    /// [`broken`](Self::broken) parts. The error names `path`.
    pub fn check_usable(&self, path: &Path) -> Result<(), Error> {
        match self.broken.is_empty() || self.count(Outcome::Failed) > 0 {
            true => Ok(()),
            false => Err(Error::new(
                path,
                ErrorKind::PartsBroken(self.broken.clone()),
            )),
        }
    }

    /// The number of entries with this outcome.
    pub fn count(&self, outcome: Outcome) -> usize {
        self.cases
            .iter()
            .filter(|case| case.outcome == outcome)
            .count()
    }

    /// What the user should be told of the report itself.
    pub fn warning(&self) -> Option<Warning> {
        (!self.broken.is_empty()).then(|| Warning::PartsBroken(self.broken.clone()))
    }

    pub(crate) fn add_broken(&mut self, part: &str) {
        let part = if part.is_empty() { "the suite" } else { part };
        if self.broken.last().is_none_or(|last| last != part) {
            self.broken.push(part.to_owned());
        }
    }

    /// The entries of several reports of one run.
    pub(crate) fn joined(
        reports: impl Iterator<Item = Result<Self, Error>>,
    ) -> Result<Self, Error> {
        let mut whole = Self {
            failures_only: true,
            ..Self::default()
        };
        for report in reports {
            let report = report?;
            whole.failures_only &= report.failures_only;
            whole.broken.extend(report.broken);
            whole.cases.extend(report.cases);
        }
        Ok(whole)
    }

    /// Finds each of `tests` in the report, however the two spell a name.
    ///
    /// `pkg.Class#method`, `pkg.Class::method`, `method(pkg.Class)` and pytest's node ids are all
    /// understood, as is a shorter name that fits only one test. Entries of one name are united.
    pub fn match_names(&self, tests: &[&str]) -> Matches {
        names::match_names(&self.cases, tests)
    }

    /// Gives the tests of `spectrum` their outcomes, durations and failures, and reports the names
    /// that did not match. Returns `None`, and changes nothing, if there are entries and none matches.
    pub fn apply_to(&self, spectrum: &mut Spectrum) -> Option<Vec<Warning>> {
        let names: Vec<&str> = spectrum
            .tests()
            .iter()
            .map(|test| test.name.as_str())
            .collect();
        let matches = self.match_names(&names);
        if !self.cases.is_empty() && matches.cases.iter().all(Option::is_none) {
            return None;
        }
        let mut absent = Vec::new();
        let dotted = |name: &str| TestName::parse(name.trim_end_matches(".py")).dotted();
        let broken: Vec<String> = self.broken.iter().map(|part| dotted(part) + ".").collect();
        let is_broken = |test: &str| broken.iter().any(|part| dotted(test).starts_with(part));
        for (test, case) in spectrum.tests_mut().iter_mut().zip(matches.cases) {
            match case {
                Some(case) => {
                    test.outcome = case.outcome;
                    test.duration = case.duration.or(test.duration);
                    test.failure = case.failure.or(test.failure.take());
                }
                None if is_broken(&test.name) => {
                    test.outcome = Outcome::Unknown;
                    absent.push(test.name.clone());
                }
                None if self.failures_only && test.outcome != Outcome::Skipped => {
                    test.outcome = Outcome::Passed
                }
                None if test.outcome == Outcome::Unknown => absent.push(test.name.clone()),
                None => {}
            }
            if !test.failed() {
                test.failure = None;
                test.frames.clear();
            }
        }
        let mut uncovered = matches.unmatched;
        uncovered.retain(|case| case.outcome != Outcome::Skipped);
        uncovered.sort_by_key(|case| case.outcome != Outcome::Failed);
        let failing = uncovered
            .iter()
            .filter(|case| case.outcome == Outcome::Failed)
            .count();
        let tests: Vec<String> = uncovered.iter().map(TestCase::full_name).collect();
        let warnings = [
            self.warning(),
            (!absent.is_empty()).then_some(Warning::TestsWithoutOutcome(absent)),
            (!tests.is_empty()).then_some(Warning::TestsWithoutCoverage { tests, failing }),
        ];
        Some(warnings.into_iter().flatten().collect())
    }
}

impl TestCase {
    /// An entry of which only the name and the outcome are known.
    pub fn new(class: &str, name: &str, outcome: Outcome) -> Self {
        Self {
            class: class.into(),
            name: name.into(),
            outcome,
            flaky: false,
            duration: None,
            failure: None,
        }
    }

    /// `class::name`, or whichever of the two says something.
    pub fn full_name(&self) -> String {
        match (self.class.as_str(), self.name.as_str()) {
            (class, "") => class.to_owned(),
            (class, name) if class.is_empty() || class == name => name.to_owned(),
            (class, name) => format!("{class}::{name}"),
        }
    }

    /// Takes in another entry for the same test, such as pytest's for an error in teardown.
    fn unite(&mut self, other: &Self) {
        self.outcome = weightier(self.outcome, other.outcome);
        self.flaky |= other.flaky;
        self.duration = self
            .duration
            .into_iter()
            .chain(other.duration)
            .reduce(Duration::saturating_add);
        if let Some(failure) = &other.failure {
            self.add_failure_line(failure);
        }
    }

    /// Takes in the end of one of the test's runs.
    pub(crate) fn end(&mut self, outcome: Outcome, duration: Option<Duration>) {
        (self.outcome, self.duration) = (weightier(self.outcome, outcome), duration);
    }

    pub(crate) fn add_failure_line(&mut self, line: &str) {
        match &mut self.failure {
            Some(failure) => ["\n", line]
                .into_iter()
                .for_each(|more| limits::append_failure(failure, more)),
            None => limits::append_failure(self.failure.insert(String::new()), line),
        }
    }
}
