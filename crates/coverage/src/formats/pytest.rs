//! What pytest prints, or the end of it. Its short summary names the failures.

use std::path::Path;

use testsift_core::Outcome;

use crate::parse::lines::Lines;
use crate::parse::without_colours;
use crate::spec::{Reader, Spec};
use crate::{Error, ErrorKind, TestCase, TestReport, limits};

pub(super) const SPEC: Spec = Spec {
    name: "pytest-output",
    short_name: "pytest",
    title: "the output of pytest",
    recognizes: |head| {
        head.lines().any(|line| {
            [Some(START), Some(SUMMARY)].contains(&heading(line))
                || failures_counted(line).is_some()
                || line.ends_with("%]") && line.starts_with(['.', 'F', 'E', 's', 'x', 'X'])
        })
    },
    reader: Reader::Log(read),
    writer: None,
};

const START: &str = "test session starts";
const SUMMARY: &str = "short test summary info";

fn read(path: &Path) -> Result<TestReport, Error> {
    let mut report = TestReport::default();
    // A tail may start anywhere, and outside the summary only the tests themselves print such lines.
    let (mut is_in_summary, mut named, mut counted) = (true, 0, None);
    let mut lines = Lines::open(path)?;
    lines.each(|line| {
        let line = without_colours(line);
        if let Some(failures) = failures_counted(&line) {
            if is_in_summary || line.starts_with('=') || named == 0 {
                counted = Some(failures);
            }
        } else if let Some(title) = heading(&line) {
            is_in_summary = title == SUMMARY;
            if is_in_summary {
                (report, named) = (TestReport::default(), 0);
            }
        } else if is_in_summary && let Some((name, message)) = failure(&line) {
            named += 1;
            if name.contains("::") {
                let mut case = TestCase::new("", name, Outcome::Failed);
                case.failure = message.map(str::to_owned);
                report.cases.push(case);
            } else {
                report.add_broken(name);
            }
        }
        limits::TESTS.check(named)
    })?;
    let problem = match counted {
        Some(counted) if counted > named => format!(
            "pytest counts {counted} failures and errors, and {named} are named; keep all of its short summary"
        ),
        None if named == 0 => "pytest's last line, with its counts, is missing".to_owned(),
        _ => {
            report.failures_only = true;
            return Ok(report);
        }
    };
    Err(lines.error(ErrorKind::Truncated(problem)))
}

fn heading(line: &str) -> Option<&str> {
    Some(
        line.strip_prefix('=')?
            .strip_suffix('=')?
            .trim_matches(['=', ' ']),
    )
}

/// Reads `1 failed, 3 passed, 2 errors in 0.02s`.
fn failures_counted(line: &str) -> Option<usize> {
    let (counts, time) = line.trim_matches(['=', ' ']).rsplit_once(" in ")?;
    time.split_once('s')?.0.trim().parse::<f64>().ok()?;
    counts.split(", ").try_fold(0usize, |failures, count| {
        let (number, kind) = count.split_once(' ')?;
        let is_failure = ["failed", "error", "errors"].contains(&kind);
        Some(failures.saturating_add(number.parse::<usize>().ok()? * usize::from(is_failure)))
    })
}

/// Reads `FAILED name - message`. A name's parameters may hold ` - ` too.
fn failure(line: &str) -> Option<(&str, Option<&str>)> {
    let rest = match line.strip_prefix("SUBFAILED") {
        // The subtest's values stand between the word and the name.
        Some(rest) => &rest[rest[..rest.find("::")?].rfind(' ')? + 1..],
        None => (line.strip_prefix("FAILED ")).or_else(|| line.strip_prefix("ERROR "))?,
    };
    let is_whole = |name: &str| !name.contains('[') || name.ends_with(']');
    let mut splits = rest.match_indices(" - ").map(|(at, _)| rest.split_at(at));
    let (name, message) = splits
        .find(|(name, _)| is_whole(name))
        .unwrap_or((rest, ""));
    // Log records are padded after their level.
    (!name.starts_with(' ')).then_some((name, message.strip_prefix(" - ")))
}
