//! Runs the user's own `go test`, and reads it through `-json`.

use std::sync::Mutex;
use std::time::Instant;

use rustc_hash::FxHashSet;
use testsift_process::{Command, Ending, Finished};

use super::batch::Batch;
use super::company::Company;
use super::events::Events;
use super::findings::{self, Findings, Loss, PACKAGE};
use super::packages::{Package, Packages};
use super::tool::Tool;
use crate::Error;
use crate::journal::POLL;
use crate::session::{Session, TestRun};
use crate::threads::{in_parallel, lock};
use crate::turns::{Patience, Turn, Turns};

pub(super) struct Plain<'a> {
    pub(super) session: &'a Session<'a>,
    pub(super) tool: &'a Tool,
    pub(super) company: &'a Company,
    pub(super) packages: &'a Packages,
}

/// One `go test` that has ended.
struct Run {
    events: Events,
    finished: Finished,
    /// The package and the turn that took too long.
    stalled: Option<(String, Turn)>,
}

/// How a package came out of a [`Run`].
enum Progress {
    Done,
    /// It was stopped for another package's sake.
    CutShort,
    /// This test took the binary down.
    Crashed(String),
}

impl Plain<'_> {
    pub(super) fn run(&self, jobs: usize) -> Result<(), Error> {
        let selection = self.session.selection();
        let batches = match selection.is_whole() && !self.session.options().fail_fast {
            true => self.run_whole()?,
            false => Batch::plan(selection, self.packages.tested()),
        };
        let unbuilt = Mutex::new(FxHashSet::default());
        in_parallel(&batches, jobs, |_, batch| {
            let name = &batch.package.import_path;
            let is_skipped = self.session.has_seen_enough() || lock(&unbuilt).contains(name);
            if !is_skipped && !self.run_batch(batch)? {
                lock(&unbuilt).insert(name);
            }
            Ok(())
        })
    }

    /// Gives the packages that a hanging test kept from finishing.
    fn run_whole(&self) -> Result<Vec<Batch<'_>>, Error> {
        let Some(first) = self.packages.tested().next() else {
            return Ok(Vec::new());
        };
        let jobs = self
            .session
            .requested_jobs()
            .map(|jobs| format!("-p={jobs}"));
        let command = self.command(&Batch::whole(first)).args(jobs);
        let run = self.follow(command.args(&self.packages.patterns), &|_, _| None)?;
        let mut left = Vec::new();
        for package in self.packages.tested() {
            let mut findings = Findings::default();
            if !self.record_unbuilt(package, &run) {
                if let Progress::CutShort = self.absorb(package, &run, &mut findings) {
                    left.push(Batch::whole(package));
                    if run.stalled.is_some() {
                        continue;
                    }
                }
                findings.record(self.session, &Batch::whole(package), |_| Vec::new());
            }
        }
        left.retain(|_| run.stalled.is_some());
        Ok(left)
    }

    /// Goes on after a crash, since each chosen test needs its outcome. Tells whether the package
    /// builds.
    pub(super) fn run_batch(&self, batch: &Batch<'_>) -> Result<bool, Error> {
        let (package, selection) = (batch.package, self.session.selection());
        let (mut findings, mut culprits) = (Findings::default(), FxHashSet::default());
        let mut next = Some(self.company.around(batch));
        while let Some(batch) = next.take().filter(|_| !self.session.has_seen_enough()) {
            // Vet's findings are the package's failure, and would hide the tests' outcomes.
            let vet = (!selection.contains(&package.import_path)).then_some("-vet=off");
            let order = selection
                .order
                .as_ref()
                .filter(|_| batch.is_part())
                .map(|_| ["-parallel=1", "-shuffle=off"]);
            let command = self
                .command(&batch)
                .args(vet)
                .args(order.into_iter().flatten());
            let patience = |turns: &Turns, test: &str| self.company.patience(&batch, turns, test);
            let run = self.follow(command.arg(&package.import_path), &patience)?;
            let stalled = run.stalled.as_ref().and_then(|(_, turn)| turn.test());
            let own = run.events.packages.get(&package.import_path);
            if let Some(whole) =
                own.and_then(|own| self.company.bring_in(&batch, &own.turns, stalled))
            {
                next = Some(whole);
                continue;
            }
            if self.record_unbuilt(package, &run) {
                return Ok(false);
            }
            if let Progress::Crashed(culprit) = self.absorb(package, &run, &mut findings) {
                let goes_on = culprit != PACKAGE && !self.session.options().fail_fast;
                if goes_on && culprits.insert(culprit.clone()) {
                    next = batch.rest(|test| findings.has_ended(test), Some(&culprit));
                }
            }
        }
        findings.record(self.session, batch, |_| Vec::new());
        findings.vouch_for(self.session, package);
        Ok(true)
    }

    fn command(&self, batch: &Batch<'_>) -> Command {
        let arguments = &self.tool.arguments;
        // Any count keeps out cached results, which would hide a flaky test. The user's comes later.
        let command = self
            .tool
            .command(self.session, "test")
            .args(["-json", "-count=1"]);
        let command = command.args(&arguments.build).args(&arguments.test);
        command
            .args(batch.filters(arguments))
            .args(self.session.options().fail_fast.then_some("-failfast"))
            .merge_output()
    }

    fn follow(&self, command: Command, patience: Patience<'_>) -> Result<Run, Error> {
        let (session, own) = (self.session, &self.tool.arguments.own);
        let command = command.args((!own.is_empty()).then_some("-args")).args(own);
        let (mut child, mut events) = (command.spawn()?, Events::default());
        let mut looked = Instant::now();
        let stalled = loop {
            match child.next_line_within(POLL)? {
                Some(line) => events.read(session, &line),
                None if child.has_ended() => break None,
                None => {}
            }
            if looked.elapsed() < POLL || child.has_ended() {
                continue;
            }
            looked = Instant::now();
            let mut running = events.packages.iter_mut();
            let overdue = running.find_map(|(name, run)| {
                run.turns.show(session);
                // Before its first test, a package may be waiting for the compiler.
                let has_begun = run.passed.is_none() && !run.log.tests.is_empty();
                let turn = run.turns.overdue(session, patience).filter(|_| has_begun)?;
                Some((name.clone(), turn))
            });
            if overdue.is_some() {
                break overdue;
            }
        };
        let finished = if stalled.is_some() {
            child.stop()?
        } else {
            child.wait()?
        };
        (events.packages.values_mut()).for_each(|run| run.turns.hide(session));
        let is_explained = events
            .packages
            .values()
            .any(|run| run.passed == Some(false));
        if !finished.success() && finished.ending != Ending::TimedOut && !is_explained {
            return Err(Error::BuildFailed {
                tool: "go test".to_owned(),
                output: events.text,
            });
        }
        Ok(Run {
            events,
            finished,
            stalled,
        })
    }

    fn record_unbuilt(&self, package: &Package, run: &Run) -> bool {
        let failure = run.events.build_failure(&package.import_path);
        let test = failure.map(|message| findings::unbuilt(self.session, &message));
        let record = |test| {
            findings::record_package(
                self.session,
                package,
                TestRun {
                    test,
                    covered: Vec::new(),
                },
            )
        };
        test.map(record).is_some()
    }

    fn absorb(&self, package: &Package, run: &Run, findings: &mut Findings) -> Progress {
        let was_stopped = run.finished.ending == Ending::TimedOut;
        let Some(own) = run.events.packages.get(&package.import_path) else {
            return if was_stopped {
                Progress::CutShort
            } else {
                Progress::Done
            };
        };
        self.company.remember(package, &own.log);
        if own.log.complete {
            findings.absorb(&own.log, &[]);
            if own.passed == Some(false) && !findings.has_failure() {
                let loss =
                    Loss::of_package("the package failed after its tests had passed".to_owned());
                findings.absorb(&own.log, &[loss]);
            }
            return Progress::Done;
        }
        let is_stopped = was_stopped && own.passed.is_none();
        let known = match &run.stalled {
            Some((name, turn)) if *name == package.import_path => Some(turn.clone()),
            Some(_) if is_stopped => return Progress::CutShort,
            _ if is_stopped && own.log.tests.is_empty() => return Progress::CutShort,
            _ => own.panicked.clone().map(Turn::Test),
        };
        let losses = Loss::all(self.session, package, &own.turns, known, is_stopped);
        findings.absorb(&own.log, &losses);
        (losses.into_iter().next()).map_or(Progress::Done, |loss| Progress::Crashed(loss.name))
    }
}
