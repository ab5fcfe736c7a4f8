//! The tests' outcomes and hits, over all rounds.

use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};
use testsift_core::{ElementId, Outcome, Test};
use testsift_process::Finished;

use super::plan::{SEPARATOR, TABLES, file_of};
use super::results::{FileResults, TestResult};
use crate::Error;
use crate::journal::Hits;
use crate::probes::{ProbeLines, Table};
use crate::session::{Session, TestRun};
use crate::turns::Turn;

/// How much of a command's output may explain its failure.
const SHOWN_LINES: usize = 40;

pub(super) struct Ledger<'a> {
    session: &'a Session<'a>,
    pub(super) hits: Hits,
    /// Each with the turns whose hits are its own.
    tests: Vec<(Test, Vec<Turn>)>,
    positions: FxHashMap<String, usize>,
    /// Tests that took their process down.
    lost: FxHashSet<String>,
    command: Option<Test>,
}

impl<'a> Ledger<'a> {
    pub(super) fn new(session: &'a Session<'a>) -> Self {
        Self {
            session,
            hits: Hits::default(),
            tests: Vec::new(),
            positions: FxHashMap::default(),
            lost: FxHashSet::default(),
            command: None,
        }
    }

    pub(super) fn lost(&self) -> impl Iterator<Item = &String> {
        self.lost.iter()
    }

    pub(super) fn add_file(&mut self, results: &FileResults) {
        let file = self.session.relative(&results.path);
        for result in &results.tests {
            self.add_result(result, file.clone());
        }
        // A file or a group that is asked for by name needs an answer, also when all is well.
        let only = self
            .session
            .selection()
            .only
            .as_ref()
            .filter(|_| !results.has_failure());
        let suites = results.tests.iter().flat_map(|result| &result.suites);
        for suite in suites.filter(|suite| only.is_some_and(|only| only.contains(*suite))) {
            self.add(Test::new(suite, Outcome::Passed), Vec::new());
        }
    }

    pub(super) fn add_result(&mut self, result: &TestResult, file: Option<String>) {
        let mut test = result.to_test(self.session);
        test.file = file;
        let suites = result.suites.iter().cloned().map(Turn::Suite);
        self.add(
            test,
            suites.chain([Turn::Test(result.name.clone())]).collect(),
        );
    }

    /// `turn` is the one that never ended.
    pub(super) fn add_lost(&mut self, test: Test, turn: &Turn) {
        let name = &test.name;
        let around = name.match_indices(SEPARATOR).map(|(at, _)| &name[..at]);
        let suites = around
            .chain([file_of(name)])
            .map(|suite| Turn::Suite(suite.to_owned()));
        let turns = suites.chain([turn.clone()]).collect();
        self.lost.insert(name.clone());
        self.add(test, turns);
    }

    /// The user's command as a test, for a failure that is none of its tests'.
    pub(super) fn add_command(&mut self, name: &str, finished: &Finished) {
        let mut test = Test::new(name, Outcome::Passed);
        if !finished.success() {
            let output = finished.tail(SHOWN_LINES);
            test.outcome = Outcome::Failed;
            test.frames = self.session.frames_in(&output);
            test.failure = Some(format!(
                "the command {} outside its tests\n{output}",
                finished.ending
            ));
        }
        self.command.get_or_insert(test);
    }

    /// A script may run a test more than once, as in two environments. The worst outcome stands.
    fn add(&mut self, test: Test, turns: Vec<Turn>) {
        match self.positions.entry(test.name.clone()) {
            Entry::Vacant(new) => {
                new.insert(self.tests.len());
                self.tests.push((test, turns));
            }
            Entry::Occupied(position) => {
                let (known, file) = (&mut self.tests[*position.get()].0, test.file.clone());
                if !known.failed() && test.outcome != Outcome::Skipped {
                    *known = test;
                }
                known.file = known.file.take().or(file);
            }
        }
    }

    /// Hands it all to the session. It is an error if every file failed before a line had run.
    pub(super) fn close(mut self, runner: &str) -> Result<(), Error> {
        let (session, selection) = (self.session, self.session.selection());
        let (mut tables, mut anything_ran) = (FxHashMap::default(), !self.lost.is_empty());
        let first_failure = self.tests.iter().find_map(|(test, _)| test.failure.clone());
        for (test, turns) in std::mem::take(&mut self.tests) {
            let covered = match test.outcome {
                Outcome::Skipped => Vec::new(),
                _ => self.covered(&turns, &mut tables)?,
            };
            let is_file = file_of(&test.name) == test.name;
            anything_ran |= !is_file || !covered.is_empty();
            match is_file && !selection.skip.contains(&test.name) {
                true => session.record_group(TestRun { test, covered }),
                false => session.record_from_shard(TestRun { test, covered }),
            }
        }
        if let Some(test) = self
            .command
            .filter(|test| !selection.skip.contains(&test.name))
        {
            session.record_group(TestRun {
                test,
                covered: Vec::new(),
            });
        }
        let is_all = selection.only.is_none() && selection.shard.is_none();
        match first_failure.filter(|_| !anything_ran && is_all && session.is_measuring()) {
            Some(output) => Err(Error::BuildFailed {
                tool: runner.to_owned(),
                output,
            }),
            None => Ok(()),
        }
    }

    fn covered(
        &self,
        turns: &[Turn],
        tables: &mut FxHashMap<String, ProbeLines>,
    ) -> Result<Vec<ElementId>, Error> {
        let mut covered = Vec::new();
        for (key, probes) in turns.iter().flat_map(|turn| self.hits.of(turn)) {
            let lines = match tables.entry(key.to_owned()) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    let path = self
                        .session
                        .folder()
                        .join(TABLES)
                        .join(format!("{key}.json"));
                    new.insert(Table::read(&path)?.register(self.session)?)
                }
            };
            covered.extend(lines.of(probes));
        }
        Ok(covered)
    }
}
