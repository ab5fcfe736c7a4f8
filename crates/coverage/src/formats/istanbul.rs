//! Istanbul's `coverage-final.json`, as Jest, Vitest, nyc and c8 write it.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use serde::de::{self, Deserialize, Deserializer, MapAccess, Visitor};

use crate::parse::{self, json};
use crate::run::{FileRecord, Function, RunCoverage};
use crate::spec::{Reader, Spec};
use crate::{Error, ErrorKind};

pub(super) const SPEC: Spec = Spec {
    name: "istanbul-json",
    short_name: "istanbul",
    title: "an Istanbul report",
    recognizes: |head| {
        let keys = ["statementMap", "fnMap", "branchMap"];
        keys.iter().any(|key| head.has_json_keys(&[key])) || head.text() == "{}"
    },
    reader: Reader::Run(read),
    writer: None,
};

#[derive(serde::Deserialize)]
#[serde(rename_all = "camelCase")]
struct File {
    statement_map: BTreeMap<String, Range>,
    s: BTreeMap<String, Option<f64>>,
    #[serde(default)]
    fn_map: BTreeMap<String, MappedFunction>,
}

#[derive(serde::Deserialize)]
struct MappedFunction {
    name: String,
    loc: Range,
}

#[derive(serde::Deserialize)]
struct Range {
    start: Position,
    end: Position,
}

#[derive(serde::Deserialize)]
struct Position {
    line: Option<u32>,
}

/// The whole report, folded file by file as it is parsed.
struct Report(RunCoverage);

fn read(path: &Path) -> Result<RunCoverage, Error> {
    let mut run = RunCoverage::default();
    json::each_document(path, |Report(report)| run.unite(report))?;
    Ok(run)
}

impl File {
    fn record(&self) -> Result<FileRecord, ErrorKind> {
        let mut record = FileRecord::default();
        for (id, statement) in &self.statement_map {
            let count = self.s.get(id).copied().flatten();
            record.line(
                statement.start.line.unwrap_or(0),
                count.is_some_and(parse::ran),
            )?;
        }
        let functions = self.fn_map.values();
        record
            .functions
            .extend(functions.filter_map(|MappedFunction { name, loc }| {
                Some(Function::spanning(name, loc.start.line?, loc.end.line))
            }));
        Ok(record)
    }
}

impl<'de> Deserialize<'de> for Report {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Report(RunCoverage::default()))
    }
}

impl<'de> Visitor<'de> for Report {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object with an entry for each source file")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut files: A) -> Result<Self, A::Error> {
        while let Some((path, file)) = files.next_entry::<String, File>()? {
            file.record()
                .and_then(|record| self.0.add(&path, record))
                .map_err(de::Error::custom)?;
        }
        Ok(self)
    }
}
