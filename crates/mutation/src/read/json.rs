//! The three JSON formats, told apart by their top-level keys in the pass that reads them.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use super::{cargo_mutants, judy, stryker};
use crate::error::Error;
use crate::mutant::Span;
use crate::report::Report;

#[derive(Deserialize)]
pub(super) struct Document {
    classes: Option<Vec<judy::Class>>,

    outcomes: Option<Vec<cargo_mutants::Outcome>>,
    start_time: Option<Value>,
    end_time: Option<Value>,

    files: Option<BTreeMap<String, stryker::File>>,
    #[serde(rename = "testFiles")]
    pub(super) test_files: Option<BTreeMap<String, stryker::TestFile>>,
    #[serde(rename = "projectRoot")]
    pub(super) project_root: Option<String>,
    #[serde(default)]
    pub(super) config: Value,
}

#[derive(Deserialize)]
pub(super) struct Location {
    start: Position,
    end: Position,
}

#[derive(Deserialize)]
struct Position {
    line: u32,
    column: u32,
}

impl Location {
    pub(super) fn span(&self) -> Span {
        Span {
            start: (self.start.line, self.start.column),
            end: (self.end.line, self.end.column),
        }
    }
}

pub(super) fn read(path: &Path, input: impl Read) -> Result<Report, Error> {
    let input = super::bounded(input, b'"');
    let mut document: Document = serde_json::from_reader(input).map_err(|error| {
        let problem = if error.is_eof() {
            "the report is cut off".to_owned()
        } else {
            error.to_string()
        };
        Error::malformed(path, error.line() as u64, problem)
    })?;
    if let Some(classes) = document.classes {
        judy::report(path, classes)
    } else if let Some(outcomes) = &document.outcomes {
        let unfinished = document.start_time.is_some() && document.end_time.is_none();
        cargo_mutants::report(path, outcomes, unfinished)
    } else if let Some(files) = document.files.take() {
        Ok(stryker::report(path, files, document))
    } else {
        let problem =
            "this JSON has no `files` (Stryker), `outcomes` (cargo-mutants) or `classes` (Judy)";
        Err(Error::not_a_report(path, problem))
    }
}
