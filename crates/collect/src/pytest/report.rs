//! What the processes of a run have reported, and how it enters the session.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustc_hash::FxHashSet;
use testsift_core::{Outcome, Test};
use testsift_process::last_lines;

use super::events::{Begin, End, Kind, Verdict};
use super::sources::{Marked, Sources};
use crate::Warning;
use crate::session::{Session, TestRun};

/// Stands for the whole command, when that is red although no test fails.
pub(super) const COMMAND: &str = "(test command)";

#[derive(Default)]
pub(super) struct Report {
    pub(super) tests: Vec<(Begin, End)>,
    /// The lines that ran outside any test, mostly on import.
    pub(super) outside: Marked,
    pub(super) test_files: BTreeSet<PathBuf>,
    pub(super) stale: BTreeSet<PathBuf>,
    pub(super) imported: BTreeSet<PathBuf>,
    pub(super) compiled: BTreeSet<String>,
    /// The programs that may have hidden a Python from the recorder, with their tests.
    pub(super) unheard: BTreeMap<String, Vec<String>>,
    /// How the opener ended when it was measured, in each process that has it.
    pub(super) openings: Vec<(Begin, End)>,
    pub(super) has_probes: bool,
    /// If the command was red: the end of its output, and how it ended.
    pub(super) complaint: Option<String>,
}

impl Report {
    pub(super) fn absorb(&mut self, other: Self) {
        self.tests.extend(other.tests);
        self.outside.extend(other.outside);
        self.test_files.extend(other.test_files);
        self.stale.extend(other.stale);
        self.imported.extend(other.imported);
        self.compiled.extend(other.compiled);
        for (program, tests) in other.unheard {
            self.unheard.entry(program).or_default().extend(tests);
        }
        self.openings.extend(other.openings);
        self.has_probes |= other.has_probes;
        self.complaint = self.complaint.take().or(other.complaint);
    }

    /// The tests that have ended, and the files and groups that have failed.
    pub(super) fn settled(&self) -> impl Iterator<Item = &String> {
        let tests = self.tests.iter();
        let settled =
            tests.filter(|(test, end)| test.kind.is_test() || end.outcome == Verdict::Failed);
        settled.map(|(test, _)| &test.name)
    }

    /// Whether the opener ended measured as it then did plain. If not, it may have spoilt the process.
    pub(super) fn is_unspoilt_by(&self, opener: &str) -> bool {
        let mut plain = self.tests.iter().filter(|(test, _)| test.name == opener);
        self.openings.iter().all(|(_, first)| {
            let is_alike = |end: &End| end.outcome == first.outcome && end.frames == first.frames;
            plain.next().is_some_and(|(_, end)| is_alike(end))
        })
    }

    /// A pass that the plain run does not repeat is kept, as a sign that the test is flaky.
    pub(super) fn credit(&mut self, opener: &str, openings: Vec<(Begin, End)>) {
        let plain = (self.tests.iter_mut()).filter(|(test, _)| test.name == opener);
        let mut passes = Vec::new();
        for ((_, end), (test, mut first)) in plain.zip(openings) {
            end.marked = std::mem::take(&mut first.marked);
            if (first.outcome, end.outcome) == (Verdict::Passed, Verdict::Failed) {
                passes.push((test, first));
            }
        }
        self.tests.extend(passes);
    }

    /// The files that failed to load.
    pub(super) fn unloaded(&self) -> impl Iterator<Item = &(Begin, End)> {
        let tests = self.tests.iter();
        tests.filter(|(test, end)| test.kind == Kind::Collector && end.outcome == Verdict::Failed)
    }

    /// What the first file said, if none loads and nothing can be learnt from their lines.
    pub(super) fn build_error(&self, is_measured: bool) -> Option<&str> {
        let says_nothing =
            |(_, end): &&(Begin, End)| end.unloadable || (is_measured && end.marked.is_empty());
        let is_all = self.unloaded().filter(says_nothing).count() == self.tests.len();
        let (_, first) = self.tests.first().filter(|_| is_all)?;
        Some(last_lines(first.message.as_deref().unwrap_or_default(), 40))
    }

    /// Whether the command has started Django's tests without their settings, so that none can pass.
    pub(super) fn lacks_django_settings(&self) -> bool {
        let mut messages = self
            .tests
            .iter()
            .filter_map(|(_, end)| end.message.as_ref());
        let passes =
            |(test, end): &(Begin, End)| test.kind.is_test() && end.outcome == Verdict::Passed;
        messages.any(|it| it.contains("but settings are not configured"))
            && !self.tests.iter().any(passes)
    }

