//! One run of the selected tests, which starts their JVMs again when a test ends one.

use std::fs;

use rustc_hash::FxHashSet;
use testsift_core::{Outcome, Test};
use testsift_process::{Command, Finished, OnStop};
use testsift_project::Secrets;

use super::agent::{Agent, Plan};
use super::breakage::{self, Breakage, Kind};
use super::results::{Context, JvmResults, Key, class_of};
use super::sources::SourceFiles;
use super::tool::{Start, Tool};
use super::watch::watch;
use super::workspace::Workspace;
use crate::selection::Selection;
use crate::session::{Session, TestRun};
use crate::{Error, Warning};

const MAX_RESTARTS: usize = 200;
const MOST_OUTPUT: usize = 1 << 20;

pub(super) struct Run<'a> {
    session: &'a Session<'a>,
    workspace: &'a Workspace,
    agent: &'a Agent,
    measures_children: bool,
    done: FxHashSet<Key>,
    jvms: Vec<JvmResults>,
    output: String,
}

/// How the last start ended, if it did so by itself.
#[derive(Default)]
struct Ending {
    failure: Option<Finished>,
    breakages: Vec<Breakage>,
}

impl<'a> Run<'a> {
    pub(super) fn new(
        session: &'a Session<'a>,
        workspace: &'a Workspace,
        agent: &'a Agent,
        measures_children: bool,
    ) -> Self {
        session.progress().begin("Running tests", None);
        Self {
            session,
            workspace,
            agent,
            measures_children,
            done: FxHashSet::default(),
            jvms: Vec::new(),
            output: String::new(),
        }
    }

    pub(super) fn jvms(&self) -> &[JvmResults] {
        &self.jvms
    }

    /// What the JVM fails to run is left without a result.
    pub(super) fn directly(&mut self, java: Command) -> Result<(), Error> {
        let selection = self.session.selection();
        self.repeat(selection, false, |_| Ok(vec![java.clone()]))
            .map(drop)
    }

    pub(super) fn through(&mut self, tool: &dyn Tool) -> Result<(), Error> {
        let (asked, whole) = (self.session.selection(), Selection::default());
        let needs_all = |name: &String| name == tool.name() || breakage::needs_all_tests(name);
        let selection = match asked.only.iter().flatten().any(needs_all) {
            true => &whole,
            false => asked,
        };
        let ending = self.repeat(selection, tool.has_stand_ins(), |start| {
            tool.commands(start)
        })?;
        ending.map_or(Ok(()), |ending| self.account_for(ending, tool))
    }

    /// Whether each test that was asked for by name has run, or its class has failed.
    pub(super) fn has_all_results(&self) -> bool {
        let finished = self.jvms.iter().flat_map(|jvm| &jvm.finished);
        let names = FxHashSet::from_iter(finished.map(|test| test.name.as_str()));
        let selection = self.session.selection();
        selection.only.as_ref().is_some_and(|only| {
            (only.iter().filter(|name| selection.contains(name)))
                .all(|name| names.contains(name.as_str()) || names.contains(class_of(name)))
        })
    }

    pub(super) fn finish(&self) -> Result<(), Error> {
        let selection = self.session.selection();
        let names = self
            .jvms
            .iter()
            .flat_map(|jvm| &jvm.finished)
            .map(|test| &test.name);
        let places = names
            .filter(|name| selection.contains(name))
            .map(|name| selection.place(name));
        if !places.filter(|&place| place > 0).is_sorted() {
            self.session.warn(Warning::OrderedByClass);
        }
        // That of a rerun would hide the first run's.
        if selection.only.is_none() {
            let output = Secrets::of_project(self.session.root())
                .mask(&self.output)
                .to_string();
            self.session.write("output.log", output)?;
        }
        Ok(())
    }

