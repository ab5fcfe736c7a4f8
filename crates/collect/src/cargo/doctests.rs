//! A library's doctests, which rustdoc compiles as it runs them. Only those that fail get lines.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use testsift_core::{ElementId, Outcome};
use testsift_process::{Ending, last_lines};

use super::attempt::Attempt;
use super::coverage_map::{CoverageMap, is_doctests_own};
use super::messages::Artifact;
use super::profile::{FILE_PATTERN, Profiles, Reader};
use super::program::Program;
use super::sources::Sources;
use super::suite::WHOLE;
use super::transcript::Transcript;
use crate::Error;
use crate::follow::follow;
use crate::session::{Session, TestRun};
use crate::stops::Symbolizer;

/// After it, the shim names the copy of a doctest's program, in the folder of its records.
const KEPT: &str = "\ntestsift kept: ";
/// The harness names a test that has run for a minute.
const SLOW: &str = " has been running for over ";
const TIME_TO_BE_NAMED: Duration = Duration::from_secs(65);

pub(super) struct Doctests<'a> {
    pub(super) session: &'a Session<'a>,
    pub(super) sources: &'a Sources,
    /// The artifacts of the measured build, and its folder.
    pub(super) measured: Option<(&'a [Artifact], &'a Path)>,
}

impl Doctests<'_> {
    pub(super) fn run(&self, program: &Program) -> Result<(), Error> {
        let session = self.session;
        let Some(arguments) = self
            .arguments(program)
            .filter(|_| !session.has_seen_enough())
        else {
            return Ok(());
        };
        session.progress().begin("Running doctests", None);
        let folder = session.fresh_folder("doctests")?;
        let arguments = arguments.iter().flat_map(|word| ["--test-args", word]);
        let command = (program.command.clone().args(arguments).merge_output())
            .env("TESTSIFT_DOCTEST_PROFILES", folder.join(FILE_PATTERN));
        let mut transcript = Transcript::new();
        let deadline = Self::deadline(session, &transcript);
        let finished = follow(command.spawn()?, deadline, |line| {
            transcript.read(line);
            Self::deadline(session, &transcript)
        })?;
        transcript.ending = finished.ending;
        self.record(program, &transcript)?;
        // A server that a test has left behind may still write there.
        let _ = fs::remove_dir_all(folder);
        Ok(())
    }

    /// `None` if none of its tests is selected.
    fn arguments(&self, program: &Program) -> Option<Vec<String>> {
        let Some(only) = &self.session.selection().only else {
            return Some(program.arguments.clone());
        };
        let prefix = program.full_name("");
        let own = Vec::from_iter(only.iter().filter_map(|name| name.strip_prefix(&prefix)));
        if own.contains(&WHOLE) {
            return Some(program.arguments.clone());
        }
        // rustdoc splits filters at spaces. The last word of a name is its line and a bracket.
        let filters = own.iter().filter_map(|name| name.rsplit(' ').next());
        let words = filters.map(String::from).chain(program.ignoring().cloned());
        (!own.is_empty()).then(|| words.collect())
    }

    /// Compiling takes its time, however quick the tests are.
    pub(super) fn deadline(session: &Session<'_>, transcript: &Transcript) -> Option<Instant> {
        (transcript.latest).checked_add(session.setup_limit().max(TIME_TO_BE_NAMED))
    }

    pub(super) fn record(&self, program: &Program, transcript: &Transcript) -> Result<(), Error> {
        let session = self.session;
        let mut attempts = transcript.failures();
        for (name, &(outcome, _)) in &transcript.verdicts {
            attempts.entry(name).or_insert(Attempt::new(outcome));
        }
        let stopped = |name| Attempt::crashed(session, &program.full_name(name), transcript.ending);
        if transcript.ending == Ending::TimedOut {
            let lines = transcript.text.lines();
            for (name, _) in lines.filter_map(|line| line.strip_prefix("test ")?.split_once(SLOW)) {
                attempts.entry(name).or_insert_with(|| stopped(name));
            }
        }
        let is_explained = attempts.values().any(|it| it.outcome == Outcome::Failed);
        if !transcript.succeeded() && !is_explained && !session.has_seen_enough() {
            attempts.insert(WHOLE, Attempt::failed(last_lines(&transcript.text, 40)));
        }
        let mut attempts = Vec::from_iter(attempts);
        attempts
            .sort_by_cached_key(|it| (session.selection().place(&program.full_name(it.0)), it.0));
        let mut maps = Maps::default();
        for (name, mut attempt) in attempts {
            if session.selection().contains(&program.full_name(name)) {
                let covered = self.lines(&mut attempt, &mut maps)?;
                let mut test = attempt.test(session, self.sources, program, name);
                if let Some(frame) = place(name).and_then(|it| program.frame(session, it.0, it.1)) {
                    let places = attempt.trace.stacks.iter().flat_map(|it| &it.places);
                    let own = Vec::from_iter(
                        places
                            .filter(|it| is_doctests_own(&it.symbol))
                            .map(|it| it.line),
                    );
                    // Its start stands for its own frames, which can point at the code below it.
                    (test.frames).retain(|it| it.file != frame.file || !own.contains(&it.line));
                    test.frames.extend(test.failed().then(|| frame.clone()));
                    (test.file, test.line) = (Some(frame.file), Some(frame.line));
                }
                session.record(TestRun { test, covered });
            }
        }
        Ok(())
    }

    /// Generic functions are compiled into the doctest, so its own map is needed.
    fn lines(&self, attempt: &mut Attempt, maps: &mut Maps) -> Result<Vec<ElementId>, Error> {
        let (Some((artifacts, target)), Some((before, rest))) =
            (self.measured, attempt.printed.split_once(KEPT))
        else {
            return Ok(Vec::new());
        };
        let (path, after) = rest.split_once('\n').unwrap_or((rest, ""));
        let path = PathBuf::from(path);
        attempt.printed = format!("{before}{after}");
        let Some(folder) = path
            .parent()
            .filter(|it| it.starts_with(self.session.folder()))
        else {
            return Ok(Vec::new());
        };
        let sources = (maps.sources).get_or_insert_with(|| Sources::of(self.session, artifacts));
        let map = CoverageMap::read(self.session, [path.as_path()], sources);
        let reader = Reader {
            map: &map,
            symbolizer: &maps.symbolizer,
            target,
        };
        attempt.trace = Profiles::new(folder.to_owned(), reader).take()?;
        let (elements, lines) = (map.elements(self.session), attempt.trace.lines.iter());
        Ok(lines.map(|&line| elements[line as usize]).collect())
    }
}

/// What the failing doctests of one run share.
#[derive(Default)]
struct Maps {
    sources: Option<Sources>,
    symbolizer: Symbolizer,
}

/// From `src/lib.rs - double (line 1)`.
fn place(name: &str) -> Option<(&str, u32)> {
    let line = name.rsplit_once("(line ")?.1.strip_suffix(')')?;
    Some((name.split_once(" - ")?.0, line.parse().ok()?))
}
