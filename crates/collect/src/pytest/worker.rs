//! One pytest process for a part of the tests, started again whenever a test brings it down.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use testsift_process::{Command, Ending, Finished};

use super::events::{Begin, End, Event, Events, Kind, Verdict};
use super::sources::Marked;
use crate::Error;
use crate::session::Session;

const POLL: Duration = Duration::from_millis(40);
/// Loading a file may import heavy libraries, so it gets this many times the limit of a test.
const LOADING_ALLOWANCE: u32 = 4;
/// pytest's exit codes for a run that went as it should: passed, failed, stopped early, no tests.
const ORDERLY_EXITS: [i32; 4] = [0, 1, 2, 5];

/// What the workers of one run share.
pub(super) struct Plan<'a> {
    pub(super) session: &'a Session<'a>,
    pub(super) commands: Vec<Command>,
    pub(super) parts: usize,
    /// The table of sources.
    pub(super) sources: PathBuf,
    pub(super) byte_count: usize,
    pub(super) progress_begun: AtomicBool,
}

#[derive(Default)]
pub(super) struct Report {
    pub(super) tests: Vec<(Begin, End)>,
    /// The lines that ran outside any test, mostly on import.
    pub(super) outside: Marked,
}

/// How far one process has come.
#[derive(Default)]
struct State {
    started: bool,
    broken: bool,
    open: Option<(Begin, Instant)>,
    finished: Option<Instant>,
}

pub(super) struct Worker<'a> {
    plan: &'a Plan<'a>,
    part: usize,
    folder: PathBuf,
    /// What a new process must not run again.
    done: Vec<String>,
    report: Report,
}

impl<'a> Worker<'a> {
    pub(super) fn run(plan: &'a Plan<'a>, part: usize) -> Result<Report, Error> {
        let folder = plan.session.fresh_folder(&format!("run/{part}"))?;
        let mut worker = Self {
            plan,
            part,
            folder,
            done: Vec::new(),
            report: Report::default(),
        };
        let mut commands = plan.commands.iter().peekable();
        while let Some(command) = commands.peek() {
            let (state, process) = worker.watch(command)?;
            let orderly =
                matches!(process.ending, Ending::Exited(code) if ORDERLY_EXITS.contains(&code));
            if !state.started && process.stderr_text().contains("No module named pytest") {
                commands.next();
            } else if let (Some((test, began)), false) = (state.open, state.broken) {
                worker.record_crash(test, began.elapsed(), &process)?;
                if plan.session.has_seen_enough() {
                    return Ok(worker.report);
                }
            } else if state.finished.is_some()
                && !state.broken
                && (orderly || !worker.done.is_empty())
            {
                return Ok(worker.report);
            } else {
                return Err(explain(command, state.started, &process));
            }
        }
        Err(Error::ToolMissing {
            tool: "pytest".to_owned(),
            advice:
                "activate the project's virtualenv, or give the command, as in `-- uv run pytest`"
                    .to_owned(),
        })
    }

    fn watch(&mut self, command: &Command) -> Result<(State, Finished), Error> {
        let mut events = Events::create(&self.folder.join("events.jsonl"))?;
        let mut child = command
            .clone()
            .env("TESTSIFT_REQUEST", self.write_request()?)
            .spawn()?;
        let mut state = State::default();
        loop {
            let ended = child.wait_for(POLL)?.is_some();
            self.read(&mut events, &mut state)?;
            if ended || self.is_overdue(&state) {
                let process = child.stop()?;
                // The late test may have ended just now, and the next one is not to blame.
                let late = state.open.as_ref().map(|(test, _)| test.name.clone());
                self.read(&mut events, &mut state)?;
                if state.open.as_ref().map(|(test, _)| &test.name) != late.as_ref()
                    && state.finished.is_none()
                {
                    return self.watch(command);
                }
                return Ok((state, process));
            }
        }
    }

    fn write_request(&self) -> Result<PathBuf, Error> {
        let session = self.plan.session;
        let marks = self.folder.join("marks");
        fs::write(&marks, vec![0; self.plan.byte_count]).map_err(Error::io(&marks))?;
        let request = serde_json::json!({
            "events": self.folder.join("events.jsonl").to_string_lossy(),
            "marks": session.is_measuring().then(|| marks.to_string_lossy()),
            "sources": self.plan.sources.to_string_lossy(),
            "addopts": session.variable("PYTEST_ADDOPTS").unwrap_or_default(),
            "selection": session.selection(),
            "part": self.part,
            "parts": self.plan.parts,
            "done": self.done,
            "fail_fast": session.options().fail_fast,
        });
        let path = self.folder.join("request.json");
        fs::write(&path, request.to_string()).map_err(Error::io(&path))?;
        Ok(path)
    }

