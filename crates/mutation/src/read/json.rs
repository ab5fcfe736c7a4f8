//! The three JSON formats, told apart by their top-level keys in the pass that reads them.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use super::{cargo_mutants, judy, stryker};
use crate::error::Error;
use crate::report::Report;

#[derive(Deserialize)]
struct Document {
    classes: Option<Vec<judy::Class>>,

    outcomes: Option<Vec<cargo_mutants::Outcome>>,
    start_time: Option<Value>,
    end_time: Option<Value>,

    files: Option<BTreeMap<String, stryker::File>>,
    #[serde(rename = "testFiles")]
    test_files: Option<BTreeMap<String, stryker::TestFile>>,
    #[serde(rename = "projectRoot")]
    project_root: Option<String>,
    #[serde(default)]
    config: Value,
}

pub(super) fn read(path: &Path, input: impl Read) -> Result<Report, Error> {
    let input = super::bounded::bounded(input, b'"');
    let document: Document = serde_json::from_reader(input).map_err(|error| {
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
    } else if let Some(files) = document.files {
        let tests = document.test_files.unwrap_or_default();
        let root = document.project_root.unwrap_or_default();
        Ok(stryker::report(path, files, tests, &root, &document.config))
    } else {
        let problem =
            "this JSON has no `files` (Stryker), `outcomes` (cargo-mutants) or `classes` (Judy)";
        Err(Error::not_a_report(path, problem))
    }
}
