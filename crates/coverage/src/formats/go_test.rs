//! What `go test` prints. With `-json`, the same lines come in events that name their package.

use std::path::Path;
use std::time::Duration;

use rustc_hash::FxHashMap;
use serde::Deserialize;
use testsift_core::Outcome;

use crate::outcomes::outcome_of;
use crate::parse::lines::Lines;
use crate::parse::without_colours;
use crate::spec::{Reader, Spec};
use crate::{Error, ErrorKind, TestCase, TestReport, limits};

pub(super) const SPEC: Spec = Spec {
    name: "go-test",
    short_name: "go-test",
    title: "the output of go test",
    recognizes: |head| {
        let first = head.text().split(['\n', '\r']).take(1);
        first.chain(head.lines()).any(|line| {
            event(line).is_some() || verdict(line).is_some() || package_verdict(line).is_some()
        }) || head.first_line().starts_with("=== RUN ")
    },
    reader: Reader::Log(read),
    writer: None,
};

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Event {
    action: String,
    #[serde(default)]
    package: String,
    test: Option<String>,
    #[serde(default)]
    output: String,
    elapsed: Option<f64>,
}

/// The tests of a package that has not ended. One that is still running has an unknown outcome.
#[derive(Default)]
struct Package {
    cases: Vec<TestCase>,
    by_name: FxHashMap<String, usize>,
}

#[derive(Default)]
struct Log {
    report: TestReport,
    /// Plain text names a package only at its end, so until then it is under the empty name.
    open: FxHashMap<String, Package>,
    /// The test that a line of plain text belongs to.
    speaker: Option<String>,
    is_verbose: bool,
    has_ended: bool,
}

fn read(path: &Path) -> Result<TestReport, Error> {
    let mut log = Log::default();
    let mut lines = Lines::open(path)?;
    lines.each(|line| {
        match event(line) {
            Some(event) => log.take_event(event),
            None => log.take_line(&without_colours(line)),
        }
        let open = log.open.values().map(|package| package.cases.len());
        limits::TESTS.check(log.report.cases.len() + open.sum::<usize>())
    })?;
    // A test binary that is run by itself names no package.
    let nameless = log.open.remove("").unwrap_or_default().cases;
    let is_running = |case: &TestCase| case.outcome == Outcome::Unknown;
    if !log.open.is_empty() || nameless.iter().any(is_running) {
        let cause = "a package's tests have not ended";
        return Err(lines.error(ErrorKind::Truncated(cause.into())));
    }
    if !log.has_ended && nameless.is_empty() {
        return Err(lines.error(ErrorKind::Malformed("found no result of go test".into())));
    }
    let mut report = log.report;
    report.cases.extend(nameless);
    for case in &mut report.cases {
        case.failure.take_if(|_| case.outcome != Outcome::Failed);
    }
    report.failures_only = !log.is_verbose;
    Ok(report)
}

impl Log {
    fn take_event(&mut self, event: Event) {
        self.is_verbose = true;
        let (package, outcome) = (&event.package, outcome_of(&event.action));
        match (&event.test, outcome) {
            (None, Some(outcome)) => self.end(package, package, outcome),
            (None, None) if event.action == "start" => {
                self.open.entry(event.package).or_default();
            }
            (Some(test), Some(outcome)) => {
                let duration = (event.elapsed).and_then(|s| Duration::try_from_secs_f64(s).ok());
                self.case(package, test).end(outcome, duration);
            }
            (Some(test), None) if event.action == "run" => _ = self.case(package, test),
            (Some(test), None) if self.open.contains_key(package) => {
                let line = event.output.trim();
                if !line.is_empty() && !line.starts_with("=== ") && verdict(line).is_none() {
                    self.case(package, test).add_failure_line(line);
                }
            }
            _ => {}
        }
    }

    fn take_line(&mut self, line: &str) {
        if let Some((outcome, test, duration)) = verdict(line) {
            self.case("", test).end(outcome, duration);
            self.speaker = Some(test.to_owned());
        } else if let Some((outcome, package)) = package_verdict(line) {
            self.end("", package, outcome);
        } else if let Some((word, test)) = line.strip_prefix("=== ").and_then(|l| l.split_once(' '))
            && ["RUN", "CONT", "NAME", "PAUSE"].contains(&word)
        {
            self.is_verbose = true;
            self.case("", test.trim());
            self.speaker = Some(test.trim().to_owned());
        } else if ["PASS", "FAIL"].contains(&line) {
            self.speaker = None;
        } else if let Some(test) = self.speaker.clone() {
            self.case("", &test).add_failure_line(line);
        }
    }

    fn case(&mut self, package: &str, test: &str) -> &mut TestCase {
        let Package { cases, by_name } = self.open.entry(package.to_owned()).or_default();
        let index = *by_name.entry(test.to_owned()).or_insert_with(|| {
            cases.push(TestCase::new("", test, Outcome::Unknown));
            cases.len() - 1
        });
        &mut cases[index]
    }

    fn end(&mut self, key: &str, package: &str, outcome: Outcome) {
        (self.speaker, self.has_ended) = (None, true);
        let mut cases = self.open.remove(key).unwrap_or_default().cases;
        for case in &mut cases {
            package.clone_into(&mut case.class);
            // A crash or a timeout ends the package with no word on the test that was running.
            if case.outcome == Outcome::Unknown {
                case.outcome = outcome;
            }
        }
        if outcome == Outcome::Failed && cases.iter().all(|case| case.outcome != outcome) {
            self.report.add_broken(package);
        }
        self.report.cases.extend(cases);
    }
}

fn event(line: &str) -> Option<Event> {
    let is_like_one = line.starts_with('{') && line.contains("\"Action\"");
    is_like_one.then(|| serde_json::from_str(line).ok())?
}

/// Reads `--- FAIL: TestAdd (0.01s)`.
fn verdict(line: &str) -> Option<(Outcome, &str, Option<Duration>)> {
    let (word, rest) = line.strip_prefix("--- ")?.split_once(": ")?;
    let (test, time) = rest.rsplit_once(" (").unwrap_or((rest, ""));
    let seconds = time.trim_end_matches("s)").parse().ok();
    let duration = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    Some((outcome_of(word)?, test, duration))
}

/// Reads `ok  package 0.01s`, `ok  package (cached)` and `FAIL package [build failed]`.
fn package_verdict(line: &str) -> Option<(Outcome, &str)> {
    let mut words = line.split_ascii_whitespace();
    let (word, package, rest) = (words.next()?, words.next()?, words.next()?);
    let is_time = (rest.strip_suffix('s')).is_some_and(|time| time.parse::<f64>().is_ok());
    let fits = is_time || ["(cached)", "[build", "[setup"].contains(&rest);
    (fits && ["ok", "FAIL"].contains(&word)).then_some((outcome_of(word)?, package))
}