    /// `None` if the commands did not get to their end.
    fn repeat(
        &mut self,
        selection: &Selection,
        has_stand_ins: bool,
        commands: impl Fn(&Start<'_>) -> Result<Vec<Command>, Error>,
    ) -> Result<Option<Ending>, Error> {
        let session = self.session;
        for _ in 0..=MAX_RESTARTS {
            if session.has_seen_enough() {
                return Ok(None);
            }
            let journals = session.fresh_folder("journals")?;
            let as_it_is = !session.is_measuring() && selection.is_whole() && self.done.is_empty();
            let plan = Plan {
                journals: &journals,
                selection,
                done: &self.done,
                as_it_is,
                describes_launch: has_stand_ins && !as_it_is,
                measures_children: self.measures_children,
            };
            self.agent.instruct(&plan, session)?;
            let start = Start {
                session,
                workspace: self.workspace,
                agent: self.agent,
                failures: &journals,
                as_it_is,
            };
            // A signal would run no test's teardown, so `watch` asks the agent to stop instead.
            let spawn = |command: Command| {
                command
                    .on_stop(OnStop::Finish)
                    .merge_output()
                    .output_limit(MOST_OUTPUT)
                    .spawn()
            };
            let children = commands(&start)?
                .into_iter()
                .map(spawn)
                .collect::<Result<_, _>>()?;
            let context = Context {
                session,
                workspace: self.workspace,
                sources: SourceFiles::default(),
                done: &self.done,
            };
            let watched = watch(context, children, &journals, &self.agent.modules);
            let breakages = Breakage::read_all(&journals);
            // A child JVM that outlives its test may keep a file in it open.
            let _ = fs::remove_dir_all(&journals);
            let (jvms, ended) = watched?;
            self.output.extend(ended.iter().map(Finished::stdout_text));
            let (known, is_cut_short) = (self.done.len(), jvms.iter().any(|jvm| jvm.cut_short));
            jvms.into_iter().for_each(|jvm| self.add(jvm));
            if session.has_seen_enough() {
                return Ok(None);
            }
            if !is_cut_short {
                let failure = ended.into_iter().find(|finished| !finished.success());
                return Ok(Some(Ending {
                    failure,
                    breakages: breakages?,
                }));
            }
            if self.done.len() == known {
                break;
            }
        }
        session.warn(Warning::JvmKeepsEnding);
        Ok(None)
    }

    fn add(&mut self, jvm: JvmResults) {
        // The test ended a JVM before, so its runner cannot leave out single tests.
        if let Some(last) = jvm.finished.last()
            && jvm.cut_short
            && last.name.contains('#')
            && self.done.contains(&jvm.key(&last.name))
        {
            let class = class_of(&last.name).to_owned();
            self.done.insert(jvm.key(&class));
            self.session.warn(Warning::ClassCutShort { class });
        }
        self.done
            .extend(jvm.finished.iter().map(|test| jvm.key(&test.name)));
        self.jvms.push(jvm);
    }

    /// A red command that no failing test explains gets one.
    fn account_for(&self, ending: Ending, tool: &dyn Tool) -> Result<(), Error> {
        let (
            session,
            Ending {
                failure,
                mut breakages,
            },
        ) = (self.session, ending);
        let has_failing_test = self.jvms.iter().any(|jvm| jvm.has_failure);
        breakages.retain(|breakage| breakage.kind != Kind::Tests || !has_failing_test);
        let is_part = |name: &&String| *name == tool.name() || breakage::is_part(name);
        let asked = Vec::from_iter(session.selection().only.iter().flatten().filter(is_part));
        let mut failed = Vec::new();
        if let Some(failure) = failure
            .as_ref()
            .filter(|_| self.done.is_empty() && asked.is_empty())
        {
            return Err(self.in_users_terms(tool.error(failure)));
        }
        if !self.has_all_results() {
            for breakage in &mut breakages {
                let message = self.workspace.original_text(&breakage.message);
                breakage.message = self.compiler_messages(breakage, failure.as_ref()) + &message;
                breakage.record(session);
                failed.push(breakage.name());
            }
            if let Some(failure) = failure.filter(|_| failed.is_empty() && !has_failing_test) {
                let message = format!("{} {}:\n{}", tool.name(), failure.ending, failure.tail(40));
                let message = self.workspace.original_text(&message);
                breakage::record_failure(tool.name().to_owned(), &message, session);
                failed.push(tool.name().to_owned());
            }
        }
        for name in asked.into_iter().filter(|name| !failed.contains(name)) {
            let test = Test::new(name.clone(), Outcome::Passed);
            session.record(TestRun {
                test,
                covered: Vec::new(),
            });
        }
        Ok(())
    }

    /// Older Gradles only print them.
    fn compiler_messages(&self, breakage: &Breakage, failure: Option<&Finished>) -> String {
        let is_missing = breakage.kind == Kind::Build
            && breakage.message.contains("see the compiler error output");
        let output = failure
            .filter(|_| is_missing)
            .map(Finished::stdout_text)
            .unwrap_or_default();
        let errors = output.lines().filter(|line| line.contains(": error:"));
        errors
            .map(|line| self.workspace.original_text(line) + "\n")
            .collect()
    }

    fn in_users_terms(&self, mut error: Error) -> Error {
        if let Error::BuildFailed { output, .. } | Error::RunnerFailed { output, .. } = &mut error {
            *output = breakage::plain(&self.workspace.original_text(output));
        }
        error
    }
}
