//! A project's Python tests, ready to run.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Once, OnceLock};

use testsift_core::Test;
use testsift_process::Command;

use super::environment;
use super::events::Verdict;
use super::launcher::Launcher;
use super::report::{COMMAND, Report};
use super::sources::Sources;
use super::worker::Plan;
use crate::framework::Prepared;
use crate::session::Session;
use crate::threads::in_parallel;
use crate::{Error, Warning};

/// How lines are recorded.
#[derive(Clone, Copy, PartialEq)]
enum Way {
    /// Not at all, but for those of the opener.
    Plain,
    /// By `sys.monitoring`, or before Python 3.12 by probes in the bytecode.
    Fast,
    /// By a trace function, which leaves the code as it is.
    Traced,
}

pub(super) struct Suite {
    launcher: Launcher,
    is_installed: AtomicBool,
}

impl Suite {
    pub(super) fn prepare(session: &Session<'_>, launcher: Launcher) -> Result<Self, Error> {
        environment::install(session)?;
        let is_shared = environment::managed_environments(session) != session.folder();
        Ok(Self {
            launcher,
            is_installed: is_shared.into(),
        })
    }

    fn run(&self, session: &Session<'_>, way: Way) -> Result<(), Error> {
        session.progress().begin("Loading tests", None);
        let sources = Sources::find(session);
        if session.is_measuring() {
            sources.parse_ahead();
        }
        let table = session.write("sources.txt", sources.table())?;
        let command = environment::apply(session, self.launcher.command(session), &table)?;
        let plan = |way| self.plan(session, &sources, command.clone(), way);
        let has_probes = way == Way::Fast;
        let report = match run_parts(&plan(way)) {
            // A library may compile a function's bytecode, probes and all, as it is defined.
            Err(Error::BuildFailed { .. }) if has_probes => run_parts(&plan(Way::Traced))?,
            Ok(report) if has_probes && report.has_probes => {
                load_without_probes(report, plan(Way::Traced))
            }
            Ok(report) if way == Way::Plain => after_opening(report, plan(way))?,
            ran => ran?,
        };
        self.is_installed.store(true, Ordering::Relaxed);
        let is_whole = session.selection().shard.is_none() && session.selection().only.is_none();
        if is_whole && report.lacks_django_settings() {
            return Err(Error::Usage(format!(
                "`{}` gave Django no settings, so no test can pass. Give the project's own command, \
                 as in `-- python -m django test --settings=tests.settings`",
                self.launcher.shown()
            )));
        }
        if let Some(output) = report.build_error(way != Way::Plain)
            && is_whole
        {
            return Err(self.launcher.not_built(output));
        }
        report.record(session, sources);
        Ok(())
    }

    fn plan<'a>(
        &self,
        session: &'a Session<'a>,
        sources: &Sources<'_>,
        command: Command,
        way: Way,
    ) -> Plan<'a> {
        let mut selection = session.selection().clone();
        selection.only.take_if(|only| only.contains(COMMAND));
        let needed = (selection.only.as_ref()).map(|only| Vec::from_iter(only.iter().cloned()));
        // A plain run that confirms a measured one is the user's own, with their parallelism.
        let is_confirming = session.options().coverage && way == Way::Plain;
        let jobs = (session.requested_jobs()).filter(|_| !is_confirming);
        let most = needed.as_ref().map_or(usize::MAX, Vec::len);
        Plan {
            session,
            command: match way {
                Way::Plain | Way::Fast => command,
                Way::Traced => command.env("TESTSIFT_TRACE", "1"),
            },
            shown: self.launcher.shown(),
            is_installed: self.is_installed.load(Ordering::Relaxed),
            parts: jobs.unwrap_or(1).min(most).max(1),
            may_distribute: jobs.is_none() && needed.is_none() && selection.order.is_none(),
            may_be_unittest: self.launcher.may_be_unittest(),
            is_measured: way != Way::Plain,
            byte_count: sources.byte_count(),
            progress_begun: Once::new(),
            selection,
            needed,
        }
    }
}

impl Prepared for Suite {
    fn measure(&self, session: &Session<'_>) -> Result<(), Error> {
        self.run(session, Way::Fast)
    }

    fn run_plain(&self, session: &Session<'_>) -> Result<(), Error> {
        self.run(session, Way::Plain)
    }

    fn measures_opener(&self) -> bool {
        true
    }

    fn rerun(&self, session: &Session<'_>, tests: &[&Test]) -> Option<String> {
        super::rerun::line(session, self.launcher.typed(session), tests)
    }

    fn measure_otherwise(&self, session: &Session<'_>) -> Result<(), Error> {
        self.run(session, Way::Traced)
    }
}

fn run_parts(plan: &Plan<'_>) -> Result<Report, Error> {
    let reports = Vec::from_iter((0..plan.parts).map(|_| OnceLock::new()));
    in_parallel(&reports, plan.parts, |part, slot| {
        let report = plan.run(part)?;
        slot.get_or_init(|| report);
        Ok(())
    })?;
    let mut whole = Report::default();
    for report in reports.into_iter().filter_map(OnceLock::into_inner) {
        whole.absorb(report);
    }
    Ok(whole)
}

/// The opener's lines go to its plain run, which is made again if the opening may have changed it.
fn after_opening(mut report: Report, mut plan: Plan<'_>) -> Result<Report, Error> {
    let Some(opener) = plan.selection.opener.take() else {
        return Ok(report);
    };
    let is_unspoilt = report.is_unspoilt_by(&opener);
    let openings = std::mem::take(&mut report.openings);
    if !is_unspoilt {
        report = run_parts(&plan)?;
    }
    report.credit(&opener, openings);
    Ok(report)
}

/// A file that fails to load hides all its tests, so it must not be the probes that make it fail.
fn load_without_probes(mut report: Report, mut plan: Plan<'_>) -> Report {
    // Only one that crashed or hung has a duration, and it is not waited for twice.
    let doubtful = (report.unloaded()).filter(|(_, end)| !end.unloadable && end.seconds == 0.0);
    let files = Vec::from_iter(doubtful.map(|(test, _)| test.name.clone()));
    if files.is_empty() {
        return report;
    }
    plan.needed = Some(files.clone());
    (plan.parts, plan.may_distribute) = (1, false);
    let Ok(mut traced) = run_parts(&plan) else {
        return report;
    };
    let still_fails = |file: &String| traced.unloaded().any(|(test, _)| test.name == *file);
    let tests = Vec::from_iter(files.into_iter().filter(|file| !still_fails(file)));
    if !tests.is_empty() {
        let is_mended = |name: &String, outcome| outcome == Verdict::Failed && tests.contains(name);
        (report.tests).retain(|(test, end)| !is_mended(&test.name, end.outcome));
        let is_new = |name: &String| report.tests.iter().all(|(test, _)| test.name != *name);
        traced.tests.retain(|(test, _)| is_new(&test.name));
        report.complaint = None;
        report.absorb(traced);
        plan.session.warn(Warning::MeasuredOtherwise { tests });
    }
    report
}
