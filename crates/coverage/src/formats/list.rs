//! A plain list: a failing test on each line, or a test and its outcome.

use std::path::Path;

use testsift_core::Outcome;
use testsift_files::{Row, Table};

use super::csv;
use crate::outcomes::{TestCase, TestReport, outcome_of};
use crate::parse::lines::Lines;
use crate::parse::{self, unquote};
use crate::spec::{Reader, Spec};
use crate::{Error, ErrorKind, limits};

pub(super) const SPEC: Spec = Spec {
    name: "test-list",
    short_name: "list",
    title: "a list of tests",
    recognizes: |head| head.lines().take(20).any(is_header),
    reader: Reader::Outcomes(read),
    writer: None,
};

const SEPARATORS: [char; 5] = [',', ';', '\t', ' ', ':'];

fn read(path: &Path) -> Result<TestReport, Error> {
    if Table::open(path, has_two_titles)?.header().is_some() {
        return csv::read_outcomes(path);
    }
    let mut cases: Vec<TestCase> = Vec::new();
    // A line that is only a name counts as a failure, so it must not stand among lines with outcomes.
    let (mut has_outcomes, mut has_bare_names) = (false, false);
    Lines::open(path)?.each(|line| {
        let line = line.trim_matches(SEPARATORS);
        if line.is_empty() || line.starts_with('#') {
            return Ok(());
        }
        if !has_outcomes && is_header(line) {
            (has_outcomes, has_bare_names) = (true, false);
            cases.clear();
            return Ok(());
        }
        let (name, outcome) = match split_outcome(line) {
            Some(_) if has_bare_names => {
                return Err(parse::expected(
                    "only a failing test's name, as on the lines above",
                    line,
                ));
            }
            None if has_outcomes => {
                return Err(parse::expected(
                    "a test and `pass` or `fail`, as on the lines above",
                    line,
                ));
            }
            Some(found) => {
                has_outcomes = true;
                found
            }
            None => {
                has_bare_names = true;
                (line, Outcome::Failed)
            }
        };
        cases.push(TestCase::new("", &unquote(name), outcome));
        limits::TESTS.check(cases.len())
    })?;
    if cases.is_empty() {
        return Err(Error::new(path, ErrorKind::Empty));
    }
    let failures_only = cases.iter().all(|case| case.outcome != Outcome::Passed);
    Ok(TestReport {
        cases,
        failures_only,
        ..TestReport::default()
    })
}

fn has_two_titles(row: &Row) -> bool {
    let titles: Vec<&str> = row.cells().filter(|title| !title.is_empty()).collect();
    titles.len() == 2 && is_header(&titles.join(","))
}

fn is_header(line: &str) -> bool {
    let titles: Vec<String> = line
        .split(SEPARATORS)
        .filter(|title| !title.is_empty())
        .map(|title| unquote(title).to_lowercase())
        .collect();
    let is_pair = |test: &str, outcome: &str| {
        ["test", "name"].contains(&test)
            && ["outcome", "result", "status", "verdict"].contains(&outcome)
    };
    matches!(&titles[..], [one, other] if is_pair(one, other) || is_pair(other, one))
}

/// Reads pytest's `FAILED name - message`, `name,fail` and `name PASSED`.
fn split_outcome(line: &str) -> Option<(&str, Outcome)> {
    let is_capitals = |word: &str| !word.contains(char::is_lowercase);
    if let Some((word, rest)) = line.split_once([' ', '\t'])
        && is_capitals(word)
        && let Some(outcome) = outcome_of(word.trim_end_matches(':'))
    {
        return Some((
            rest.split_once(" - ").map_or(rest, |(name, _message)| name),
            outcome,
        ));
    }
    if let Some((name, word)) = line.rsplit_once([',', ';', '\t'])
        && let Some(outcome) = outcome_of(&unquote(word))
    {
        return Some((name, outcome));
    }
    // A name that is a sentence may end in such a word, as `reports an error` does.
    let (name, word) = line.rsplit_once(' ')?;
    let name = name.trim_end_matches(SEPARATORS);
    (is_capitals(word) || !name.contains(' ')).then_some((name, outcome_of(word)?))
}
