//! Turns the entries of one JVM's journal into tests and lines.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};
use testsift_core::{ElementId, Outcome, Test};
use testsift_process::Ending;

use super::exec::Hits;
use super::journal::{Class, Entry, Verdict};
use super::sources::{SourceFiles, function_name};
use crate::session::{Session, TestRun};

/// A JVM's working folder, a tab and a test's name.
pub(super) type Key = String;

/// What all JVMs of one start of the runner share.
pub(super) struct Context<'a> {
    pub(super) session: &'a Session<'a>,
    pub(super) sources: SourceFiles,
    /// Tests that an earlier start ran.
    pub(super) done: &'a FxHashSet<Key>,
}

#[derive(Default)]
struct ProbedClass {
    lines: Vec<(u32, ElementId)>,
    initializer: Vec<(u32, ElementId)>,
    /// A class is initialised once, but on behalf of every test that uses it.
    initialized: Vec<ElementId>,
}

struct Group {
    name: String,
    set_up: Vec<ElementId>,
}

#[derive(Default)]
pub(super) struct JvmResults {
    folder: String,
    retries: bool,
    classes: FxHashMap<u64, ProbedClass>,
    groups: Vec<Group>,
    running: Vec<String>,
    /// Failures that the runner may yet try again.
    held: Vec<TestRun>,
    pub(super) timed_out: bool,
    pub(super) met_testng: bool,
    pub(super) closed: bool,
    pub(super) cut_short: bool,
    pub(super) finished: Vec<Key>,
}

impl JvmResults {
    pub(super) fn hear(&mut self, entry: Entry<'_>, context: &Context<'_>) {
        match entry {
            Entry::Opened { folder, retries } => {
                (self.folder, self.retries) = (folder.into(), retries)
            }
            Entry::Class(class) => self.add_class(&class, context),
            Entry::GroupStarted(name) => self.groups.push(Group {
                name: name.into(),
                set_up: Vec::new(),
            }),
            Entry::SetUp(hits) => {
                let lines = self.lines(&hits);
                if let Some(group) = self.groups.last_mut() {
                    group.set_up = lines;
                }
            }
            Entry::GroupEnded(hits) => {
                self.lines(&hits);
                self.groups.pop();
            }
            Entry::Stray(hits) => drop(self.lines(&hits)),
            Entry::TestStarted(name) => self.running.push(name.into()),
            Entry::Result(verdict) => self.add_result(verdict, context),
            Entry::Warning(warning) => context.session.warn(&*warning),
            Entry::TimedOut => self.timed_out = true,
            Entry::TestNg => self.met_testng = true,
            Entry::Closed { cut_short } => {
                (self.closed, self.cut_short) = (true, cut_short);
                self.classes.clear();
                self.release_held(context);
            }
        }
    }

    pub(super) fn is_busy(&self) -> bool {
        !self.closed && (!self.running.is_empty() || !self.groups.is_empty())
    }

    /// The JVM is gone. If it had no time to say why, what it was running has failed.
    pub(super) fn end(&mut self, context: &Context<'_>) {
        if self.is_busy() {
            self.cut_short = true;
            let group = self.groups.last().map(|group| &group.name);
            let verdict = Verdict {
                name: self
                    .running
                    .last()
                    .or(group)
                    .cloned()
                    .unwrap_or_default()
                    .into(),
                outcome: Outcome::Failed,
                duration: None,
                hits: Vec::new(),
                failure: Cow::from("\nthe JVM crashed or was killed, so the test's lines are lost"),
                frames: Vec::new(),
            };
            self.add_result(verdict, context);
        }
        self.release_held(context);
    }

    fn release_held(&mut self, context: &Context<'_>) {
        self.held
            .drain(..)
            .for_each(|run| context.session.record(run));
    }

    fn locate(&self, class: &str, file: &str, context: &Context<'_>) -> Option<PathBuf> {
        context.sources.locate(class, file, Path::new(&self.folder))
    }

    fn add_class(&mut self, class: &Class<'_>, context: &Context<'_>) {
        let session = context.session;
        if class.file.is_empty() {
            session.warn(
                "some classes were compiled without line numbers and are left out: compile with -g",
            );
            return;
        }
        let source = self.locate(&class.name, &class.file, context);
        let Some(file) = source.and_then(|path| session.measured(path)) else {
            return;
        };
        let mut probed = ProbedClass::default();
        for method in &class.methods {
            let function = function_name(&class.name, &method.name);
            let lines = method.probes.iter();
            let lines =
                lines.map(|&(probe, line)| (probe, session.line(&file, line, Some(&function))));
            match &*method.name {
                "<clinit>" => probed.initializer.extend(lines),
                _ => probed.lines.extend(lines),
            }
        }
        self.classes.entry(class.id).or_insert(probed);
    }

    fn lines(&mut self, classes: &[Hits<'_>]) -> Vec<ElementId> {
        let mut lines = Vec::new();
        for hits in classes {
            let Some(class) = self.classes.get_mut(&hits.class_id) else {
                continue;
            };
            let ran = class
                .initializer
                .extract_if(.., |(probe, _)| hits.includes(*probe));
            class.initialized.extend(ran.map(|(_, line)| line));
            lines.extend(&class.initialized);
            let ran = class
                .lines
                .iter()
                .filter(|(probe, _)| hits.includes(*probe));
            lines.extend(ran.map(|(_, line)| line));
        }
        lines
    }

    fn add_result(&mut self, verdict: Verdict<'_>, context: &Context<'_>) {
        let session = context.session;
        if session.has_seen_enough() {
            return;
        }
        let position = self.running.iter().position(|name| *name == verdict.name);
        let started = position.map(|index| self.running.remove(index)).is_some();
        let mut covered = self.lines(&verdict.hits);
        let key = format!("{}\t{}", self.folder, verdict.name);
        let repeated = context.done.contains(&key);
        self.finished.push(key);
        if repeated {
            return;
        }
        match verdict.outcome {
            Outcome::Skipped => covered.clear(),
            _ => covered.extend(self.groups.iter().flat_map(|group| &group.set_up)),
        }
        let run = TestRun {
            test: self.test(verdict, context),
            covered,
        };
        self.held.retain(|held| held.test.name != run.test.name);
        session.progress().advance(1);
        match (run.test.failed(), started) {
            (true, false) => session.record_group(run),
            (true, true) if self.retries => self.held.push(run),
            _ => session.record(run),
        }
    }

    fn test(&self, verdict: Verdict<'_>, context: &Context<'_>) -> Test {
        let session = context.session;
        let mut test = Test::new(verdict.name, verdict.outcome);
        test.duration = verdict.duration;
        let source = context
            .sources
            .locate_test(&test.name, Path::new(&self.folder));
        test.file = source.and_then(|path| session.relative(path));
        if test.failed() {
            let mut failure = verdict.failure.into_owned();
            if self.timed_out {
                failure.insert_str(0, &session.explain_crash(&test.name, Ending::TimedOut));
            }
            test.failure = Some(failure.trim().to_owned());
        }
        for frame in verdict.frames.iter().filter(|frame| frame.line > 0) {
            let source = self.locate(&frame.class, &frame.file, context);
            let frame = source.and_then(|path| session.frame(path, frame.line));
            test.frames
                .extend(frame.filter(|frame| !test.frames.contains(frame)));
        }
        test
    }
}
