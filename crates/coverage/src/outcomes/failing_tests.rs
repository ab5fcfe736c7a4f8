//! Defects4J's `failing_tests` and `trigger_tests`.

use std::path::Path;

use testsift_core::Outcome;

use super::{TestCase, TestReport};
use crate::syntax::lines::Lines;
use crate::{Error, limits, syntax};

pub(crate) fn read(path: &Path) -> Result<TestReport, Error> {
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
            return Err(line.error(syntax::expected("`--- package.Class::method`", &text)));
        }
    }
    Ok(TestReport {
        cases,
        failures_only: true,
    })
}
