//! Runs one package's instrumented tests, and starts the binary again after a test that takes it down.

use std::path::Path;
use std::time::Duration;
use std::{env, fs};

use rustc_hash::FxHashSet;
use serde::Deserialize;
use testsift_core::ElementId;
use testsift_process::{Command, Ending, Finished};

use super::batch::Batch;
use super::build::Build;
use super::company::Company;
use super::findings::{Findings, Loss, PACKAGE};
use super::log::Log;
use super::tool::Tool;
use crate::Error;
use crate::journal::{Follower, Hits, Journal};
use crate::probes::ProbeLines;
use crate::session::Session;
use crate::turns::Turn;

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Note {
    /// A test, and nanoseconds.
    Took(String, u64),
    /// This test is taking the process down, and all hits have been written.
    Panicked(String),
}

pub(super) struct Measured<'a> {
    pub(super) session: &'a Session<'a>,
    pub(super) tool: &'a Tool,
    pub(super) company: &'a Company,
    pub(super) build: &'a Build,
    pub(super) lines: ProbeLines,
    /// Whether the programs that the tests build get probes too.
    pub(super) reaches_children: bool,
}

impl Measured<'_> {
    /// `index` tells the batch from those that run beside it.
    pub(super) fn run(&self, index: usize, binary: &Path, batch: &Batch<'_>) -> Result<(), Error> {
        let (session, package) = (self.session, batch.package);
        let (mut findings, mut hits) = (Findings::default(), Hits::default());
        let mut culprits = FxHashSet::default();
        // A crash among parallel tests, and those tests, until it is known whose it was.
        let mut unexplained: Option<(Log, Vec<String>)> = None;
        let (mut careful, mut next) = (false, Some(self.company.around(batch)));
        while let Some(batch) = next.take().filter(|_| !session.has_seen_enough()) {
            let mut command = self.command(binary, &batch, unexplained.is_some());
            if careful {
                command = command.env("TESTSIFT_GO_CAREFUL", "1");
            }
            let (finished, journal) = self.start(index, &batch, command, &mut hits)?;
            let (log, panicked) = read(&finished, &journal);
            self.company.remember(package, &log);
            let stalled = journal.stalled.as_ref().and_then(Turn::test);
            if let Some(whole) = self.company.bring_in(&batch, &journal.turns, stalled) {
                next = Some(whole);
                continue;
            }
            let is_between_tests = journal
                .turns
                .current()
                .iter()
                .all(|(turn, _)| turn.test().is_none());
            if log.complete || (finished.success() && is_between_tests) {
                findings.absorb(&log, &[]);
                if !finished.success() && !findings.has_failure() {
                    let cause =
                        format!("the package {} after its tests had passed", finished.ending);
                    findings.absorb(&log, &[Loss::of_package(cause)]);
                }
                break;
            }
            if log.tests.is_empty() && log.last_words.contains("Usage of ") {
                return Err(Error::runner_failed("go test", &finished));
            }

            let was_stopped = finished.ending == Ending::TimedOut;
            let has_lines = careful || was_stopped || panicked.is_some();
            let known = journal.stalled.clone().or(panicked);
            let losses = Loss::all(session, package, &journal.turns, known, was_stopped);
            if losses.len() > 1 && !was_stopped && unexplained.is_none() {
                findings.absorb(&log, &[]);
                unexplained = Some((log, losses.into_iter().map(|loss| loss.name).collect()));
                (careful, next) = (true, batch.rest(|test| findings.has_ended(test), None));
                continue;
            }
            findings.absorb(&log, &losses);
            let culprit = losses.first().map_or(PACKAGE, |loss| &loss.name);
            if !has_lines {
                let rest = batch.rest(|test| findings.has_ended(test), None);
                (careful, next) = (true, rest.or(Some(batch)));
            } else if culprits.insert(culprit.to_owned())
                && culprit != PACKAGE
                && !session.options().fail_fast
            {
                next = batch.rest(|test| findings.has_ended(test), Some(culprit));
            }
        }
        let mut together = Vec::new();
        if let Some((log, tests)) =
            unexplained.filter(|(_, tests)| !tests.iter().any(|test| culprits.contains(test)))
        {
            let cause = format!(
                "the process ended while these ran side by side: {}",
                tests.join(", ")
            );
            findings.absorb(&log, &[Loss::of_package(cause)]);
            together = tests;
        }
        let shared = shared_work(&hits);
        findings.record(session, batch, |family| match family {
            [PACKAGE] => self.covered(&hits, &shared, together.iter().map(String::as_str)),
            _ => self.covered(&hits, &shared, family.iter().copied()),
        });
        if !self.build.refusals.contains_key(&package.import_path) {
            findings.vouch_for(session, package);
        }
        Ok(())
    }

    fn command(&self, binary: &Path, batch: &Batch<'_>, takes_turns: bool) -> Command {
        let (session, arguments) = (self.session, &self.tool.arguments);
        let is_ordered = session.selection().order.is_some() && batch.is_part();
        let mut flags = [arguments.test.clone(), batch.filters(arguments)].concat();
        let ours = [
            (true, "-v=test2json"),
            (true, "-paniconexit0"),
            (takes_turns || is_ordered, "-parallel=1"),
            (is_ordered, "-shuffle=off"),
            (session.options().fail_fast, "-failfast"),
        ];
        flags.extend(
            ours.iter()
                .filter(|(is_wanted, _)| *is_wanted)
                .map(|(_, flag)| (*flag).to_owned()),
        );
        // As under `go test`, a test that calls `go` gets the same toolchain.
        let inherited = session.variable("PATH").unwrap_or_default();
        let path = env::join_paths(
            [self.tool.home.join("bin")]
                .into_iter()
                .chain(env::split_paths(&inherited)),
        );
        let overlay = self.reaches_children.then_some(&self.build.overlay);
        session
            .command(binary)
            .args(flags.iter().map(|flag| flag.replacen('-', "-test.", 1)))
            .args(&arguments.own)
            .current_dir(&batch.package.dir)
            .env("PWD", &batch.package.dir)
            .env("PATH", path.unwrap_or_else(|_| inherited.clone().into()))
            .env("GOFLAGS", self.tool.default_flags(overlay))
            .envs(is_ordered.then_some(("TESTSIFT_GO_ORDERED", "1")))
            .env_remove("TESTSIFT_GO_NESTED")
            .merge_output()
    }

    fn start(
        &self,
        index: usize,
        batch: &Batch<'_>,
        command: Command,
        hits: &mut Hits,
    ) -> Result<(Finished, Journal<Note>), Error> {
        let folder = self.session.fresh_folder(&format!("runs/{index}"))?;
        let journal = folder.join("journal");
        fs::write(&journal, "").map_err(Error::io(&journal))?;
        let follower = Follower {
            session: self.session,
            folder: &folder,
            prefix: &batch.package.prefix(),
            patience: &|turns, test| self.company.patience(batch, turns, test),
            on_note: &|_, _| {},
        };
        let (finished, mut journals) =
            follower.run(&command.env("TESTSIFT_GO_JOURNAL", &journal), hits)?;
        let journal = journals
            .pop()
            .ok_or_else(|| Error::runner_failed("go test", &finished))?;
        Ok((finished, journal))
    }

    fn covered<'n>(
        &self,
        hits: &Hits,
        shared: &[(u32, &Turn)],
        tests: impl Iterator<Item = &'n str>,
    ) -> Vec<ElementId> {
        let probes_of = |turn: &Turn| hits.of(turn).flat_map(|(_, probes)| probes.iter().copied());
        let turns = tests
            .map(|name| Turn::Test(name.to_owned()))
            .chain([Turn::Nobody]);
        let mut probes: Vec<u32> = turns.flat_map(|turn| probes_of(&turn)).collect();
        let mut unused = shared.to_vec();
        while let Some(used) = unused.iter().position(|(probe, _)| probes.contains(probe)) {
            probes.extend(probes_of(unused.swap_remove(used).1));
        }
        self.lines.of(&probes).collect()
    }
}

/// The turn of each `sync.Once`, and the probe that the tests reach which depend on it.
fn shared_work(hits: &Hits) -> Vec<(u32, &Turn)> {
    let numbered = hits.turns().filter_map(|turn| match turn {
        Turn::Suite(probe) => Some((probe.parse().ok()?, turn)),
        _ => None,
    });
    numbered.collect()
}

/// The log, with the journal's finer durations, and the test that panicked.
fn read(finished: &Finished, journal: &Journal<Note>) -> (Log, Option<Turn>) {
    let (mut log, mut panicked) = (Log::parse(&finished.stdout_text()), None);
    for note in &journal.notes {
        match note {
            Note::Took(test, took) => log.entry(test).duration = Some(Duration::from_nanos(*took)),
            Note::Panicked(test) => panicked = Some(Turn::Test(test.clone())),
        }
    }
    (log, panicked)
}