    pub(super) fn record(mut self, session: &Session<'_>, mut sources: Sources<'_>) {
        self.keep_one_of_each_group();
        self.warn(session);
        for file in self.test_files.iter().filter_map(|it| session.relative(it)) {
            sources.leave_out_file(&file);
        }
        for (test, _) in &self.tests {
            if let (Kind::Function, Some(file), Some(line)) =
                (test.kind, session.relative(&test.file), test.line)
            {
                sources.leave_out_test(&file, line);
            }
        }
        let foreign = self
            .imported
            .into_iter()
            .filter(|it| is_foreign(session, it));
        session.record_loading(sources.lines(&self.outside), foreign.collect());
        let has_failure = (self.tests.iter()).any(|(_, end)| end.outcome == Verdict::Failed);
        for (begin, end) in self.tests {
            // Only the files of the chosen tests were loaded, so the failure of one concerns them.
            let concerns_choice = !begin.kind.is_test() && is_above_choice(session, &begin.name);
            let covered = sources.lines(&end.marked);
            let run = TestRun {
                test: test_of(session, begin, end),
                covered,
            };
            match concerns_choice {
                true => session.record_group(run),
                false => session.record(run),
            }
        }
        if !has_failure && !testsift_process::interrupted() {
            record_command(session, self.complaint);
        }
    }

    /// Every process loads every file. A failure outweighs a namesake that passed.
    fn keep_one_of_each_group(&mut self) {
        let failed = (self.tests.iter())
            .filter(|(test, end)| !test.kind.is_test() && end.outcome == Verdict::Failed);
        let failed = FxHashSet::from_iter(failed.map(|(test, _)| test.name.clone()));
        let mut seen = FxHashSet::default();
        self.tests.retain(|(test, end)| {
            let is_decisive = end.outcome == Verdict::Failed || !failed.contains(&test.name);
            test.kind.is_test() || (is_decisive && seen.insert(test.name.clone()))
        });
    }

    fn warn(&self, session: &Session<'_>) {
        for (test, end) in self.unloaded() {
            let message = last_lines(end.message.as_deref().unwrap_or_default(), 1);
            session.warn(Warning::NotLoaded {
                file: test.name.clone(),
                message: message.trim_start_matches("E ").trim().to_owned(),
            });
        }
        let files = Vec::from_iter(self.stale.iter().filter_map(|it| session.measured(it)));
        if !files.is_empty() {
            session.warn(Warning::StaleInstall { files });
        }
        for (program, tests) in self.unheard.clone() {
            session.warn(Warning::ChildUnheard { program, tests });
        }
        if !self.compiled.is_empty() {
            let names = Vec::from_iter(self.compiled.iter().cloned());
            session.warn(Warning::MachineCode { names });
        }
    }
}

/// Whether a module is neither the project's own, nor ours, nor made by a test.
fn is_foreign(session: &Session<'_>, path: &Path) -> bool {
    let has_folder = |is_it: fn(&str) -> bool| path.iter().flat_map(|it| it.to_str()).any(is_it);
    (!path.starts_with(session.root()) || has_folder(|name| name.ends_with("-packages")))
        && !path.starts_with(session.cache().folder())
        && !has_folder(|name| name.starts_with("pytest-of-"))
        && path.is_absolute()
        && path.exists()
}

fn is_above_choice(session: &Session<'_>, group: &str) -> bool {
    let is_inside = |test: &String| {
        let rest = test.strip_prefix(group);
        group == "." || rest.is_some_and(|rest| rest.starts_with([':', '/', '.']))
    };
    session.selection().only.iter().flatten().any(is_inside)
}

fn record_command(session: &Session<'_>, complaint: Option<String>) {
    let only = session.selection().only.as_ref();
    let is_asked_for = only.is_some_and(|only| only.contains(COMMAND));
    let mut test = Test::new(COMMAND, Outcome::Passed);
    let counts = only.is_none() || is_asked_for || session.selection().is_supplement;
    if let Some(complaint) = complaint.filter(|_| counts) {
        session.warn(Warning::RedWithoutTest {
            output: last_lines(&complaint, 6).to_owned(),
        });
        test.outcome = Outcome::Failed;
        test.frames = session.frames_in(&complaint);
        test.failure = Some(complaint);
    }
    if test.failed() || is_asked_for {
        let covered = Vec::new();
        session.record_group(TestRun { test, covered });
    }
}

fn test_of(session: &Session<'_>, begin: Begin, end: End) -> Test {
    let outcome = match end.outcome {
        Verdict::Passed => Outcome::Passed,
        Verdict::Failed => Outcome::Failed,
        Verdict::Skipped => Outcome::Skipped,
    };
    let mut test = Test::new(begin.name, outcome);
    test.duration = Duration::try_from_secs_f64(end.seconds).ok();
    test.file = session.relative(&begin.file);
    test.line = begin.line;
    test.failure = end.message;
    if test.failed() {
        // Code made by `exec` has names like `<string>`.
        let in_files = (end.frames.iter()).filter(|(path, _)| session.root().join(path).is_file());
        test.frames = in_files
            .filter_map(|(path, line)| session.frame(path, *line))
            .collect();
    }
    test
}
