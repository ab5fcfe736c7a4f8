//! Any other runner: one command lists the tests, and another runs one and leaves its coverage.

use std::fs;
use std::path::{Path, PathBuf};

use testsift_core::{ElementId, Outcome, Test};
use testsift_coverage::{ReadOptions, read_run};
use testsift_files::decode;
use testsift_process::{Command, Ending};

use crate::framework::{Framework, Prepared};
use crate::session::{Session, TestRun};
use crate::{Error, Warning};

const TEST: &str = "{test}";
const COVERAGE: &str = "{coverage}";
/// The exit code by which a test says that it is skipped, as under Automake and Meson.
const SKIPPED: i32 = 77;
/// How many of a failing test's last lines are kept.
const KEPT_LINES: usize = 200;

pub(crate) struct AnyCommand;

impl Framework for AnyCommand {
    fn name(&self) -> &'static str {
        "command"
    }

    fn detects(&self, _: &Path) -> bool {
        false
    }

    fn owns_command(&self, words: &[String]) -> bool {
        words.iter().any(|word| word.contains(TEST))
    }

    /// Names like `fee.test.js`, `fee_spec.rb` and `test_fee.lua` mean the same in any language.
    fn is_test_code(&self, path: &str) -> bool {
        let name = path.rsplit('/').next().unwrap_or(path);
        let marks = [".test.", ".spec.", "_test.", "_spec."];
        crate::scope::in_test_folder(path)
            || name.starts_with("test_")
            || marks.iter().any(|it| name.contains(it))
    }

    fn prepare(&self, session: &Session<'_>) -> Result<Box<dyn Prepared + '_>, Error> {
        let options = session.options();
        if options.list_command.is_empty() || options.command.is_empty() {
            return Err(Error::IncompleteCommands);
        }
        Ok(Box::new(Listed(list(session)?)))
    }
}

/// The names of the tests.
struct Listed(Vec<String>);

impl Prepared for Listed {
    fn measure(&self, session: &Session<'_>) -> Result<(), Error> {
        let mut tests = self.0.clone();
        session.selection().arrange(&mut tests, String::as_str);
        let shared = session.options().coverage_file.as_ref();
        let shared = shared.map(|path| session.root().join(path));
        let mut jobs = session.requested_jobs().unwrap_or(1);
        if shared.is_some() && jobs > 1 {
            session.warn(Warning::SharedCoverageFile);
            jobs = 1;
        }
        let kept = session.fresh_folder("runs")?.join("earlier");
        let earlier = shared.filter(|path| path.is_file());
        if let Some(path) = &earlier {
            fs::copy(path, &kept).map_err(Error::io(path))?;
        }
        let ran = session.run_each(&tests, jobs, |index, name| Ok([run(session, index, name)?]));
        // The user's own report was in the place that every test writes to.
        if let Some(path) = &earlier {
            fs::copy(&kept, path).map_err(Error::io(path))?;
        }
        ran
    }

    /// The command is the user's own either way. Its coverage is read only when measuring.
    fn run_plain(&self, session: &Session<'_>) -> Result<(), Error> {
        self.measure(session)
    }

    fn rerun(&self, session: &Session<'_>, tests: &[&Test]) -> Option<String> {
        let options = session.options();
        let coverage = (options.coverage_file.clone())
            .unwrap_or_else(|| session.folder().join("rerun-coverage"));
        let mentions = |mark| options.command.iter().any(|word| word.contains(mark));
        let step = |test: &&Test| {
            let variables = [
                (!mentions(TEST)).then(|| format!("TESTSIFT_TEST={}", test.name)),
                (!mentions(COVERAGE) && options.coverage_file.is_none())
                    .then(|| format!("TESTSIFT_COVERAGE={}", coverage.display())),
            ];
            let words = (options.command.iter()).map(|word| fill(word, &test.name, &coverage));
            crate::rerun::command(session, variables.into_iter().flatten().chain(words))
        };
        (!tests.is_empty()).then(|| Vec::from_iter(tests.iter().map(step)).join("; "))
    }

    fn isolates(&self, _test: &str) -> bool {
        true
    }
}

/// A program given by a relative path is looked for from the project's folder.
fn command(session: &Session<'_>, words: &[String]) -> Command {
    let program = words.first().map_or("", String::as_str);
    let command = if program.contains(['/', '\\']) {
        session.command(session.root().join(program))
    } else {
        session.command(program)
    };
    command.args(words.iter().skip(1))
}

