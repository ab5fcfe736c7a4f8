//! Starts the runner until every test file has its results.
//!
//! When a test hangs or ends its process, the files that were under way become suspects. They are
//! run again one at a time in careful mode, which shows the guilty test and its lines. That test is
//! then skipped, and the rest go on.

use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value, json};
use testsift_core::{ElementId, Outcome, Test};
use testsift_process::Finished;

use super::FileResults;
use super::invocation::Invocation;
use crate::Error;
use crate::journal::{self, Hits, Journal, Turn};
use crate::probes::{ProbeLines, Table};
use crate::session::{Session, TestRun};

/// Between a file, its groups and a title in a test's name.
const SEPARATOR: &str = " > ";
/// How much of the runner's output may explain a crash.
const SHOWN_LINES: usize = 20;

struct Rounds<'a> {
    session: &'a Session<'a>,
    runner: &'static str,
    invocation: &'a Invocation,
    table_folder: PathBuf,
    tables: FxHashMap<String, ProbeLines>,
    hits: Hits,
    done: FxHashSet<String>,
    suspects: Vec<String>,
    hanging: Vec<Turn>,
    /// Tests that took their process down.
    lost: FxHashMap<String, Test>,
    /// Whether anything ran: a test, or a line of the project.
    anything_ran: bool,
    first_failure: Option<String>,
}

pub(super) fn run(
    session: &Session<'_>,
    runner: &'static str,
    invocation: &Invocation,
) -> Result<(), Error> {
    let mut rounds = Rounds {
        session,
        runner,
        invocation,
        table_folder: session.fresh_folder("tables")?,
        tables: FxHashMap::default(),
        hits: Hits::default(),
        done: FxHashSet::default(),
        suspects: Vec::new(),
        hanging: Vec::new(),
        lost: FxHashMap::default(),
        anything_ran: false,
        first_failure: None,
    };
    while rounds.next()? && !session.has_seen_enough() {}
    match rounds.first_failure {
        Some(output)
            if !rounds.anything_ran
                && session.selection().only.is_none()
                && session.selection().shard.is_none() =>
        {
            Err(Error::BuildFailed {
                tool: runner.to_owned(),
                output,
            })
        }
        _ => Ok(()),
    }
}

fn file_of(test: &str) -> &str {
    test.split(SEPARATOR).next().unwrap_or(test)
}

