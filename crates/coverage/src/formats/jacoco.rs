//! JaCoCo's XML report.

use std::collections::BTreeMap;
use std::path::Path;

use crate::parse::xml::{self, Node, Tag};
use crate::run::{FileRecord, Function, RunCoverage, Tally};
use crate::spec::{Reader, Spec};
use crate::{Error, ErrorKind, parse};

pub(super) const SPEC: Spec = Spec {
    name: "jacoco-xml",
    short_name: "jacoco",
    title: "a JaCoCo report",
    recognizes: |head| head.has_xml_root(&["report"]),
    reader: Reader::Run(read),
    writer: None,
};

#[derive(Default)]
struct Parser {
    run: RunCoverage,
    /// The groups and the package around the current element. Together they are its folder.
    folders: Vec<String>,
    /// The files of the current package, by name.
    records: BTreeMap<String, FileRecord>,
    file: String,
    class: String,
    method: Option<Function>,
}

fn read(path: &Path) -> Result<RunCoverage, Error> {
    let mut parser = Parser::default();
    xml::walk(path, &["report"], |parent, node| match node {
        Node::Open(tag) => parser.open(parent, &tag),
        Node::Close(name) => parser.close(name),
        Node::Text(_) => Ok(()),
    })?;
    Ok(parser.run)
}

impl Parser {
    fn open(&mut self, parent: &str, tag: &Tag<'_>) -> Result<(), ErrorKind> {
        match (parent, tag.name()) {
            (_, "group" | "package") => self.folders.push(tag.required("name")?.into_owned()),
            ("package", "class") => {
                self.class = tag
                    .text("name")?
                    .rsplit('/')
                    .next()
                    .unwrap_or_default()
                    .to_owned();
                self.file = tag.text("sourcefilename")?.into_owned();
            }
            ("class", "method") => {
                let name = format!("{}.{}{}", self.class, tag.text("name")?, tag.text("desc")?);
                self.method = Some(Function {
                    size: 0,
                    ..Function::spanning(&name, tag.amount("line")?, None)
                });
            }
            ("method", "counter") if tag.text("type")? == "LINE" => {
                if let Some(method) = &mut self.method {
                    method.size =
                        tag.amount("missed")?.saturating_add(tag.amount("covered")?) as usize;
                }
            }
            ("package", "sourcefile") => self.file = tag.required("name")?.into_owned(),
            ("sourcefile", "line") => {
                let number = parse::line_number(&tag.required("nr")?)?;
                let (covered, missed) =
                    (u64::from(tag.amount("cb")?), u64::from(tag.amount("mb")?));
                let branches = Tally {
                    covered,
                    total: covered + missed,
                };
                self.record()
                    .branching_line(number, tag.amount("ci")? > 0, branches)?;
            }
            _ => {}
        }
        Ok(())
    }

    fn close(&mut self, name: &str) -> Result<(), ErrorKind> {
        match name {
            "method" => {
                let method = self.method.take();
                self.record().functions.extend(method);
            }
            "group" | "package" => {
                let folders = self.folders.iter().filter(|folder| !folder.is_empty());
                let folder: String = folders.flat_map(|folder| [folder, "/"]).collect();
                for (file, record) in std::mem::take(&mut self.records) {
                    self.run.add(&format!("{folder}{file}"), record)?;
                }
                self.folders.pop();
            }
            _ => {}
        }
        Ok(())
    }

    fn record(&mut self) -> &mut FileRecord {
        self.records.entry(self.file.clone()).or_default()
    }
}
