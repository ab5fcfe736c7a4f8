//! Runs the tests of the instrumented build.

use std::fs;
use std::path::Path;
use std::sync::Mutex;

use rustc_hash::FxHashSet;
use testsift_core::{ElementId, Outcome};

use super::attempt::Attempt;
use super::built::Built;
use super::profile::{Profiles, Reader, writing_to};
use super::sources::Sources;
use super::suite::{Harness, Suite};
use super::workspace::Workspace;
use super::{libtest, together};
use crate::session::{Session, TestRun};
use crate::threads::lock;
use crate::{Error, Warning};

/// The names of a batch go on one command line, and its rows wait in memory.
const LARGEST_BATCH: usize = 512;
/// A harness of the project's own makes all its tests at every start, often from a large file.
const MOST_RESTARTS: usize = 100;

/// Tests of one suite that one worker runs in a row.
struct Batch<'a> {
    suite: usize,
    tests: Vec<&'a str>,
}

pub(super) struct Measuring<'a> {
    pub(super) session: &'a Session<'a>,
    pub(super) workspace: &'a Workspace,
    pub(super) sources: &'a Sources,
    pub(super) built: &'a Built,
    pub(super) reader: Reader<'a>,
    /// It gets the names of the tests that have a process of their own.
    pub(super) isolated: &'a Mutex<FxHashSet<String>>,
}

impl<'a> Measuring<'a> {
    pub(super) fn run(&self) -> Result<(), Error> {
        let session = self.session;
        let scratch = session.fresh_folder("profiles")?;
        let elements = self.reader.map.elements(session);
        let jobs = self.jobs();
        let batches = self.batches(jobs);
        let count = batches.iter().map(|batch| batch.tests.len() as u64).sum();
        session.progress().begin("Running tests", Some(count));
        // For each suite. Using a profile again saves writing it, and reading its layout.
        let idle = Vec::from_iter(self.built.suites.iter().map(|_| Mutex::new(Vec::new())));
        session.record_each(&batches, jobs, |number, batch| {
            let used = lock(&idle[batch.suite]).pop();
            let mut profiles = match used {
                Some(profiles) => profiles,
                None => Profiles::new(
                    session.fresh_folder(&format!("profiles/{number}"))?,
                    self.reader,
                ),
            };
            let results = self.batch(batch, &mut profiles, &elements, &scratch);
            lock(&idle[batch.suite]).push(profiles);
            results
        })?;
        drop(idle);
        // A server that a test has left behind may still write there.
        let _ = fs::remove_dir_all(&scratch);
        Ok(())
    }

    fn jobs(&self) -> usize {
        let threads = || {
            let typed = self.built.suites.iter().find_map(|suite| suite.threads);
            let variable = self.workspace.variable(self.session, "RUST_TEST_THREADS");
            (typed.or(self.workspace.invocation.nextest_threads()))
                .or_else(|| variable?.parse().ok())
        };
        let in_turns = || self.sources.any(|outline| outline.takes_turns).then_some(1);
        let chosen = self
            .session
            .requested_jobs()
            .or_else(threads)
            .or_else(in_turns);
        chosen.unwrap_or_else(|| self.session.jobs()).max(1)
    }