impl Rounds<'_> {
    /// Starts the runner once, and tells whether it must be started again.
    fn next(&mut self) -> Result<bool, Error> {
        let careful = !self.suspects.is_empty();
        let (finished, journals) = self.start(careful)?;
        let (closed, mut abandoned): (Vec<_>, Vec<_>) =
            journals.into_iter().partition(|journal| journal.closed);
        abandoned.retain(|journal| journal.file.is_some());
        let mut results: Vec<FileResults> = closed
            .into_iter()
            .filter_map(|journal| journal.results)
            .collect();
        // Jest reports a file whose worker died as failed, without any of its tests.
        results.retain(|results| {
            !abandoned
                .iter()
                .any(|journal| journal.file.as_ref() == Some(&results.file))
        });
        results.sort_by_key(|results| results.finished);
        if abandoned.is_empty() && !finished.success() {
            self.explain_exit(&finished, &results)?;
        }
        for results in results {
            self.record(results)?;
        }

        let stalled = abandoned.iter().filter(|journal| journal.stalled);
        self.hanging
            .extend(stalled.map(|journal| journal.turn.clone()));
        if !careful {
            self.suspects = abandoned
                .into_iter()
                .filter_map(|journal| journal.file)
                .collect();
            self.suspects.retain(|file| !self.done.contains(file));
            return Ok(!self.suspects.is_empty());
        }
        if abandoned.is_empty() {
            self.done.extend(self.suspects.drain(..));
        }
        if let Some(journal) = abandoned.iter().max_by_key(|journal| journal.stalled) {
            self.convict(journal, &finished)?;
        }
        self.suspects.retain(|file| !self.done.contains(file));
        Ok(true)
    }

    fn start(&mut self, careful: bool) -> Result<(Finished, Vec<Journal>), Error> {
        let (session, call) = (self.session, &self.invocation.call);
        let folder = session.fresh_folder("journals")?;
        session.write("plan.json", self.plan(careful, &folder).to_string())?;
        let script = session.folder().join(format!("{}.cjs", self.runner));
        let command = session
            .command("node")
            .envs(&call.environment)
            .args(&call.node_flags)
            .arg(script)
            .merge_output();
        journal::follow(session, &command, &folder, &self.hanging, &mut self.hits)
    }

    /// See `plan.cjs`.
    fn plan(&self, careful: bool, journals: &Path) -> Value {
        let selection = self.session.selection();
        let only_files: Option<FxHashSet<&str>> = if careful {
            Some(self.suspects.iter().map(String::as_str).collect())
        } else {
            selection
                .only
                .as_ref()
                .map(|only| only.iter().map(|test| file_of(test)).collect())
        };
        let places = selection.order.as_ref().map(|order| {
            let mut places = FxHashMap::default();
            for (test, &place) in order {
                let first = places.entry(file_of(test)).or_insert(place);
                *first = place.min(*first);
            }
            places
        });
        json!({
            "root": self.session.root().to_string_lossy(),
            "runner": self.invocation.package.to_string_lossy(),
            "arguments": self.invocation.call.arguments,
            "journals": journals.to_string_lossy(),
            "tables": self.table_folder.to_string_lossy(),
            "coverage": self.session.is_measuring(),
            "careful": careful,
            "bail": u8::from(self.session.options().fail_fast),
            "jobs": if careful { Some(1) } else { self.session.requested_jobs() },
            "shard": selection.shard,
            "onlyFiles": only_files,
            "skippedFiles": self.done,
            "onlyTests": selection.only,
            "skippedTests": selection.skip.iter().chain(self.lost.keys()).collect::<Vec<_>>(),
            "places": places,
        })
    }

    /// A failing exit needs a failing test, or else the user must hear of it.
    fn explain_exit(&self, finished: &Finished, results: &[FileResults]) -> Result<(), Error> {
        let output = finished.stdout_text();
        let found_nothing = ["No tests found", "No test files found"]
            .iter()
            .any(|phrase| output.contains(phrase));
        if results.is_empty() && self.done.is_empty() && !found_nothing {
            return Err(Error::runner_failed(self.runner, finished));
        }
        let mut tests = results.iter().flat_map(|results| &results.tests);
        if !results.is_empty() && !tests.any(|result| result.to_test(self.session).failed()) {
            self.session.warn(format!(
                "{} {} for a reason outside its tests:\n{}",
                self.runner,
                finished.ending,
                finished.tail(SHOWN_LINES)
            ));
        }
        Ok(())
    }

    /// Counts the test whose turn it was as failed. Between tests, the whole file fails.
    fn convict(&mut self, journal: &Journal, finished: &Finished) -> Result<(), Error> {
        let file = journal.file.clone().unwrap_or_default();
        let mut test = Test::new(&file, Outcome::Failed);
        let output = if journal.stalled {
            String::new()
        } else {
            finished.tail(SHOWN_LINES)
        };
        test.failure = Some(
            format!("{}\n{output}", journal.cause_of_loss(self.session))
                .trim_end()
                .to_owned(),
        );
        test.duration = Some(if journal.stalled {
            self.session.longest_limit()
        } else {
            journal.length_of_turn()
        });
        self.anything_ran = true;
        match &journal.turn {
            Turn::Test(name) if !self.lost.contains_key(name) => {
                test.name.clone_from(name);
                self.lost.insert(name.clone(), test);
            }
            turn => {
                let covered = self.covered([turn.clone(), Turn::Suite(file.clone())])?;
                self.session.record_from_shard(TestRun { test, covered });
                self.done.insert(file);
            }
        }
        Ok(())
    }

    fn record(&mut self, results: FileResults) -> Result<(), Error> {
        let file = self.session.relative(&results.path);
        for result in &results.tests {
            let mut test = self
                .lost
                .remove(&result.name)
                .unwrap_or_else(|| result.to_test(self.session));
            test.file.clone_from(&file);
            let suites = result.suites.iter().cloned().map(Turn::Suite);
            let covered = match test.outcome {
                Outcome::Skipped => Vec::new(),
                _ => self.covered(suites.chain([Turn::Test(result.name.clone())]))?,
            };
            self.anything_ran |= result.name != results.file || !covered.is_empty();
            if self.first_failure.is_none() {
                self.first_failure.clone_from(&test.failure);
            }
            self.session.record_from_shard(TestRun { test, covered });
        }
        self.done.insert(results.file);
        Ok(())
    }

    fn covered(&mut self, turns: impl IntoIterator<Item = Turn>) -> Result<Vec<ElementId>, Error> {
        let mut covered = Vec::new();
        for (key, probes) in turns.into_iter().flat_map(|turn| self.hits.of(&turn)) {
            let lines = match self.tables.entry(key.to_owned()) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    let table = Table::read(&self.table_folder.join(format!("{key}.json")))?;
                    new.insert(table.register(self.session)?)
                }
            };
            covered.extend(lines.of(probes));
        }
        Ok(covered)
    }
}