fn list(session: &Session<'_>) -> Result<Vec<String>, Error> {
    session.progress().begin("Listing tests", None);
    let words = &session.options().list_command;
    let listing = command(session, words).run()?;
    if !listing.success() {
        return Err(Error::runner_failed(
            &format!("`{}`", words.join(" ")),
            &listing,
        ));
    }
    let text = decode(&listing.stdout);
    let names = text.lines().map(str::trim);
    Ok(names
        .filter(|name| !name.is_empty())
        .map(str::to_owned)
        .collect())
}

fn run(session: &Session<'_>, index: usize, name: &str) -> Result<TestRun, Error> {
    let options = session.options();
    let folder = session.fresh_folder(&format!("runs/{index}"))?;
    let coverage = match &options.coverage_file {
        Some(path) => session.root().join(path),
        None => folder.join("coverage"),
    };
    let before = stamp(&coverage);
    let words: Vec<_> = options
        .command
        .iter()
        .map(|word| fill(word, name, &coverage))
        .collect();
    session.begin(name);
    let finished = command(session, &words)
        .env("TESTSIFT_TEST", name)
        .env("TESTSIFT_COVERAGE", &coverage)
        .time_limit(session.time_limit(name))
        .merge_output()
        .run()?;

    let outcome = match finished.ending {
        Ending::Exited(0) => Outcome::Passed,
        Ending::Exited(SKIPPED) => Outcome::Skipped,
        _ => Outcome::Failed,
    };
    let mut test = Test::new(name, outcome);
    test.duration = Some(finished.duration);
    if test.failed() {
        let ending = match finished.ending {
            Ending::Exited(_) => format!("the test {}", finished.ending),
            crash => session.explain_crash(name, crash),
        };
        let failure = format!("{}\n{ending}", finished.tail(KEPT_LINES));
        test.frames = session.frames_in(&failure);
        test.failure = Some(failure.trim_start().to_owned());
    }

    let mut covered = Vec::new();
    // What was there before the run is not ours to delete, so it must be told from a new file.
    let is_new = stamp(&coverage) != before;
    if session.is_measuring() && outcome != Outcome::Skipped {
        let lines = match is_new {
            true => covered_lines(session, &coverage).map_err(|error| Some(error.to_string())),
            false => Err(None),
        };
        match lines {
            Ok(lines) => covered = lines,
            // A test that was cut short may have had no chance.
            Err(cause) if test.failed() => session.warn(Warning::NoCoverage {
                test: name.to_owned(),
                cause: cause.unwrap_or_else(|| "it wrote none".to_owned()),
            }),
            Err(cause) => {
                let test = name.to_owned();
                let cause = cause.ok_or(Error::NoCoverage { test })?;
                let output = format!("the coverage of {name} cannot be read: {cause}");
                let tool = format!("`{}`", words.join(" "));
                return Err(Error::RunnerFailed { tool, output });
            }
        }
    }
    // The next test may write it again within one tick of the file system's clock.
    if is_new && coverage.is_file() {
        fs::remove_file(&coverage).map_err(Error::io(&coverage))?;
    }
    fs::remove_dir_all(&folder).map_err(Error::io(&folder))?;
    Ok(TestRun { test, covered })
}

/// In one pass, so that a name which holds a placeholder stays as it is.
fn fill(word: &str, test: &str, coverage: &Path) -> String {
    let parts = word
        .split(TEST)
        .map(|part| part.replace(COVERAGE, &coverage.to_string_lossy()));
    parts.collect::<Vec<_>>().join(test)
}

/// When each file at or under `path` was written.
fn stamp(path: &Path) -> Vec<(PathBuf, Option<std::time::SystemTime>)> {
    let entries = walkdir::WalkDir::new(path)
        .sort_by_file_name()
        .into_iter()
        .flatten();
    let files = entries
        .filter(|entry| !entry.file_type().is_dir())
        .map(walkdir::DirEntry::into_path);
    files
        .map(|file| {
            let written = fs::metadata(&file).and_then(|about| about.modified()).ok();
            (file, written)
        })
        .collect()
}

fn covered_lines(
    session: &Session<'_>,
    path: &Path,
) -> Result<Vec<ElementId>, testsift_coverage::Error> {
    let run = read_run(path, &ReadOptions::in_project(session.root()))?;
    let mut covered = Vec::new();
    for (path, lines) in &run.files {
        let Some(file) = session.measured(path) else {
            continue;
        };
        for (&number, line) in lines {
            let element = session.line(&file, number, line.function.as_deref());
            covered.extend(line.covered.then_some(element));
        }
    }
    Ok(covered)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_never_taken_for_a_placeholder() {
        let filled = fill("{test}={coverage}", "a {coverage} $b", Path::new("out"));
        assert_eq!(filled, "a {coverage} $b=out");
    }
}
