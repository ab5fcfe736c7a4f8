//! JUnit XML, in the dialects of Surefire, Gradle, pytest, nextest, Jest, Go and CTest.

use std::mem;
use std::path::Path;
use std::time::Duration;

use testsift_core::Outcome;

use crate::outcomes::{TestCase, TestReport};
use crate::parse::xml::{self, Node, Tag};
use crate::spec::{Reader, Spec};
use crate::{Error, ErrorKind, limits};

pub(super) const SPEC: Spec = Spec {
    name: "junit-xml",
    short_name: "junit",
    title: "a JUnit test report",
    recognizes: |head| head.has_xml_root(&ROOTS),
    reader: Reader::Outcomes(read),
    writer: None,
};

const ROOTS: [&str; 2] = ["testsuites", "testsuite"];

#[derive(Default)]
struct Parser {
    report: TestReport,
    suite: String,
    /// Whether the suite's start tag tells of failures, and no test has come since.
    is_unexplained: bool,
    case: Option<TestCase>,
    message: String,
    trace: String,
}

fn read(path: &Path) -> Result<TestReport, Error> {
    let mut parser = Parser::default();
    xml::walk(path, &ROOTS, |parent, node| parser.visit(parent, node))?;
    Ok(parser.report)
}

impl Parser {
    fn visit_outside_cases(&mut self, parent: &str, node: Node<'_>) -> Result<(), ErrorKind> {
        match node {
            Node::Open(tag) if tag.name() == "testcase" => {
                self.case = Some(open_case(&tag)?);
                self.is_unexplained = false;
                self.message.clear();
            }
            Node::Open(tag) if ROOTS.contains(&tag.name()) => {
                let has = |count| tag.amount(count).is_ok_and(|count| count > 0);
                self.is_unexplained = has("errors") || has("failures");
                self.suite = tag.text("name")?.into_owned();
            }
            Node::Open(tag)
                if ROOTS.contains(&parent) && ["error", "failure"].contains(&tag.name()) =>
            {
                self.report.add_broken(&self.suite);
            }
            Node::Close(name) if ROOTS.contains(&name) && mem::take(&mut self.is_unexplained) => {
                self.report.add_broken(&self.suite);
            }
            _ => {}
        }
        Ok(())
    }

    /// The package, file or program that an entry stands for, if it says that no test could run there.
    fn broken_part<'a>(&'a self, case: &'a TestCase) -> Option<&'a str> {
        let (class, name) = (case.class.as_str(), case.name.as_str());
        let is_script = |name: &str| {
            let extension = name.rsplit_once('.').map_or("", |(_, it)| it);
            ["js", "ts"].contains(&extension.trim_matches(['c', 'm', 'x']))
        };
        match (name, self.message.as_str()) {
            // CTest
            (_, "Unable to find executable") => Some(name),
            _ if case.outcome != Outcome::Failed => None,
            // go-junit-report
            ("[build failed]" | "[setup failed]", _) | ("Failure", "Runtime error") => Some(class),
            // gotestsum
            ("TestMain", "Failed") => Some(&self.suite),
            // pytest, jest-junit and Vitest
            (_, "collection failure") => Some(name),
            _ if class == "Test suite failed to run"
                || class == name && is_script(name) && name == self.suite =>
            {
                Some(name)
            }
            _ => None,
        }
    }

    fn visit(&mut self, parent: &str, node: Node<'_>) -> Result<(), ErrorKind> {
        let Some(case) = &mut self.case else {
            return self.visit_outside_cases(parent, node);
        };
        match (parent, node) {
            ("testcase", Node::Open(tag)) => match tag.name() {
                "failure" | "error" => {
                    case.outcome = Outcome::Failed;
                    self.message = tag.text("message")?.into_owned();
                    self.trace.clear();
                }
                "skipped" if case.outcome != Outcome::Failed => {
                    case.outcome = Outcome::Skipped;
                    self.message = tag.text("message")?.into_owned();
                }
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
                let case = case.clone();
                match self.broken_part(&case).map(str::to_owned) {
                    Some(part) => self.report.add_broken(&part),
                    None => self.report.cases.push(case),
                }
                self.case = None;
                limits::TESTS.check(self.report.cases.len() + self.report.broken.len())?;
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
