//! Finds the same test in inputs that spell its name differently.

use std::collections::HashSet;
use std::path::Path;

use testsift_collect::Options;
use testsift_core::{Outcome, Spectrum};
use testsift_coverage::{TestCase, TestReport, pair_names};
use testsift_prioritize::{Placed, Strategy, Suite};

use crate::prioritize::error::Error;

/// A suite that takes in reports, and names the tests that they add as the project's runner does.
pub(super) struct Roster<'a> {
    pub(super) suite: Suite<'a>,
    root: &'a Path,
    framework: Option<&'static str>,
    deleted: HashSet<usize>,
}

impl<'a> Roster<'a> {
    pub(super) fn new(spectrum: &'a Spectrum, options: &'a Options) -> Self {
        Self {
            suite: Suite::new(spectrum),
            root: &options.root,
            framework: testsift_collect::detect(options).ok(),
            deleted: HashSet::new(),
        }
    }

    pub(super) fn order(&self, strategy: Strategy, seed: u64) -> Vec<Placed> {
        let mut order = self.suite.order(strategy, seed);
        order.retain(|placed| !self.deleted.contains(&placed.test));
        order
    }

    pub(super) fn names_of(&self, tests: &[Placed]) -> Vec<String> {
        let names = tests.iter().map(|placed| self.suite.name(placed.test));
        names.map(String::from).collect()
    }

    /// Refuses a report of some other suite.
    pub(super) fn check_fit(&self, path: &Path, report: &TestReport) -> Result<(), Error> {
        let names = self.suite.names();
        let (Some(ours), Some(theirs)) = (names.first(), report.cases.first()) else {
            return Ok(());
        };
        if report.match_names(&names).cases.iter().any(Option::is_some) {
            return Ok(());
        }
        Err(Error::OtherSuite {
            path: path.to_owned(),
            theirs: theirs.full_name(),
            ours: ours.to_string(),
        })
    }

    /// Each test's entry in the report, after adding those that only the report knows.
    pub(super) fn admit(&mut self, report: &TestReport) -> Vec<Option<TestCase>> {
        let matches = report.match_names(&self.suite.names());
        let mut cases = matches.cases;
        // An entry without a name is a whole class's failure to start.
        let is_test = |case: &TestCase| case.outcome != Outcome::Skipped && !case.name.is_empty();
        for case in matches.unmatched.into_iter().filter(is_test) {
            self.suite.add(&self.runners_name(&case));
            cases.push(Some(case));
        }
        cases
    }

    /// Takes in a run that is later than all before it.
    pub(super) fn record(&mut self, report: &TestReport) {
        for (test, case) in self.admit(report).into_iter().enumerate() {
            match case {
                Some(case) => self.suite.record(test, case.outcome, case.duration),
                None if report.failures_only && report.broken.is_empty() => {
                    self.suite.record(test, Outcome::Passed, None)
                }
                None => {}
            }
        }
    }

    /// Takes the other tests for deleted, and the unknown ones of these for new.
    pub(super) fn keep_only(&mut self, present: &[String]) {
        let present: Vec<&str> = present.iter().map(String::as_str).collect();
        let known = self.suite.names();
        let (kept, found): (HashSet<_>, HashSet<_>) =
            pair_names(&known, &present).into_iter().unzip();
        self.deleted = (0..known.len())
            .filter(|test| !kept.contains(test))
            .collect();
        let mut added = HashSet::new();
        for (index, name) in present.into_iter().enumerate() {
            if !found.contains(&index) && added.insert(name) {
                self.suite.add(name);
            }
        }
    }

    fn runners_name(&self, case: &TestCase) -> String {
        let TestCase { class, name, .. } = case;
        let spelled = match self.framework {
            _ if class.is_empty() || class == name => None,
            Some("pytest") => node_id(self.root, class, name),
            Some("maven" | "gradle" | "java" | "defects4j") => {
                Some(format!("{class}#{}", name.trim_end_matches("()")))
            }
            Some("cargo") => Some(format!("{class} {name}")),
            Some("go" | "ctest") => Some(format!("{class}.{name}")),
            _ => None,
        };
        spelled.unwrap_or_else(|| case.full_name())
    }
}

/// pytest's JUnit XML joins folders, module and classes with dots; the project's files tell them apart.
fn node_id(root: &Path, class: &str, name: &str) -> Option<String> {
    let parts: Vec<&str> = class.split('.').collect();
    if parts
        .iter()
        .any(|part| part.is_empty() || part.contains(['/', '\\', ':']))
    {
        return None;
    }
    (1..=parts.len().min(32)).rev().find_map(|end| {
        let file = parts[..end].join("/") + ".py";
        let id = || {
            [&[file.as_str()], &parts[end..], &[name]]
                .concat()
                .join("::")
        };
        root.join(&file).is_file().then(id)
    })
}
