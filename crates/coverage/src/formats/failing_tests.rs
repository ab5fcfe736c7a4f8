//! Defects4J's `failing_tests` and `trigger_tests`.

use std::path::Path;

use testsift_core::Outcome;

use crate::outcomes::{TestCase, TestReport};
use crate::parse::lines::Lines;
use crate::spec::{Reader, Spec};
use crate::{Error, limits, parse};

pub(super) const SPEC: Spec = Spec {
    name: "defects4j-failing-tests",
    short_name: "defects4j",
    title: "a list of failing tests",
    recognizes: |head| {
        head.first_line().starts_with("--- ") || head.lines().next().is_some_and(is_banner)
    },
    reader: Reader::Outcomes(read),
    writer: None,
};

fn read(path: &Path) -> Result<TestReport, Error> {
    let mut cases: Vec<TestCase> = Vec::new();
    let mut lines = Lines::open(path)?;
    while let Some(line) = lines.next()? {
        let text = String::from_utf8_lossy(line.bytes.trim_ascii_end());
        if let Some(test) = text.strip_prefix("--- ") {
            let (class, name) = test.trim().split_once("::").unwrap_or((test.trim(), ""));
            cases.push(TestCase::new(class, name, Outcome::Failed));
            limits::TESTS
                .check(cases.len())
                .map_err(|kind| line.error(kind))?;
        } else if text.is_empty() {
            continue;
        } else if let Some(case) = cases.last_mut() {
            case.add_failure_line(&text);
        } else if !text.starts_with("##") {
            return Err(line.error(parse::expected("`--- package.Class::method`", &text)));
        }
    }
    Ok(TestReport {
        cases,
        failures_only: true,
        ..TestReport::default()
    })
}

fn is_banner(line: &str) -> bool {
    line.starts_with("## ") && line.ends_with(" ##") && line.contains(": ")
}
