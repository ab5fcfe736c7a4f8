//! `cargo test`, through rustc's own instrumentation, with no LLVM tool.

mod arguments;
mod compile;
mod coverage_map;
mod libtest;
mod outline;
mod profile;
mod sources;
mod suite;
mod together;

use std::fs;
use std::path::Path;
use std::sync::Mutex;

use testsift_core::{Frame, Test};

use self::compile::Program;
use self::coverage_map::CoverageMap;
use self::profile::Profiles;
use self::sources::Sources;
use self::suite::{Attempt, Harness, Suite};
use crate::Error;
use crate::framework::Framework;
use crate::session::{Session, TestRun, lock};

/// The names of a batch go on one command line, and its rows wait in memory.
const LARGEST_BATCH: usize = 512;

pub(crate) struct Cargo;

impl Framework for Cargo {
    fn name(&self) -> &'static str {
        "cargo"
    }

    fn detects(&self, root: &Path) -> bool {
        root.join("Cargo.toml").is_file()
    }

    fn owns_command(&self, words: &[String]) -> bool {
        arguments::is_cargo_command(words)
    }

    fn prepare(&self, _: &Session<'_>) -> Result<Box<dyn crate::framework::Prepared + '_>, Error> {
        Ok(Box::new(crate::framework::Unsplit(self)))
    }

    fn run(&self, session: &Session<'_>) -> Result<(), Error> {
        session.progress().begin("Building tests", None);
        let build = compile::build(session)?;
        let mut sources = Sources::of(session, &build.artifacts);
        let map = if session.is_measuring() {
            CoverageMap::read(&build.artifacts, &mut sources)
        } else {
            CoverageMap::default()
        };
        let scratch = session.fresh_folder("profiles")?;
        let suites = (build.programs.iter())
            .map(|program| Suite::list(session, program, &scratch))
            .collect::<Result<Vec<_>, _>>()?;
        let run = Run {
            session,
            sources: &sources,
            map: &map,
            idle_profiles: suites.iter().map(|_| Mutex::default()).collect(),
            suites: &suites,
            scratch: &scratch,
        };
        run.all()?;
        drop(run);
        fs::remove_dir_all(&scratch).map_err(Error::io(&scratch))
    }
}

/// Tests of one suite that one worker runs in a row.
struct Batch<'a> {
    suite: usize,
    tests: Vec<&'a str>,
}

struct Run<'a> {
    session: &'a Session<'a>,
    sources: &'a Sources<'a>,
    map: &'a CoverageMap,
    suites: &'a [Suite<'a>],
    /// Holds the folders of profiles, and the profiles that nobody reads.
    scratch: &'a Path,
    /// For each suite. Using a profile again saves writing it, and reading its layout.
    idle_profiles: Vec<Mutex<Vec<Profiles<'a>>>>,
}

impl<'a> Run<'a> {
    fn all(&self) -> Result<(), Error> {
        let jobs = self.jobs();
        let batches = self.batches(jobs);
        let count = batches.iter().map(|batch| batch.tests.len() as u64).sum();
        self.session.progress().begin("Running tests", Some(count));
        self.session
            .record_each(&batches, jobs, |number, batch| self.batch(number, batch))
    }

