//! Has CTest run the tests, so that their properties keep their meaning. It gets a file of ours, in
//! which the chosen tests stand in order, named by their numbers, each with a folder for its counters.

use std::collections::VecDeque;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;

use regex::Regex;
use rustc_hash::FxHashMap;
use testsift_core::{Outcome, Test};
use testsift_process::Ending;

use super::lines::Lines;
use super::listing::Definition;
use super::stack::{self, Symbolizer};
use crate::Error;
use crate::session::{Session, TestRun};

/// How many of a test's last lines are kept.
const KEPT_LINES: usize = 200;
/// How long a test that is known to hang runs the second time, just to show its lines.
const SECOND_WAIT: Duration = Duration::from_secs(2);
/// How long such a test then gets to save them.
const TIME_TO_SAVE: Duration = Duration::from_secs(10);

/// ` 3/20 Test  #7: test-12 ....***Failed    0.01 sec`: its number in this run, ours, and the verdict.
static ENDED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^[\s\d/]*Test\s+#(\d+): [a-z]+-(\d+) \.*\s*(.*?)(?:\s+[\d.]+ sec)?$")
        .expect("the pattern is valid")
});

struct Runner<'a> {
    session: &'a Session<'a>,
    build: &'a Path,
    tests: &'a [Definition],
    lines: Lines<'a>,
    symbolizer: Symbolizer<'a>,
}

/// A test's number, CTest's words for how it ended, and what it covered.
type Ended = (usize, String, TestRun);

pub(super) fn run<'a>(
    session: &'a Session<'a>,
    build: &'a Path,
    tests: &'a [Definition],
    jobs: usize,
) -> Result<(), Error> {
    let mut wanted: Vec<_> = tests.iter().enumerate().collect();
    session
        .selection()
        .arrange(&mut wanted, |(_, test)| &test.name);
    let wanted: Vec<_> = wanted.into_iter().map(|(number, _)| number).collect();
    let mut runner = Runner {
        session,
        build,
        tests,
        lines: Lines::new(session, build),
        symbolizer: Symbolizer::new(session),
    };
    session
        .progress()
        .begin("Running tests", Some(wanted.len() as u64));
    let mut results = runner.start(&wanted, jobs, None)?;

    let timed_out = results
        .iter()
        .filter(|(_, verdict, _)| verdict.contains("Timeout"));
    let hanging: Vec<_> = timed_out
        .map(|&(number, ..)| number)
        .filter(|_| session.is_measuring())
        .collect();
    for (number, _, again) in runner.start(&hanging, jobs, Some(SECOND_WAIT))? {
        if let Some((.., first)) = results
            .iter_mut()
            .find(|(first, ..)| *first == number && hanging.contains(first))
        {
            first.covered.extend(again.covered);
            first.test.frames = again.test.frames;
        }
    }
    results
        .into_iter()
        .for_each(|(.., run)| session.record(run));
    Ok(())
}

