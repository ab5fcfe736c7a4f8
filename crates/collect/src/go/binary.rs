//! Runs one package's tests, and starts the binary again after a test that takes it down.

use std::fs;
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};
use testsift_core::{Outcome, Test};
use testsift_process::{Command, Finished};

use super::arguments::Arguments;
use super::build::Binary;
use super::log::{self, Log};
use crate::Error;
use crate::journal::{self, Hits, Journal, Turn};
use crate::probes::{ProbeLines, Table};
use crate::session::{Session, TestRun};

/// A pattern of more characters might not fit on a command line.
const LONGEST_PATTERN: usize = 8000;
/// A stack overflow prints hundreds of frames.
const LONGEST_REPORT: usize = 200;

/// Tests that one start of a binary can run.
pub(super) struct Batch<'a> {
    pub(super) binary: &'a Binary,
    /// Top-level tests; `None` for all.
    pub(super) tests: Option<Vec<String>>,
}

impl<'a> Batch<'a> {
    pub(super) fn whole(binary: &'a Binary) -> Self {
        Self {
            binary,
            tests: None,
        }
    }
}

pub(super) struct Runner<'a> {
    session: &'a Session<'a>,
    arguments: &'a Arguments,
    lines: ProbeLines,
    /// The file and line of each function, by its package's folder and its name.
    definitions: FxHashMap<(&'a Path, &'a str), (&'a Path, usize)>,
}

/// What is known of a batch, over all starts of its binary. Names lack the package.
#[derive(Default)]
struct Findings {
    tests: Vec<Test>,
    names: FxHashSet<String>,
    hits: Hits,
    /// Tests that took the binary down. The empty name stands for the package.
    lost: FxHashSet<String>,
    /// Tests that the next start is to skip.
    skipped: FxHashSet<String>,
}

impl<'a> Runner<'a> {
    pub(super) fn new(
        session: &'a Session<'a>,
        arguments: &'a Arguments,
        table: &'a Table,
    ) -> Result<Self, Error> {
        session.fresh_folder("runs")?;
        let definitions = table.functions.iter().filter_map(|function| {
            let file = table.files.get(function.file)?.as_path();
            Some((
                (file.parent()?, function.name.as_str()),
                (file, function.first),
            ))
        });
        Ok(Self {
            session,
            arguments,
            lines: table.register(session)?,
            definitions: definitions.collect(),
        })
    }

    fn command(&self, binary: &Binary) -> Command {
        let command = self
            .session
            .command(&binary.path)
            .current_dir(&binary.folder)
            .env("PWD", &binary.folder);
        command.env_remove("TESTSIFT_GO_NESTED").merge_output()
    }

    /// The top-level tests in source order; `None` if the binary dies before it can tell.
    pub(super) fn list(&self, binary: &Binary) -> Result<Option<Vec<String>>, Error> {
        let limit = self.session.setup_limit();
        let listing = self
            .command(binary)
            .arg("-test.list=^(Test|Fuzz|Example)")
            .time_limit(limit)
            .run()?;
        let text = listing.stdout_text();
        // TestMain may print, too.
        let tests = text.lines().filter(|line| {
            self.definitions
                .contains_key(&(binary.folder.as_path(), *line))
        });
        Ok(listing
            .success()
            .then(|| tests.map(str::to_owned).collect()))
    }

    pub(super) fn run(&self, index: usize, batch: &Batch<'_>) -> Result<(), Error> {
        let binary = batch.binary;
        let mut findings = Findings::default();
        let unwanted = self
            .session
            .selection()
            .skip
            .iter()
            .filter_map(|name| binary.short_name(name));
        findings.skipped.extend(unwanted.map(str::to_owned));
        let mut command = self.command(binary).args([
            "-test.v=test2json",
            "-test.paniconexit0",
            "-test.parallel=1",
        ]);
        if let Some(tests) = &batch.tests {
            let pattern = tests.join("|");
            let user_filters = self
                .arguments
                .test
                .iter()
                .any(|word| word.starts_with("-test.run="));
            if user_filters || pattern.len() > LONGEST_PATTERN {
                let wanted: FxHashSet<_> = tests.iter().collect();
                findings.skipped.extend(
                    self.list(binary)?
                        .into_iter()
                        .flatten()
                        .filter(|test| !wanted.contains(test)),
                );
            } else {
                command = command.arg(format!("-test.run=^({pattern})$"));
            }
        }
        if self.session.options().fail_fast {
            command = command.arg("-test.failfast");
        }
        if self.session.selection().order.is_some() {
            command = command.env("TESTSIFT_GO_ORDERED", "1");
        }
        self.run_to_the_end(
            index,
            binary,
            command.args(&self.arguments.test),
            &mut findings,
        )?;
        self.record(binary, &findings);
        Ok(())
    }

    fn run_to_the_end(
        &self,
        index: usize,
        binary: &Binary,
        mut command: Command,
        findings: &mut Findings,
    ) -> Result<(), Error> {
        // Without coverage there are no hits to lose.
        let mut careful = !self.session.is_measuring();
        let mut hanging = Vec::new();
        loop {
            let (finished, journal) = self.start(index, &command, &hanging, findings)?;
            let log = Log::parse(&finished.stdout_text());
            if log.complete || (finished.success() && journal.turn == Turn::Nobody) {
                let some_failed = log
                    .tests
                    .iter()
                    .any(|entry| entry.outcome == Some(Outcome::Failed));
                if !finished.success() && !some_failed {
                    self.session.warn(format!(
                        "{} {} after its tests had passed",
                        binary.import_path, finished.ending
                    ));
                }
                findings.absorb(log, &journal, None);
                return Ok(());
            }
            if log.tests.is_empty() && log.last_words.contains("Usage of ") {
                return Err(Error::runner_failed("go test", &finished));
            }

            let culprit = match &journal.turn {
                Turn::Test(name) => name.clone(),
                _ => String::new(),
            };
            let report: Vec<_> = log.last_words.lines().take(LONGEST_REPORT).collect();
            let failure = format!(
                "{}\n\n{}",
                report.join("\n"),
                journal.cause_of_loss(self.session)
            );
            findings.absorb(log, &journal, Some((&culprit, failure)));
            if journal.stalled {
                hanging.push(journal.turn);
            }
            if !careful {
                careful = true;
                command = command.env("TESTSIFT_GO_CAREFUL", "1");
            } else if culprit.is_empty()
                || self.session.options().fail_fast
                || !findings.skipped.insert(culprit)
            {
                return Ok(());
            }
        }
    }

