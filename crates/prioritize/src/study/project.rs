//! One project of the dataset: its changes, and the tests that count for each.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};
use testsift_core::TestName;

use super::documents::Documents;
use super::layout::{Input, Layout};
use super::records::{self, ByTest, Cause, Trace};
use super::technique::{Technique, Tokens};
use super::{Fidelity, Note};
use crate::{Configuration, Error, Faults, ParameterMap};

/// One configuration file, and the tests that count for it, sorted by name.
pub(super) struct Change {
    pub(super) name: String,
    pub(super) parameters: Vec<String>,
    pub(super) parameter_numbers: Vec<u32>,
    pub(super) misconfigurations: usize,
    pub(super) failing: usize,
    pub(super) tests: Vec<String>,
    /// All that a technique may know of the tests' durations.
    pub(super) default_seconds: Vec<f64>,
    pub(super) faults: Faults,
}

/// A real failure of a test under some change.
pub(super) struct Failure {
    pub(super) change: usize,
    pub(super) causes: Vec<u32>,
}

#[derive(Default)]
pub(super) struct Project {
    pub(super) changes: Vec<Change>,
    pub(super) notes: Vec<Note>,
    pub(super) failures: ByTest<Vec<Failure>>,
    pub(super) reads: ParameterMap,
    pub(super) methods: ByTest<Vec<u32>>,
    pub(super) statements: ByTest<Vec<u32>>,
    pub(super) traces: ByTest<Vec<Trace>>,
    pub(super) documents: BTreeMap<Tokens, Documents>,
    default_times: ByTest<f64>,
    renames: FxHashMap<String, String>,
    exclusions: FxHashSet<String>,
    /// The files that exist among those that a test must be in.
    filters: Vec<Input>,
}

impl Project {
    pub(super) fn load(
        layout: &Layout<'_>,
        techniques: &[Technique],
        fidelity: Fidelity,
    ) -> Result<Self, Error> {
        let changes = layout.changes()?;
        let needed = techniques.iter().copied().flat_map(Input::needed_by);
        let needed: BTreeSet<Input> = needed.collect();
        let mut project = Self::default();
        project.load_filters(layout, &needed)?;
        for &input in &needed {
            let file = layout.locate(input);
            if input == Input::StackTraces {
                project.traces = records::stack_traces(&file, &mut project.reads.parameters)?;
            } else if let Input::Documents(tokens) = input {
                let documents = Documents::read(&file.path, fidelity)?;
                project.documents.insert(tokens, documents);
            }
        }
        for (name, results) in changes {
            project.load_change(layout, name, &results)?;
        }
        Ok(project)
    }

    fn load_filters(&mut self, layout: &Layout<'_>, needed: &BTreeSet<Input>) -> Result<(), Error> {
        for input in [
            Input::ParameterMap,
            Input::MethodCoverage,
            Input::StatementCoverage,
            Input::DefaultTimes,
        ] {
            let file = layout.locate(input);
            if !file.exists() {
                self.notes.push(Note::FilterSkipped(file.shown()));
                continue;
            }
            let coverage = if needed.contains(&input) {
                records::coverage
            } else {
                records::covered_tests
            };
            match input {
                Input::ParameterMap => self.reads = ParameterMap::read(&file.path)?,
                Input::MethodCoverage => self.methods = coverage(&file)?,
                Input::StatementCoverage => self.statements = coverage(&file)?,
                _ => self.default_times = records::default_times(&file.path)?,
            }
            self.filters.push(input);
        }
        match layout.renames() {
            path if path.is_file() => self.renames = records::renames(&path)?,
            path => self.notes.push(Note::NoRenames(path)),
        }
        match layout.exclusions() {
            path if path.is_file() => self.exclusions = records::exclusions(&path)?,
            path => self.notes.push(Note::FilterSkipped(path)),
        }
        Ok(())
    }

    fn load_change(
        &mut self,
        layout: &Layout<'_>,
        name: String,
        results: &Path,
    ) -> Result<(), Error> {
        let configuration = Configuration::read(&layout.configuration(&name))?;
        let current = |name: &str| self.renames.get(name).map_or(name, |new| new).to_owned();
        let parameters: BTreeSet<String> = configuration.parameters().map(current).collect();
        let numbers = (self.reads.parameters).set(parameters.iter().map(String::as_str));

        let mut runs: Vec<_> = records::runs(results)?.into_iter().collect();
        let causes = match layout.failures(&name) {
            path if path.is_file() || runs.iter().any(|(_, run)| run.failed) => {
                records::causes(&path)?
            }
            _ => ByTest::default(),
        };
        runs.retain(|(test, _)| {
            !matches!(causes.get(test), Some(Cause::Spurious)) && self.keeps(test, &numbers)
        });
        runs.sort_unstable_by(|(a, _), (b, _)| a.cmp(b));

        let mut unfound: BTreeSet<&String> = BTreeSet::new();
        for (test, cause) in &causes {
            if let Cause::Effective(names) = cause {
                unfound.extend(names);
                let failure = Failure {
                    change: self.changes.len(),
                    causes: self.reads.parameters.set(names.iter().map(String::as_str)),
                };
                self.failures.entry(test.clone()).or_default().push(failure);
            }
        }
        let misconfigurations = unfound.len();
        let mut unexplained = Vec::new();
        let faults = Faults::new(runs.iter().map(|(test, run)| {
            let names = match causes.get(test) {
                Some(Cause::Effective(names)) if run.failed => names.as_slice(),
                None if run.failed => {
                    unexplained.push(test.clone());
                    &[]
                }
                _ => &[],
            };
            unfound.retain(|name| !names.contains(name));
            let numbers = names.iter().filter_map(|n| self.reads.parameters.get(n));
            (run.seconds, numbers)
        }));

        if faults.count() == 0 {
            self.notes.push(Note::NothingToFind(name.clone()));
        } else if !unfound.is_empty() {
            self.notes.push(Note::Undetectable {
                change: name.clone(),
                parameters: unfound.into_iter().cloned().collect(),
            });
        }
        if !unexplained.is_empty() {
            self.notes.push(Note::Unexplained {
                change: name.clone(),
                tests: unexplained,
            });
        }
        let default_time = |test| self.default_times.get(test).copied().unwrap_or(1.0);
        self.changes.push(Change {
            name,
            parameters: parameters.into_iter().collect(),
            parameter_numbers: numbers,
            misconfigurations,
            failing: runs.iter().filter(|(_, run)| run.failed).count(),
            default_seconds: runs.iter().map(|(test, _)| default_time(test)).collect(),
            tests: runs.into_iter().map(|(test, _)| test).collect(),
            faults,
        });
        Ok(())
    }

    fn keeps(&self, test: &str, changed: &[u32]) -> bool {
        let class = TestName::parse(test).class().unwrap_or(test);
        let passes = |filter: &Input| match filter {
            Input::ParameterMap => common(self.reads.read_by(test), changed).next().is_some(),
            Input::MethodCoverage => self.methods.contains_key(test),
            Input::StatementCoverage => self.statements.contains_key(test),
            _ => self.default_times.contains_key(test),
        };
        let excluded = self.exclusions.contains(test) || self.exclusions.contains(class);
        !excluded && self.filters.iter().all(passes)
    }
}

/// The members of `few` that are in the sorted `many`.
pub(super) fn common<'a>(many: &'a [u32], few: &'a [u32]) -> impl Iterator<Item = u32> + 'a {
    let few = few.iter().copied();
    few.filter(|number| many.binary_search(number).is_ok())
}