    fn read(&mut self, events: &mut Events, state: &mut State) -> Result<(), Error> {
        while let Some(event) = events.next()? {
            match event {
                Event::Started {} => {
                    *state = State {
                        started: true,
                        ..State::default()
                    }
                }
                Event::Broken {} => state.broken = true,
                Event::Finished {} => state.finished = Some(Instant::now()),
                Event::Collected { tests, mut outside } => {
                    self.report.outside.append(&mut outside);
                    if !self.plan.progress_begun.swap(true, Ordering::Relaxed) {
                        let total = tests * self.plan.parts as u64;
                        self.plan
                            .session
                            .progress()
                            .begin("Running tests", Some(total));
                    }
                }
                Event::Begin(mut test) => {
                    self.report.outside.append(&mut test.outside);
                    state.open = Some((test, Instant::now()));
                }
                Event::End(end) => {
                    if let Some((test, _)) = state.open.take() {
                        self.record(test, end);
                    }
                }
            }
        }
        Ok(())
    }

    fn is_overdue(&self, state: &State) -> bool {
        let limit = self.plan.session.longest_limit();
        match (&state.open, state.finished) {
            // A thread that a test left running keeps Python from exiting.
            (_, Some(finished)) => finished.elapsed() > limit,
            (Some((test, began)), _) if test.kind == Kind::Collector => {
                began.elapsed() > limit.saturating_mul(LOADING_ALLOWANCE)
            }
            (Some((_, began)), _) => began.elapsed() > limit,
            (None, None) => false,
        }
    }

    fn record(&mut self, test: Begin, mut end: End) {
        if test.kind != Kind::Collector {
            self.plan.session.progress().advance(1);
        } else if end.outcome != Verdict::Failed {
            self.report.outside.append(&mut end.marked);
            return;
        }
        if end.outcome == Verdict::Failed {
            self.plan.session.announce_failure(&test.name);
        }
        self.done.push(test.name.clone());
        self.report.tests.push((test, end));
    }

    fn record_crash(
        &mut self,
        test: Begin,
        duration: Duration,
        process: &Finished,
    ) -> Result<(), Error> {
        let path = self.folder.join("marks");
        let marks = fs::read(&path).map_err(Error::io(&path))?;
        let marked = marks.iter().enumerate().filter(|&(_, &mark)| mark != 0);
        let end = End {
            outcome: Verdict::Failed,
            seconds: duration.as_secs_f64(),
            message: Some(self.plan.session.explain_crash(&test.name, process.ending)),
            frames: dumped_frames(&process.stderr_text()),
            marked: marked.map(|(byte, _)| (byte, byte + 1)).collect(),
            unloadable: false,
        };
        self.record(test, end);
        Ok(())
    }
}

fn explain(command: &Command, started: bool, process: &Finished) -> Error {
    if process.stderr_text().contains("while loading conftest") {
        Error::build_failed("pytest", process)
    } else if process.success() && !started {
        Error::Usage(format!(
            "`{command}` did not start pytest, or hid PYTEST_ADDOPTS and PYTHONPATH from it"
        ))
    } else {
        Error::runner_failed("pytest", process)
    }
}

/// The stack that Python's `faulthandler` printed last, which is innermost first.
fn dumped_frames(output: &str) -> Vec<(PathBuf, u32)> {
    let start = output
        .rfind("Current thread ")
        .max(output.rfind("Stack (most recent call first)"));
    let lines = start
        .into_iter()
        .flat_map(|start| output[start..].lines().skip(1));
    let frame = |line: &str| {
        let (file, rest) = line.strip_prefix("  File \"")?.rsplit_once("\", line ")?;
        Some((
            Path::new(&unescape(file)).to_owned(),
            rest.split(' ').next()?.parse().ok()?,
        ))
    };
    lines
        .take_while(|line| line.starts_with("  "))
        .filter_map(frame)
        .collect()
}

/// `faulthandler` writes each character outside ASCII as `\xe9`, `\u20ac` or `\U0001f600`.
fn unescape(path: &str) -> String {
    let mut pieces = path.split('\\');
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let escape = [('x', 2), ('u', 4), ('U', 8)]
            .into_iter()
            .find_map(|(letter, digits)| {
                let (code, rest) = piece.strip_prefix(letter)?.split_at_checked(digits)?;
                Some((char::from_u32(u32::from_str_radix(code, 16).ok()?)?, rest))
            });
        let (character, rest) = escape.unwrap_or(('\\', piece));
        plain.push(character);
        plain.push_str(rest);
    }
    plain
}
