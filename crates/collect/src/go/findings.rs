//! What is known of one batch, over all starts of its binary. Names lack the package.

use std::time::Duration;

use rustc_hash::{FxHashMap, FxHashSet};
use testsift_core::{ElementId, Outcome, Test, stack};
use testsift_process::Ending;

use super::batch::Batch;
use super::log::{self, Log};
use super::packages::Package;
use crate::session::{Session, TestRun};
use crate::turns::{Turn, Turns};

/// A stack overflow prints hundreds of frames.
const LONGEST_REPORT: usize = 200;
/// The name of the package itself, as a test.
pub(super) const PACKAGE: &str = "";

/// A turn that never ended.
pub(super) struct Loss {
    pub(super) name: String,
    cause: String,
    length: Option<Duration>,
}

impl Loss {
    /// The turns that are to blame for the end of a process. `known` is the one that is known to be.
    pub(super) fn all(
        session: &Session<'_>,
        package: &Package,
        turns: &Turns,
        known: Option<Turn>,
        was_stopped: bool,
    ) -> Vec<Self> {
        let current = turns.current();
        let blamed = match known {
            Some(turn) => vec![turn],
            None => current.iter().map(|&(turn, _)| turn.clone()).collect(),
        };
        let loss = |turn: Turn| {
            let cause = match (turn.test(), was_stopped) {
                (_, false) => "the test did not finish: its process ended".to_owned(),
                (Some(test), _) => {
                    session.explain_crash(&(package.prefix() + test), Ending::TimedOut)
                }
                (None, _) => session.explain_crash(&package.import_path, Ending::TimedOut),
            };
            Self {
                name: turn.test().unwrap_or(PACKAGE).to_owned(),
                length: current
                    .iter()
                    .find(|(own, _)| **own == turn)
                    .map(|(_, length)| *length),
                cause,
            }
        };
        blamed.into_iter().map(loss).collect()
    }

    pub(super) fn of_package(cause: String) -> Self {
        Self {
            name: PACKAGE.to_owned(),
            cause,
            length: None,
        }
    }
}

#[derive(Default)]
pub(super) struct Findings {
    tests: Vec<Test>,
    positions: FxHashMap<String, usize>,
    /// Tests that took the binary down.
    lost: FxHashSet<String>,
}

impl Findings {
    /// A test's first outcome stands, since that is the one that `go test` would report.
    pub(super) fn absorb(&mut self, log: &Log, losses: &[Loss]) {
        let is_cut_short = |name: &str| {
            let mut lost = losses.iter().map(|loss| loss.name.as_str());
            lost.any(|lost| lost == name || ancestors(lost).any(|ancestor| ancestor == name))
        };
        for entry in log.tests.iter().filter(|entry| !is_cut_short(&entry.name)) {
            if let Some(outcome) = entry.outcome {
                let mut test = Test::new(&entry.name, outcome);
                test.duration = entry.duration;
                test.failure = test.failed().then(|| entry.output.trim_end().to_owned());
                self.add(test);
            }
        }
        let report: Vec<_> = log.last_words.lines().take(LONGEST_REPORT).collect();
        for loss in losses {
            let entry = log.tests.iter().find(|entry| entry.name == loss.name);
            let output = entry.map(|entry| entry.output.replace(&log.last_words, ""));
            let failure = format!(
                "{}{}\n\n{}",
                output.unwrap_or_default(),
                report.join("\n"),
                loss.cause
            );
            let mut test = Test::new(&loss.name, Outcome::Failed);
            test.failure = Some(failure.trim_start_matches('\n').to_owned());
            test.duration = loss.length;
            self.lost.insert(loss.name.clone());
            self.add(test);
        }
    }

    fn add(&mut self, test: Test) {
        match self.positions.get(&test.name) {
            None => {
                self.positions.insert(test.name.clone(), self.tests.len());
                self.tests.push(test);
            }
            // Under `-count`, it can pass and then crash.
            Some(&known) if self.lost.contains(&test.name) && !self.tests[known].failed() => {
                self.tests[known] = test;
            }
            Some(_) => {}
        }
    }