    fn jobs(&self) -> usize {
        let threads = || {
            let typed = self.suites.iter().find_map(|suite| suite.threads);
            typed.or_else(|| self.session.variable("RUST_TEST_THREADS")?.parse().ok())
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
        let mut tests: Vec<(String, usize, &str)> = Vec::new();
        for (index, suite) in self.suites.iter().enumerate() {
            tests.extend(
                suite
                    .tests
                    .iter()
                    .map(|test| (suite.full_name(test), index, test.as_str())),
            );
        }
        self.session
            .selection()
            .arrange(&mut tests, |(name, ..)| name);
        // In one process, libtest chooses the order, and only the first test to use a lazy static
        // runs the lines that make it.
        let may_share = self.session.selection().order.is_none()
            && !self.session.options().fail_fast
            && !self.sources.any(|outline| outline.keeps_state);

        let mut batches = Vec::new();
        for of_suite in tests.chunk_by(|one, next| one.1 == next.1) {
            let suite = of_suite[0].1;
            let size = if may_share && self.suites[suite].harness == Harness::Libtest {
                of_suite.len().div_ceil(jobs).min(LARGEST_BATCH)
            } else {
                1
            };
            batches.extend(of_suite.chunks(size).map(|chunk| Batch {
                suite,
                tests: chunk.iter().map(|&(_, _, test)| test).collect(),
            }));
        }
        batches
    }

    fn batch(&self, number: usize, batch: &Batch<'_>) -> Result<Vec<TestRun>, Error> {
        let (suite, tests) = (&self.suites[batch.suite], &batch.tests);
        let idle = lock(&self.idle_profiles[batch.suite]).pop();
        let mut profiles = match idle {
            Some(profiles) => profiles,
            None => Profiles::new(
                self.session.fresh_folder(&format!("profiles/{number}"))?,
                self.map,
            ),
        };
        let settled = match tests.len() {
            1 => vec![None],
            _ => together::run(self.session, suite, tests, &mut profiles)?,
        };
        let mut attempts = Vec::new();
        for (test, settled) in tests.iter().zip(settled) {
            attempts.push(match settled {
                Some(attempt) => attempt,
                None => suite
                    .run_alone(test, &mut profiles)
                    .inspect(|_| self.session.progress().advance(1))?,
            });
        }
        lock(&self.idle_profiles[batch.suite]).push(profiles);
        if self.session.is_measuring() {
            let lacking = (tests.iter().copied().zip(&mut attempts))
                .filter(|(_, attempt)| self.lacks_backtrace(suite.program, attempt));
            suite.add_backtraces(lacking.collect(), self.scratch)?;
        }
        let results = tests.iter().zip(attempts);
        Ok(results
            .map(|(test, attempt)| self.result(suite, test, attempt))
            .collect())
    }

    /// A backtrace can take longer than the whole suite, and a test's own assertion needs none.
    fn lacks_backtrace(&self, program: &Program, attempt: &Attempt) -> bool {
        let is_in_test = |(path, line)| {
            self.frame(program, path, line)
                .is_some_and(|frame| self.sources.is_test_code(&frame))
        };
        attempt.crash.is_none()
            && !attempt.printed.contains("stack backtrace:")
            && !libtest::places(&attempt.printed).all(is_in_test)
    }

    fn result(&self, suite: &Suite<'_>, name: &str, attempt: Attempt) -> TestRun {
        let mut test = Test::new(suite.full_name(name), attempt.outcome);
        test.duration = Some(attempt.duration);
        if let Some((file, line)) = self.sources.place_of(&suite.program.target, name) {
            (test.file, test.line) = (Some(file.clone()), Some(*line));
        }
        let mut covered = attempt.covered;
        if test.failed() {
            let parts = [
                libtest::message(&attempt.printed),
                attempt.crash.unwrap_or_default(),
            ];
            test.failure = Some(parts.join("\n").trim().to_owned()).filter(|text| !text.is_empty());
            for (path, line) in libtest::places(&attempt.printed) {
                let frame = self.frame(suite.program, path, line);
                test.frames
                    .extend(frame.filter(|frame| !test.frames.contains(frame)));
            }
            // A count that is derived from what comes after a panic can be zero.
            covered.extend(
                test.frames
                    .iter()
                    .filter_map(|frame| self.map.line_of(frame)),
            );
        }
        TestRun { test, covered }
    }

    /// Backtraces start their paths at the package, with `./`, and panic messages at the workspace.
    fn frame(&self, program: &Program, path: &str, line: u32) -> Option<Frame> {
        let start = if path.starts_with('.') {
            &program.folder
        } else {
            &program.workspace
        };
        let path = start.join(path);
        self.session.frame(&path, line).filter(|_| path.is_file())
    }
}
