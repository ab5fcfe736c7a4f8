//! Cobertura XML, with the `<result pass>` element of per-test reports.

use std::path::Path;

use super::{FileRecord, Function, RunCoverage, Tally};
use crate::syntax::xml::{self, Node, Tag};
use crate::{Error, ErrorKind, syntax};

/// What `<result>` says of the test that a report belongs to.
pub(crate) struct TestResult {
    pub(crate) failed: bool,
    /// Given where the file's name could not hold the test's.
    pub(crate) name: Option<String>,
}

#[derive(Default)]
struct Reader {
    run: RunCoverage,
    result: Option<TestResult>,
    class: String,
    path: String,
    record: FileRecord,
    method: Option<Function>,
}

pub(crate) fn read(path: &Path) -> Result<(RunCoverage, Option<TestResult>), Error> {
    let mut reader = Reader::default();
    xml::walk(path, &["coverage"], |parent, node| {
        reader.visit(parent, node)
    })?;
    Ok((reader.run, reader.result))
}

impl Reader {
    fn visit(&mut self, parent: &str, node: Node<'_>) -> Result<(), ErrorKind> {
        match node {
            Node::Open(tag) => self.open(parent, &tag)?,
            Node::Text(text) if parent == "source" => {
                if let Some(folder) = self.run.source_folders.last_mut() {
                    folder.push_str(text);
                }
            }
            Node::Close("method") => self.record.functions.extend(self.method.take()),
            Node::Close("class") => self.run.add(&self.path, std::mem::take(&mut self.record))?,
            Node::Text(_) | Node::Close(_) => {}
        }
        Ok(())
    }

    fn open(&mut self, parent: &str, tag: &Tag<'_>) -> Result<(), ErrorKind> {
        match (parent, tag.name()) {
            ("coverage", "project") => return Err(ErrorKind::Unsupported(CLOVER)),
            ("coverage", "result") => self.result = Some(test_result(tag)?),
            ("sources", "source") => self.run.source_folders.push(String::new()),
            (_, "class") => {
                self.class = tag.text("name")?.into_owned();
                self.path = tag.required("filename")?.into_owned();
            }
            ("methods", "method") => {
                self.method = Some(Function::spanning(
                    &self.method_name(tag)?,
                    u32::MAX,
                    Some(0),
                ))
            }
            ("lines", "line") => {
                let number = syntax::line_number(&tag.required("number")?)?;
                // A method's own list only places it: Istanbul puts lines there that are not statements.
                if let Some(method) = &mut self.method {
                    method.first = method.first.min(number);
                    method.last = method.last.max(number);
                } else {
                    let covered = syntax::ran(syntax::count(&tag.required("hits")?)?);
                    let branches = branches(&tag.text("condition-coverage")?).unwrap_or_default();
                    self.record.branching_line(number, covered, branches)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Where `class` is a real class and not just the file, it tells apart methods of one name.
    fn method_name(&self, tag: &Tag<'_>) -> Result<String, ErrorKind> {
        let (name, signature) = (tag.text("name")?, tag.text("signature")?);
        if signature.is_empty() || self.path.ends_with(&self.class) {
            return Ok(name.into_owned());
        }
        let class = self.class.rsplit('.').next().unwrap_or_default();
        Ok(format!("{class}.{name}{signature}"))
    }
}

const CLOVER: &str = "this is a Clover report; have the tool write Cobertura XML or LCOV instead";

fn test_result(tag: &Tag<'_>) -> Result<TestResult, ErrorKind> {
    // Despite its name, the attribute is an exit status.
    let failed = match tag.required("pass")?.trim() {
        "0" => false,
        "1" => true,
        other => {
            return Err(syntax::expected(
                "pass=\"0\" (passed) or pass=\"1\" (failed)",
                other,
            ));
        }
    };
    Ok(TestResult {
        failed,
        name: tag.optional("name")?.map(String::from),
    })
}

/// Reads `50% (1/2)`.
fn branches(conditions: &str) -> Option<Tally> {
    let (covered, total) = conditions
        .split_once('(')?
        .1
        .split_once(')')?
        .0
        .split_once('/')?;
    let amount = |text: &str| text.trim().parse::<u32>().ok().map(u64::from);
    Some(Tally {
        covered: amount(covered)?,
        total: amount(total)?,
    })
}