impl Runner<'_> {
    /// Runs these tests and the fixtures that they need. An alarm ends each with a signal.
    fn start(
        &mut self,
        wanted: &[usize],
        jobs: usize,
        alarm: Option<Duration>,
    ) -> Result<Vec<Ended>, Error> {
        if wanted.is_empty() {
            return Ok(Vec::new());
        }
        let folder = self.session.fresh_folder("run")?;
        self.session.write(
            "run/CTestTestfile.cmake",
            self.test_file(wanted, &folder, alarm),
        )?;
        let report = folder.join("report.xml");
        let command = self
            .session
            .command("ctest")
            .current_dir(&folder)
            .merge_output();
        let command = command
            .args([
                "--verbose",
                "-R",
                "^test-",
                "-j",
                &jobs.to_string(),
                "--output-junit",
            ])
            .arg(&report);
        let fail_fast = self.session.options().fail_fast;
        let mut child = command
            .args(fail_fast.then_some("--stop-on-failure"))
            .env_remove("CTEST_OUTPUT_ON_FAILURE")
            .env_remove("CTEST_PROGRESS_OUTPUT")
            .env_remove("CLICOLOR_FORCE")
            .spawn()?;

        let mut outputs = FxHashMap::<usize, VecDeque<String>>::default();
        let mut results = Vec::new();
        while let Some(line) = child.next_line()? {
            // CTest puts a test's number before each line that the test prints.
            if let Some((index, text)) = line
                .split_once(": ")
                .and_then(|(index, text)| Some((index.parse().ok()?, text)))
            {
                let output = outputs.entry(index).or_default();
                output.push_back(text.to_owned());
                if text.starts_with("Test timeout computed to be") {
                    output.clear();
                } else if output.len() > KEPT_LINES {
                    output.pop_front();
                }
            } else if let Some((index, number, verdict)) =
                ended(&line).filter(|&(_, number, _)| number < self.tests.len())
            {
                let output = Vec::from(outputs.remove(&index).unwrap_or_default()).join("\n");
                let run = self.result(
                    &self.tests[number],
                    verdict,
                    &output,
                    &counters(&folder, number),
                )?;
                if run.test.failed() {
                    self.session.announce_failure(&run.test.name);
                }
                results.push((number, verdict.to_owned(), run));
                self.session.progress().advance(u64::from(alarm.is_none()));
            }
        }
        let finished = child.wait()?;
        if results.len() < wanted.len() && !self.session.has_seen_enough() {
            return Err(Error::runner_failed("ctest", &finished));
        }

        // The report has finer times than the lines above. CTest before 3.21 writes none.
        let cases = testsift_coverage::read_outcomes(&report)
            .into_iter()
            .flat_map(|report| report.cases);
        let durations: FxHashMap<usize, _> = cases
            .filter_map(|case| Some((case.name.rsplit('-').next()?.parse().ok()?, case.duration?)))
            .collect();
        for (number, _, run) in &mut results {
            run.test.duration = durations.get(number).copied();
        }
        Ok(results)
    }

    fn test_file(&self, wanted: &[usize], folder: &Path, alarm: Option<Duration>) -> String {
        let fixtures = (0..self.tests.len())
            .filter(|number| self.tests[*number].is_fixture() && !wanted.contains(number));
        let aliases: Vec<_> = wanted
            .iter()
            .map(|&number| (number, format!("test-{number}")))
            .chain(fixtures.map(|number| (number, format!("fixture-{number}"))))
            .collect();
        let alias_of: FxHashMap<_, _> = aliases
            .iter()
            .map(|(number, alias)| (&self.tests[*number].name, alias))
            .collect();

        let mut text = String::new();
        for (number, alias) in &aliases {
            let original = &self.tests[*number];
            let mut test = Definition {
                name: alias.clone(),
                ..original.clone()
            };
            let awaited = original
                .property("DEPENDS")
                .iter()
                .filter_map(|name| alias_of.get(name));
            *test.property_mut("DEPENDS") = awaited.map(|alias| alias.to_string()).collect();
            let limit = match alarm {
                Some(alarm) => alarm + TIME_TO_SAVE,
                None => own_limit(original)
                    .unwrap_or(Duration::MAX)
                    .min(self.session.longest_limit()),
            };
            *test.property_mut("TIMEOUT") = vec![limit.as_secs_f64().to_string()];

            let counters = counters(folder, *number);
            let environment = test.property_mut("ENVIRONMENT");
            environment.push(format!("GCOV_PREFIX={}", counters.display()));
            environment.push(format!(
                "GCOV_PREFIX_STRIP={}",
                self.build.components().count() - 1
            ));
            environment.push(format!(
                "TESTSIFT_STACK={}",
                stack_file(&counters).display()
            ));
            environment.extend(
                alarm
                    .filter(|_| !original.is_fixture())
                    .map(|alarm| format!("TESTSIFT_ALARM={}", alarm.as_secs())),
            );
            text += &test.to_cmake();
        }
        text
    }

    fn result(
        &mut self,
        definition: &Definition,
        verdict: &str,
        output: &str,
        counters: &Path,
    ) -> Result<TestRun, Error> {
        let session = self.session;
        let mut test = Test::new(&definition.name, outcome(verdict));
        if let Some((file, line)) = &definition.source {
            (test.file, test.line) = (session.relative(file), Some(*line));
        }
        let stack = self.symbolizer.read(&stack_file(counters))?;
        if test.failed() {
            let ending = if verdict.contains("Timeout")
                && own_limit(definition).is_none_or(|limit| limit > session.longest_limit())
            {
                session.explain_crash(&definition.name, Ending::TimedOut)
            } else {
                format!(
                    "ctest: {}",
                    verdict.replace("***", " ").trim().trim_end_matches(':')
                )
            };
            // A death test leaves a stack too, and goes on.
            let crashed = verdict.contains("Exception") || verdict.contains("aborted");
            let frames = if crashed { stack.as_slice() } else { &[] };
            test.failure = Some(
                format!("{output}\n{ending}{}", stack::describe(frames))
                    .trim_start()
                    .to_owned(),
            );
            test.frames = frames
                .iter()
                .cloned()
                .chain(session.frames_in(output))
                .collect();
        }
        let covered = self.lines.covered(counters, &stack)?;
        if counters.exists() {
            fs::remove_dir_all(counters).map_err(Error::io(counters))?;
        }
        Ok(TestRun { test, covered })
    }
}

fn counters(folder: &Path, number: usize) -> PathBuf {
    folder.join(number.to_string())
}

fn stack_file(counters: &Path) -> PathBuf {
    counters.with_extension("stack")
}

fn own_limit(test: &Definition) -> Option<Duration> {
    let seconds = test.property("TIMEOUT").first()?.parse().ok()?;
    Duration::try_from_secs_f64(seconds)
        .ok()
        .filter(|limit| !limit.is_zero())
}

fn ended(line: &str) -> Option<(usize, usize, &str)> {
    let (_, [index, number, verdict]) = ENDED.captures(line)?.extract();
    Some((index.parse().ok()?, number.parse().ok()?, verdict))
}

fn outcome(verdict: &str) -> Outcome {
    match verdict.trim_start_matches('*') {
        "Passed" => Outcome::Passed,
        "Not Run (Disabled)" => Outcome::Skipped,
        other if other.starts_with("Skipped") => Outcome::Skipped,
        _ => Outcome::Failed,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_each_kind_of_verdict() {
        for (line, expected) in [
            (
                " 3/20 Test  #7: test-12 ......   Passed    0.01 sec",
                Outcome::Passed,
            ),
            (
                "1/1 Test #7: test-12 ......***Not Run (Disabled)   0.00 sec",
                Outcome::Skipped,
            ),
            (
                "1/1 Test #7: test-12 ......***Not Run   0.00 sec",
                Outcome::Failed,
            ),
            (
                "1/1 Test #7: fixture-12 ...Subprocess aborted***Exception:   0.10 sec",
                Outcome::Failed,
            ),
            (
                "1/1 Test #7: test-12 ...***Failed  Required regular expression not found. Regex=[Passed",
                Outcome::Failed,
            ),
        ] {
            let (index, number, verdict) = ended(line).unwrap();
            assert_eq!(
                (index, number, outcome(verdict)),
                (7, 12, expected),
                "{line}"
            );
        }
    }
}
