//! The output of `gcov --json-format`.

use std::path::Path;

use serde::Deserialize;

use crate::parse::{self, json};
use crate::run::{FileRecord, Function, RunCoverage};
use crate::spec::{Reader, Spec};
use crate::{Error, paths};

pub(super) const SPEC: Spec = Spec {
    name: "gcov-json",
    short_name: "gcov",
    title: "a gcov report",
    recognizes: |head| {
        head.has_json_keys(&["gcc_version"]) || head.has_json_keys(&["files", "line_number"])
    },
    reader: Reader::Run(read),
    writer: None,
};

/// One object file's coverage. With `--stdout`, several follow one another.
#[derive(Deserialize)]
struct Document {
    files: Vec<File>,
    #[serde(default)]
    current_working_directory: String,
}

#[derive(Deserialize)]
struct File {
    file: String,
    lines: Vec<Line>,
    #[serde(default)]
    functions: Vec<NamedSpan>,
}

#[derive(Deserialize)]
struct Line {
    line_number: u32,
    count: f64,
}

#[derive(Deserialize)]
struct NamedSpan {
    name: String,
    demangled_name: Option<String>,
    start_line: u32,
    end_line: Option<u32>,
}

fn read(path: &Path) -> Result<RunCoverage, Error> {
    let mut run = RunCoverage::default();
    json::each_document(path, |document: Document| {
        for file in document.files {
            let mut record = FileRecord::default();
            for line in file.lines {
                record.line(line.line_number, parse::ran(line.count))?;
            }
            record
                .functions
                .extend(file.functions.iter().map(|function| {
                    let name = function.demangled_name.as_ref().unwrap_or(&function.name);
                    Function::spanning(name, function.start_line, function.end_line)
                }));
            run.add(
                &paths::join(&document.current_working_directory, &file.file),
                record,
            )?;
        }
        Ok(())
    })?;
    Ok(run)
}
