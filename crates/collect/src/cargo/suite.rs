//! The tests of one program, and how to run one of them in a process of its own.

use std::path::Path;
use std::time::Duration;

use testsift_core::{ElementId, Outcome};
use testsift_process::Command;

use super::arguments::take_option;
use super::compile::Program;
use super::libtest;
use super::profile::{Profiles, writing_to};
use crate::Error;
use crate::session::Session;

/// A program that cannot list its tests is one test, and gets this many times the limit of one.
const WHOLE_PROGRAM_ALLOWANCE: u32 = 10;
/// These choose how results are printed, which is ours to choose.
const OUTPUT_FLAGS: [&str; 5] = [
    "-q",
    "--quiet",
    "--nocapture",
    "--no-capture",
    "--show-output",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Harness {
    Libtest,
    /// It knows `--list` and `--exact`, as libtest-mimic and criterion do.
    Lookalike,
    /// It only has an exit code.
    None,
}

pub(super) struct Suite<'a> {
    session: &'a Session<'a>,
    pub(super) program: &'a Program,
    pub(super) harness: Harness,
    /// Those that pass the user's filters.
    pub(super) tests: Vec<String>,
    /// The user's `--test-threads`.
    pub(super) threads: Option<usize>,
}

/// How a test went.
pub(super) struct Attempt {
    pub(super) outcome: Outcome,
    pub(super) duration: Duration,
    pub(super) covered: Vec<ElementId>,
    /// What it printed, if it failed.
    pub(super) printed: String,
    /// Why its process ended under it.
    pub(super) crash: Option<String>,
}

impl<'a> Suite<'a> {
    pub(super) fn list(
        session: &'a Session<'a>,
        program: &'a Program,
        scratch: &Path,
    ) -> Result<Self, Error> {
        let mut arguments = program.arguments.clone();
        arguments.retain(|word| !OUTPUT_FLAGS.contains(&word.as_str()));
        take_option(&mut arguments, "--format");
        let threads = take_option(&mut arguments, "--test-threads");
        let listing = writing_to(scratch, &program.command)
            .arg("--list")
            .args(&arguments)
            .output_limit(usize::MAX)
            .time_limit(
                session
                    .longest_limit()
                    .saturating_mul(WHOLE_PROGRAM_ALLOWANCE),
            )
            .run()?;
        let list = listing.stdout_text();
        let mut tests: Vec<String> = libtest::listed(&list).map(String::from).collect();
        let harness = if listing.success() && libtest::has_totals(&list) {
            Harness::Libtest
        } else if listing.success() && !tests.is_empty() {
            Harness::Lookalike
        } else if listing
            .stderr_text()
            .starts_with("error: Unrecognized option")
        {
            return Err(Error::runner_failed(&program.name, &listing));
        } else {
            tests = vec!["main".to_owned()];
            Harness::None
        };
        // The harness runs every test of a name at once.
        let mut seen = rustc_hash::FxHashSet::default();
        tests.retain(|test| seen.insert(test.clone()));
        Ok(Self {
            session,
            program,
            harness,
            tests,
            threads: threads.and_then(|threads| threads.parse().ok()),
        })
    }

    pub(super) fn full_name(&self, test: &str) -> String {
        format!("{} {test}", self.program.name)
    }

    /// The command that runs these tests and no others.
    pub(super) fn command(&self, options: &[&str], tests: &[&str], profiles: &Path) -> Command {
        let command = writing_to(profiles, &self.program.command);
        let typed = self.program.arguments.iter();
        if self.harness == Harness::None {
            return command.args(typed);
        }
        command
            .args(typed.filter(|word| matches!(word.as_str(), "--ignored" | "--include-ignored")))
            .args(options)
            .args(["--exact", "--"])
            .args(tests)
    }

    pub(super) fn run_alone(
        &self,
        test: &str,
        profiles: &mut Profiles<'_>,
    ) -> Result<Attempt, Error> {
        let allowance = if self.harness == Harness::None {
            WHOLE_PROGRAM_ALLOWANCE
        } else {
            1
        };
        // Captured output would be lost in a crash.
        let finished = self
            .command(&["--nocapture"], &[test], profiles.folder())
            .time_limit(self.session.longest_limit().saturating_mul(allowance))
            .run()?;
        let output = finished.stdout_text();
        let totals = libtest::totals(&output);
        let has_crashed =
            finished.timed_out() || (totals.is_none() && self.harness == Harness::Libtest);
        let outcome = match totals {
            _ if has_crashed || !finished.success() => Outcome::Failed,
            Some((0, 0)) => Outcome::Skipped,
            _ => Outcome::Passed,
        };
        let mut printed = String::new();
        if outcome == Outcome::Failed {
            printed = finished.stderr_text().into_owned();
            printed += libtest::captured(&output, test).unwrap_or_default();
            if printed.trim().is_empty() && self.harness != Harness::Libtest {
                printed = finished.tail(40);
            }
        }
        Ok(Attempt {
            outcome,
            duration: finished.duration,
            covered: profiles.take()?,
            printed,
            crash: has_crashed.then(|| {
                self.session
                    .explain_crash(&self.full_name(test), finished.ending)
            }),
        })
    }

    /// Runs failed tests again for their backtraces. Asking for those in the first run would slow
    /// every test that expects a panic, and change what the programs under test print.
    pub(super) fn add_backtraces(
        &self,
        lacking: Vec<(&str, &mut Attempt)>,
        scratch: &Path,
    ) -> Result<(), Error> {
        if lacking.is_empty() || self.harness != Harness::Libtest {
            return Ok(());
        }
        let names: Vec<&str> = lacking.iter().map(|(test, _)| *test).collect();
        let finished = self
            .command(&["--test-threads=1"], &names, scratch)
            .env("RUST_BACKTRACE", "1")
            .env("RUST_LIB_BACKTRACE", "0")
            .env_remove("RUST_TEST_NOCAPTURE")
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