    fn batches(&self, jobs: usize) -> Vec<Batch<'a>> {
        // In one process, libtest chooses the order.
        let may_share = self.session.selection().order.is_none()
            && !self.session.options().fail_fast
            && !self.workspace.invocation.is_nextest();
        // And only the first test to use a lazy static runs the lines that make it.
        let keeps_state = self.sources.any(|outline| outline.keeps_state);
        let mut batches = Vec::new();
        for of_suite in (self.built.selected(self.session)).chunk_by(|one, next| one.0 == next.0) {
            let suite = of_suite[0].0;
            let own = &self.built.suites[suite];
            let is_costly = || of_suite.len() > MOST_RESTARTS && own.program.has_own_harness();
            let shares = may_share && own.harness == Harness::Libtest;
            let size = match shares && (!keeps_state || is_costly()) {
                true => of_suite.len().div_ceil(jobs).min(LARGEST_BATCH),
                false => 1,
            };
            batches.extend(of_suite.chunks(size).map(|chunk| Batch {
                suite,
                tests: chunk.iter().map(|&(_, test)| test).collect(),
            }));
        }
        batches
    }

    fn batch(
        &self,
        batch: &Batch<'_>,
        profiles: &mut Profiles<'_>,
        elements: &[ElementId],
        scratch: &Path,
    ) -> Result<Vec<TestRun>, Error> {
        let (session, suite) = (self.session, &self.built.suites[batch.suite]);
        let settled = match batch.tests.len() {
            1 => vec![None],
            _ => together::run(session, suite, &batch.tests, profiles)?,
        };
        let mut attempts = Vec::new();
        for (&test, settled) in batch.tests.iter().zip(settled) {
            match settled {
                Some(attempt) => attempts.push((test, attempt)),
                None if session.has_seen_enough() => {}
                None => attempts.push((test, self.alone(suite, test, profiles)?)),
            }
        }
        let knows_stops = self.workspace.tools.runtime.is_some();
        if !knows_stops && !session.has_seen_enough() {
            self.add_backtraces(suite, &mut attempts, scratch)?;
        }
        let result = |(name, attempt): (&str, Attempt)| {
            let test = attempt.test(session, self.sources, &suite.program, name);
            let mut lines = Vec::from_iter(attempt.lines());
            if knows_stops && attempt.has_vanished() {
                session.warn(Warning::StopUnseen {
                    test: test.name.clone(),
                });
            }
            if !knows_stops && test.failed() {
                session.warn(Warning::StopsUnknown);
                // A count that is derived from what comes after a panic can be zero.
                let frames = test.frames.iter();
                lines.extend(frames.filter_map(|it| self.reader.map.line(&it.file, it.line)));
            }
            let covered = lines.iter().map(|&line| elements[line as usize]).collect();
            TestRun { test, covered }
        };
        Ok(attempts.into_iter().map(result).collect())
    }

    fn alone(
        &self,
        suite: &Suite,
        test: &str,
        profiles: &mut Profiles<'_>,
    ) -> Result<Attempt, Error> {
        let writing = |command| writing_to(profiles.folder(), &command);
        let mut attempt = suite.run_alone(self.session, test, writing)?;
        attempt.trace = profiles.take()?;
        lock(self.isolated).insert(suite.program.full_name(test));
        self.session.progress().advance(1);
        Ok(attempt)
    }

    /// Without the runtime, a test that panics outside test code runs again for its backtrace.
    /// Asking for those in the first run would slow every test that expects a panic.
    fn add_backtraces(
        &self,
        suite: &Suite,
        attempts: &mut [(&str, Attempt)],
        scratch: &Path,
    ) -> Result<(), Error> {
        let is_in_test = |(path, line): (&str, u32)| {
            let frame = suite.program.frame(self.session, path, line);
            frame.is_some_and(|frame| self.sources.is_test_code(&frame))
        };
        let lacks_one = |attempt: &Attempt| {
            attempt.outcome == Outcome::Failed
                && attempt.crash.is_none()
                && !attempt.printed.contains("stack backtrace:")
                && !libtest::places(&attempt.printed).all(is_in_test)
        };
        let lacking = Vec::from_iter(attempts.iter_mut().filter(|it| lacks_one(&it.1)));
        if lacking.is_empty() || suite.harness != Harness::Libtest {
            return Ok(());
        }
        let names: Vec<&str> = lacking.iter().map(|(test, _)| *test).collect();
        let finished = writing_to(scratch, &suite.command(&["--test-threads=1"], &names))
            .envs([("RUST_BACKTRACE", "1"), ("RUST_LIB_BACKTRACE", "0")])
            .time_limit(self.session.longest_limit())
            .run()?;
        let output = finished.stdout_text();
        for (test, attempt) in lacking {
            if let Some(printed) = libtest::captured(&output, test) {
                attempt.printed = printed.to_owned();
            }
        }
        Ok(())
    }
}
