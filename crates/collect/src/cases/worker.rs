//! The Python process that runs cases. One that dies or hangs is replaced, and fails only its case.

use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::json;
use testsift_core::{Outcome, Test};
use testsift_process::{Child, Command, Finished, interrupted};
use testsift_project::python::Python;

use super::Cases;
use super::folder::Case;
use crate::Error;
use crate::session::{Session, TestRun};

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Event {
    /// The module or the function does not exist.
    Missing(String),
    /// Files are numbered in the order of these events.
    File {
        path: String,
        lines: Vec<(u32, Option<String>)>,
    },
    Ready,
    Hit(usize, u32),
    Verdict {
        failure: Option<String>,
        frames: Vec<(String, u32)>,
        nanoseconds: u64,
    },
}

pub(super) struct Worker<'a> {
    pub(super) session: &'a Session<'a>,
    pub(super) subject: &'a Cases,
    pub(super) command: &'a Command,
}

struct Process<'a> {
    session: &'a Session<'a>,
    child: Child,
    /// The files that it has announced; `None` for those that are not measured.
    files: Vec<Option<String>>,
}

/// The script, under the given interpreter or else the project's.
pub(super) fn command(session: &Session<'_>) -> Result<Command, Error> {
    let options = session.options();
    let python = match options.command.split_first() {
        Some((program, arguments)) => session.command(program).args(arguments),
        None => {
            let project = options.origin.as_deref().unwrap_or(session.root());
            let found = Python::all(project, &options.environment).next();
            session.command(
                found
                    .as_ref()
                    .map_or("python".as_ref(), Python::interpreter),
            )
        }
    };
    let script = session.write("testsift_cases.py", include_str!("testsift_cases.py"))?;
    Ok(python.arg(script).env("PYTHONDONTWRITEBYTECODE", "1"))
}

impl<'a> Worker<'a> {
    pub(super) fn run(&self, cases: &[&Case]) -> Result<Vec<TestRun>, Error> {
        let (mut runs, mut process) = (Vec::new(), None);
        for (index, case) in cases.iter().enumerate() {
            if self.session.has_seen_enough() {
                break;
            }
            let running = match process.map_or_else(|| self.start(&cases[index..]), Ok) {
                Err(_) if interrupted() => break,
                running => running?,
            };
            let run;
            (run, process) = running.judge(case)?;
            self.session.end(&case.name);
            if run.test.failed() && !interrupted() {
                self.session.announce_failure(&case.name);
            }
            runs.push(run);
            self.session.progress().advance(1);
        }
        Ok(runs)
    }

    fn start(&self, cases: &[&Case]) -> Result<Process<'a>, Error> {
        let Cases {
            module, function, ..
        } = self.subject;
        let plan = json!({
            "module": module,
            "function": function,
            "cases": cases,
            "is_measuring": self.session.is_measuring(),
        });
        let mut process = Process {
            session: self.session,
            child: self.command.clone().stdin(plan.to_string()).spawn()?,
            files: Vec::new(),
        };
        let limit = self.session.setup_limit();
        match process.next_event(Instant::now(), limit)? {
            Some(Event::Ready) => Ok(process),
            Some(Event::Missing(problem)) => Err(Error::Usage(problem)),
            _ => {
                let mut finished = process.child.stop()?;
                finished.stdout.clear();
                Err(import_error(&finished))
            }
        }
    }
}

fn import_error(finished: &Finished) -> Error {
    if finished.timed_out() || finished.stderr.is_empty() {
        Error::runner_failed("Python", finished)
    } else {
        Error::build_failed("Python", finished)
    }
}

impl Process<'_> {
    /// Follows one case to its end, and gives the process back if it can go on to the next.
    fn judge(mut self, case: &Case) -> Result<(TestRun, Option<Self>), Error> {
        let (session, started) = (self.session, Instant::now());
        let mut test = Test::new(&case.name, Outcome::Failed);
        let mut covered = Vec::new();
        session.begin(&case.name);
        while let Some(event) = self.next_event(started, session.time_limit(&case.name))? {
            match event {
                Event::Hit(file, line) => {
                    if let Some(Some(file)) = self.files.get(file) {
                        covered.push(session.line(file, line, None));
                    }
                }
                Event::Verdict {
                    failure,
                    frames,
                    nanoseconds,
                } => {
                    if failure.is_none() {
                        test.outcome = Outcome::Passed;
                    }
                    test.failure = failure;
                    test.frames = Vec::from_iter(
                        frames
                            .iter()
                            .filter_map(|(path, line)| session.frame(path, *line)),
                    );
                    test.duration = Some(Duration::from_nanos(nanoseconds));
                    return Ok((TestRun { test, covered }, Some(self)));
                }
                _ => {}
            }
        }
        test.duration = Some(started.elapsed());
        test.failure = Some(session.explain_crash(&case.name, self.child.stop()?.ending));
        Ok((TestRun { test, covered }, None))
    }

    /// `None` when the process has ended or its time is up. Files are taken in on the way.
    fn next_event(&mut self, started: Instant, limit: Duration) -> Result<Option<Event>, Error> {
        while let Some(line) = self
            .child
            .next_line_within(limit.saturating_sub(started.elapsed()))?
        {
            match serde_json::from_str(&line) {
                Ok(Event::File { path, lines }) => {
                    let file = self.session.measured(path);
                    if let Some(file) = &file {
                        for (line, function) in lines {
                            self.session.line(file, line, function.as_deref());
                        }
                    }
                    self.files.push(file);
                }
                Ok(event) => return Ok(Some(event)),
                // A wrapper around the interpreter may print lines of its own.
                Err(_) => {}
            }
        }
        Ok(None)
    }
}
