//! From a job that has ended to the records of its tests.

use std::path::Path;
use std::time::Duration;

use testsift_core::{Outcome, Test};
use testsift_process::Ending;

use super::build::Build;
use super::job::{Job, Running};
use crate::Error;
use crate::c::cases::{Case, googletest};
use crate::c::recorder::{Recorder, Telling};
use crate::session::{Session, TestRun};

/// Words of CTest's verdicts.
const CRASHES: [&str; 3] = ["Exception", "aborted", "Timeout"];

#[derive(Clone, Copy)]
pub(super) enum End<'a> {
    /// CTest's words for it.
    Verdict(&'a str),
    /// We stopped it.
    Stopped,
}

/// A job's tests, and jobs for the cases that a crash has kept from running.
pub(super) type Ended<'a> = (Vec<TestRun>, Vec<Job<'a>>);

pub(super) struct Results<'a> {
    session: &'a Session<'a>,
    build: &'a Build,
    recorder: Recorder<'a>,
}

impl<'a> Results<'a> {
    pub(super) fn new(session: &'a Session<'a>, build: &'a Build) -> Self {
        Self {
            session,
            build,
            recorder: Recorder::new(session, &build.tree, &build.folder),
        }
    }

    pub(super) fn of(
        &mut self,
        running: &Running<'a>,
        end: End<'_>,
        records: &Path,
    ) -> Result<Ended<'a>, Error> {
        let job = &running.job;
        let mut tests = Vec::new();
        for (case, outcome, duration, output) in &running.ended {
            tests.push(self.test(
                job.name_of(case),
                Some(case),
                *outcome,
                *duration,
                &output.text(),
            ));
        }
        let output = running.output.text();
        let mut outcome = match end {
            End::Verdict(verdict) => outcome(verdict),
            End::Stopped => Outcome::Failed,
        };
        let case = running
            .case
            .or(job.cases.first().copied().filter(|_| job.cases.len() == 1));
        if let (Some(case), Outcome::Passed) = (case, outcome) {
            let said = output
                .lines()
                .filter_map(googletest::event)
                .find_map(|event| event.1);
            outcome = said.unwrap_or(if case.is_disabled() {
                Outcome::Skipped
            } else {
                outcome
            });
        }
        let is_left =
            |it: &&Case| !running.has_ended(it) && case.is_none_or(|case| !std::ptr::eq(case, *it));
        let mut left = Vec::from_iter(job.cases.iter().copied().filter(is_left));
        let has_failed_case = tests.iter().any(Test::failed);
        // With brief output, a program does not name the cases that pass.
        if running.case.is_none() && (outcome != Outcome::Failed || has_failed_case) {
            for case in left.drain(..) {
                let is_skipped = case.is_disabled() || outcome == Outcome::Skipped;
                let outcome = if is_skipped {
                    Outcome::Skipped
                } else {
                    Outcome::Passed
                };
                tests.push(self.test(job.name_of(case), Some(case), outcome, Duration::ZERO, ""));
            }
        }
        let mut runs = Vec::from_iter(tests.into_iter().map(|test| TestRun {
            test,
            covered: Vec::new(),
        }));
        let is_named = (self.session.selection().only.iter()).any(|it| it.contains(&job.test.name));
        let is_own_failure =
            outcome == Outcome::Failed && (!has_failed_case || matches!(end, End::Stopped));
        if case.is_some() || job.cases.is_empty() || is_own_failure || is_named {
            let kind = job.kind.filter(|_| case.is_some());
            let output = kind.map_or(&*output, |kind| kind.failure(&output));
            let test = self.test(
                running.name(),
                case,
                outcome,
                running.latest.elapsed(),
                output,
            );
            runs.push(self.with_records(test, end, records)?);
        }
        // Without a case to blame, starting the program again would end the same way.
        let again = running.case.map(|_| job.for_cases(&left));
        Ok((runs, again.unwrap_or_default()))
    }

    fn test(
        &self,
        name: String,
        case: Option<&Case>,
        outcome: Outcome,
        duration: Duration,
        output: &str,
    ) -> Test {
        let mut test = match case {
            Some(case) => case.test(self.session, name, outcome),
            None => Test::new(name, outcome),
        };
        test.duration = Some(duration);
        if test.failed() {
            (self.build.tree).give_failure(self.session, &mut test, output, &self.build.folder);
        }
        test
    }

    fn with_records(
        &mut self,
        mut test: Test,
        end: End<'_>,
        records: &Path,
    ) -> Result<TestRun, Error> {
        let record = self.recorder.take(records)?;
        if let Some(output) = &test.failure {
            let (ending, has_crashed) = match end {
                End::Stopped => (
                    self.session.explain_crash(&test.name, Ending::TimedOut),
                    true,
                ),
                End::Verdict(verdict) => (
                    format!(
                        "ctest: {}",
                        verdict.replace("***", " ").trim().trim_end_matches(':')
                    ),
                    CRASHES.iter().any(|it| verdict.contains(it)),
                ),
            };
            let telling = if has_crashed {
                Telling::All
            } else {
                googletest::telling(output)
            };
            record.explain(self.session, &mut test, &ending, telling);
        }
        let covered = record.covered;
        Ok(TestRun { test, covered })
    }
}

pub(super) fn outcome(verdict: &str) -> Outcome {
    match verdict.trim_start_matches('*') {
        "Passed" => Outcome::Passed,
        "Not Run (Disabled)" => Outcome::Skipped,
        other if other.starts_with("Skipped") => Outcome::Skipped,
        _ => Outcome::Failed,
    }
}