    pub(super) fn has_ended(&self, test: &str) -> bool {
        self.positions.contains_key(test) && !self.lost.contains(test)
    }

    pub(super) fn has_failure(&self) -> bool {
        self.tests.iter().any(Test::failed)
    }

    /// A test with subtests is only their set-up, unless it failed by itself. `lines` is given a
    /// test's name among those of the tests around it and within it.
    pub(super) fn record(
        &self,
        session: &Session<'_>,
        batch: &Batch<'_>,
        lines: impl Fn(&[&str]) -> Vec<ElementId>,
    ) {
        let package = batch.package;
        let mut parents = FxHashMap::<&str, Vec<&Test>>::default();
        for test in &self.tests {
            ancestors(&test.name)
                .for_each(|ancestor| parents.entry(ancestor).or_default().push(test));
        }
        let declared: FxHashMap<_, _> = package
            .tests
            .iter()
            .map(|test| (test.name.as_str(), test))
            .collect();
        let only = session.selection().only.as_ref();
        for found in self
            .tests
            .iter()
            .filter(|test| test.name == PACKAGE || batch.holds(&test.name))
        {
            let name = package.prefix() + &found.name;
            let below = parents
                .get(found.name.as_str())
                .map_or(&[][..], Vec::as_slice);
            let failed_by_itself = self.lost.contains(&found.name)
                || (found.failed() && !below.iter().any(|test| test.failed()));
            if !(below.is_empty()
                || failed_by_itself
                || only.is_some_and(|only| only.contains(&name)))
            {
                continue;
            }
            let family: Vec<_> = ancestors(&found.name)
                .chain(below.iter().chain([&found]).map(|test| test.name.as_str()))
                .collect();
            let covered = lines(&family);
            let mut test = found.clone();
            if let Some(declaration) = found
                .name
                .split('/')
                .next()
                .and_then(|top| declared.get(top))
            {
                (test.file, test.line) =
                    (session.relative(&declaration.file), Some(declaration.line));
            }
            let trace = log::trace(found.failure.as_deref().unwrap_or_default());
            test.frames = stack::frames_among(&trace, |file| package.dir.join(file).is_file())
                .into_iter()
                .filter_map(|frame| {
                    session.frame(package.dir.join(frame.file.as_str()), frame.line)
                })
                .collect();
            if found.name == PACKAGE {
                record_package(session, package, TestRun { test, covered });
            } else {
                test.name = name;
                session.record_from_shard(TestRun { test, covered });
            }
        }
    }

    /// A package that is asked for by name needs an answer, also when all is well.
    pub(super) fn vouch_for(&self, session: &Session<'_>, package: &Package) {
        let only = session.selection().only.as_ref();
        let is_named = only.is_some_and(|only| only.contains(&package.import_path));
        if is_named && !self.has_failure() && !session.has_seen_enough() {
            let (test, covered) = (Test::new(PACKAGE, Outcome::Passed), Vec::new());
            record_package(session, package, TestRun { test, covered });
        }
    }
}

/// A package as a failing test, with what the compiler or vet said of it.
pub(super) fn unbuilt(session: &Session<'_>, message: &str) -> Test {
    let mut test = Test::new(PACKAGE, Outcome::Failed);
    test.frames = session.frames_in(message);
    test.failure = Some(message.to_owned());
    test
}

/// It concerns every selection with a test of the package, but only one shard reports it.
pub(super) fn record_package(session: &Session<'_>, package: &Package, mut run: TestRun) {
    let (selection, name) = (session.selection(), &package.import_path);
    if selection.shard.is_none_or(|shard| shard.contains(name)) && !selection.skip.contains(name) {
        run.test.name.clone_from(name);
        session.record_group(run);
    }
}

/// `A/b/c` gives `A` and `A/b`.
fn ancestors(name: &str) -> impl Iterator<Item = &str> {
    name.match_indices('/').map(|(slash, _)| &name[..slash])
}
