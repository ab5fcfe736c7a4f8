//! JUnit XML, in the dialects of Surefire, Gradle, pytest, nextest, Jest, Go and CTest.

use std::path::Path;
use std::time::Duration;

use testsift_core::Outcome;

use super::{TestCase, TestReport};
use crate::syntax::xml::{self, Node, Tag};
use crate::{Error, ErrorKind, limits};

/// go-junit-report's entries for a package whose tests did not start.
const NOT_TESTS: [&str; 2] = ["[build failed]", "[setup failed]"];

#[derive(Default)]
struct Reader {
    cases: Vec<TestCase>,
    case: Option<TestCase>,
    message: String,
    trace: String,
}

pub(crate) fn read(path: &Path) -> Result<TestReport, Error> {
    let mut reader = Reader::default();
    xml::walk(path, &["testsuites", "testsuite"], |parent, node| {
        reader.visit(parent, node)
    })?;
    Ok(TestReport {
        cases: reader.cases,
        failures_only: false,
    })
}

impl Reader {
    fn visit(&mut self, parent: &str, node: Node<'_>) -> Result<(), ErrorKind> {
        let Some(case) = &mut self.case else {
            if let Node::Open(tag) = node
                && tag.name() == "testcase"
            {
                self.case = Some(open_case(&tag)?);
            }
            return Ok(());
        };
        match (parent, node) {
            ("testcase", Node::Open(tag)) => match tag.name() {
                "failure" | "error" => {
                    case.outcome = Outcome::Failed;
                    self.message = tag.text("message")?.into_owned();
                    self.trace.clear();
                }
                "skipped" if case.outcome != Outcome::Failed => case.outcome = Outcome::Skipped,
                "flakyFailure" | "flakyError" => case.flaky = true,
                _ => {}
            },
            ("failure" | "error", Node::Text(text)) => {
                limits::append_failure(&mut self.trace, text)
            }
            ("testcase", Node::Close("failure" | "error")) => {
                // Most producers repeat the message in the trace.
                let (message, trace) = (self.message.trim(), self.trace.trim());
                if !trace.contains(message.lines().next().unwrap_or_default()) {
                    case.add_failure_line(message);
                }
                if !trace.is_empty() {
                    case.add_failure_line(trace);
                }
            }
            (_, Node::Close("testcase")) => {
                self.cases.extend(
                    self.case
                        .take()
                        .filter(|case| !NOT_TESTS.contains(&case.name.as_str())),
                );
                limits::TESTS.check(self.cases.len())?;
            }
            _ => {}
        }
        Ok(())
    }
}

fn open_case(tag: &Tag<'_>) -> Result<TestCase, ErrorKind> {
    let skipped = matches!(&*tag.text("status")?, "disabled" | "notrun" | "skipped");
    let outcome = if skipped {
        Outcome::Skipped
    } else {
        Outcome::Passed
    };
    let case = TestCase::new(&tag.text("classname")?, &tag.text("name")?, outcome);
    Ok(TestCase {
        duration: seconds(&tag.text("time")?),
        ..case
    })
}

/// Surefire writes `1,234.5`, and tools that follow the locale write `0,5`.
fn seconds(time: &str) -> Option<Duration> {
    let time = time.replace(',', if time.contains('.') { "" } else { "." });
    Duration::try_from_secs_f64(time.trim().parse().ok()?).ok()
}