    fn start(
        &self,
        index: usize,
        command: &Command,
        hanging: &[Turn],
        findings: &mut Findings,
    ) -> Result<(Finished, Journal), Error> {
        let folder = self.session.fresh_folder(&format!("runs/{index}"))?;
        let (journal, skipped) = (folder.join("journal"), folder.with_extension("skipped"));
        let names: Vec<&str> = findings.skipped.iter().map(String::as_str).collect();
        fs::write(&skipped, names.join("\n")).map_err(Error::io(&skipped))?;
        fs::write(&journal, "").map_err(Error::io(&journal))?;
        let command = command
            .clone()
            .env("TESTSIFT_GO_JOURNAL", &journal)
            .env("TESTSIFT_GO_SKIPPED", &skipped);
        let (finished, mut journals) =
            journal::follow(self.session, &command, &folder, hanging, &mut findings.hits)?;
        let journal = journals
            .pop()
            .ok_or_else(|| Error::runner_failed("go test", &finished))?;
        Ok((finished, journal))
    }

    /// A test with subtests is only their setup, unless it failed by itself.
    fn record(&self, binary: &Binary, findings: &Findings) {
        let mut parents = FxHashMap::<&str, Vec<&Test>>::default();
        for test in &findings.tests {
            ancestors(&test.name)
                .for_each(|ancestor| parents.entry(ancestor).or_default().push(test));
        }
        for found in &findings.tests {
            let name = if found.name.is_empty() {
                binary.import_path.clone()
            } else {
                binary.full_name(&found.name)
            };
            let below = parents
                .get(found.name.as_str())
                .map_or(&[][..], Vec::as_slice);
            let failed_by_itself = findings.lost.contains(&found.name)
                || (found.failed() && !below.iter().any(|test| test.failed()));
            let asked_for = self
                .session
                .selection()
                .only
                .as_ref()
                .is_some_and(|only| only.contains(&name));
            if !(below.is_empty() || failed_by_itself || asked_for) {
                continue;
            }
            let family = ancestors(&found.name)
                .chain(below.iter().chain([&found]).map(|test| test.name.as_str()));
            let turns = family
                .map(|name| Turn::Test(name.to_owned()))
                .chain([Turn::Nobody]);
            let hits = turns.flat_map(|turn| findings.hits.of(&turn));
            let covered = hits.flat_map(|(_, probes)| self.lines.of(probes)).collect();

            let mut test = found.clone();
            let top = found.name.split('/').next().unwrap_or_default();
            if let Some(&(file, line)) = self.definitions.get(&(binary.folder.as_path(), top)) {
                (test.file, test.line) = (self.session.relative(file), Some(line as u32));
            }
            let places = log::places(found.failure.as_deref().unwrap_or_default()).into_iter();
            let places = places
                .map(|(file, line)| (binary.folder.join(file), line))
                .filter(|(file, _)| file.is_file());
            test.frames = places
                .filter_map(|(file, line)| self.session.frame(file, line))
                .collect();
            test.name = name;
            self.session.record_from_shard(TestRun { test, covered });
        }
    }
}

/// `A/b/c` gives `A` and `A/b`.
fn ancestors(name: &str) -> impl Iterator<Item = &str> {
    name.match_indices('/').map(|(slash, _)| &name[..slash])
}

impl Findings {
    /// A test's first outcome stands, since that is the one that `go test` would report.
    fn absorb(&mut self, log: Log, journal: &Journal, crash: Option<(&str, String)>) {
        let culprit = crash.as_ref().map(|&(culprit, _)| culprit);
        let interrupted: Vec<&str> = culprit
            .into_iter()
            .flat_map(ancestors)
            .chain(culprit)
            .collect();
        let mut culprits_output = String::new();
        for entry in log.tests {
            if culprit == Some(&entry.name) {
                culprits_output = entry.output.replace(&log.last_words, "");
            }
            let is_new =
                !self.skipped.contains(&entry.name) && !interrupted.contains(&entry.name.as_str());
            if let (true, Some(outcome)) = (is_new, entry.outcome) {
                let mut test = Test::new(entry.name, outcome);
                test.duration = journal
                    .durations
                    .get(&test.name)
                    .copied()
                    .or(entry.duration);
                test.failure = test.failed().then(|| entry.output.trim_end().to_owned());
                if !test.name.contains('/') {
                    self.skipped.insert(test.name.clone());
                }
                self.add(test);
            }
        }
        if let Some((culprit, failure)) = crash {
            let mut test = Test::new(culprit, Outcome::Failed);
            test.failure = Some(
                format!("{culprits_output}{failure}")
                    .trim_start_matches('\n')
                    .to_owned(),
            );
            test.duration = Some(journal.length_of_turn());
            self.lost.insert(culprit.to_owned());
            self.add(test);
        }
    }

    fn add(&mut self, test: Test) {
        if self.names.insert(test.name.clone()) {
            self.tests.push(test);
        }
    }
}
