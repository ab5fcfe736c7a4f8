//! The tests of one program, and how to run one of them in a process of its own.

use std::time::Duration;

use testsift_core::Outcome;
use testsift_process::Command;

use super::arguments::take_option;
use super::attempt::Attempt;
use super::libtest;
use super::program::Program;
use crate::Error;
use crate::session::Session;

/// The name of a program's one test if it cannot list any, and of a failure that is no test's.
pub(super) const WHOLE: &str = "main";
/// A program that cannot list its tests gets this many times the limit of one.
const WHOLE_PROGRAM_ALLOWANCE: u32 = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Harness {
    Libtest,
    /// It knows `--list` and `--exact`, as libtest-mimic and criterion do.
    Lookalike,
    /// It only has an exit code.
    None,
}

pub(super) struct Suite {
    pub(super) program: Program,
    pub(super) harness: Harness,
    /// Those that pass the user's filters.
    pub(super) tests: Vec<String>,
    /// The user's `--test-threads`.
    pub(super) threads: Option<usize>,
}

impl Suite {
    /// Another build of the same program may have `listed` its tests already.
    pub(super) fn list(
        session: &Session<'_>,
        program: Program,
        listed: Option<&Self>,
    ) -> Result<Self, Error> {
        let mut arguments = program.arguments.clone();
        let threads = take_option(&mut arguments, "--test-threads").pop();
        let (harness, tests) = match listed {
            Some(listed) => (listed.harness, listed.tests.clone()),
            None => ask(session, &program, &arguments)?,
        };
        Ok(Self {
            program,
            harness,
            tests,
            threads: threads.and_then(|threads| threads.parse().ok()),
        })
    }

    /// The command that runs these tests and no others.
    pub(super) fn command(&self, options: &[&str], tests: &[&str]) -> Command {
        let command = self.program.command.clone();
        if self.harness == Harness::None {
            return command.args(&self.program.arguments);
        }
        (command.args(self.program.ignoring()).args(options))
            .args(["--exact", "--"])
            .args(tests)
    }

    pub(super) fn time_limit(&self, session: &Session<'_>, test: &str) -> Duration {
        let limit = session.time_limit(&self.program.full_name(test));
        match self.harness {
            Harness::None => limit.saturating_mul(WHOLE_PROGRAM_ALLOWANCE),
            _ => limit,
        }
    }

    pub(super) fn run_alone(
        &self,
        session: &Session<'_>,
        test: &str,
        adjust: impl FnOnce(Command) -> Command,
    ) -> Result<Attempt, Error> {
        let name = self.program.full_name(test);
        // Captured output would be lost in a crash.
        let command = adjust(self.command(&["--nocapture"], &[test]));
        session.begin(&name);
        let finished = command.time_limit(self.time_limit(session, test)).run()?;
        session.end(&name);
        let output = finished.stdout_text();
        let totals = libtest::totals(&output);
        let mut attempt = match totals {
            _ if finished.timed_out() => Attempt::crashed(session, &name, finished.ending),
            None if self.harness == Harness::Libtest => {
                Attempt::crashed(session, &name, finished.ending)
            }
            _ if !finished.success() => Attempt::new(Outcome::Failed),
            Some((0, 0)) => Attempt::new(Outcome::Skipped),
            _ => Attempt::new(Outcome::Passed),
        };
        attempt.duration = Some(finished.duration);
        if attempt.outcome == Outcome::Failed {
            attempt.printed = finished.stderr_text().into_owned();
            attempt.printed += libtest::captured(&output, test).unwrap_or_default();
            if attempt.printed.trim().is_empty() && self.harness != Harness::Libtest {
                attempt.printed = finished.tail(40);
            }
        }
        Ok(attempt)
    }
}

fn ask(
    session: &Session<'_>,
    program: &Program,
    arguments: &[String],
) -> Result<(Harness, Vec<String>), Error> {
    let limit = session.longest_limit();
    let listing = (program.command.clone().arg("--list").args(arguments))
        .output_limit(usize::MAX)
        .time_limit(limit.saturating_mul(WHOLE_PROGRAM_ALLOWANCE))
        .run()?;
    let list = listing.stdout_text();
    let mut tests: Vec<String> = libtest::listed(&list).map(String::from).collect();
    // The harness runs every test of a name at once.
    let mut seen = rustc_hash::FxHashSet::default();
    tests.retain(|test| seen.insert(test.clone()));
    if listing.success() && libtest::has_totals(&list) {
        Ok((Harness::Libtest, tests))
    } else if listing.success() && !tests.is_empty() {
        Ok((Harness::Lookalike, tests))
    } else if (listing.stderr_text()).starts_with("error: Unrecognized option") {
        Err(Error::runner_failed(&program.name, &listing))
    } else {
        Ok((Harness::None, vec![WHOLE.to_owned()]))
    }
}
