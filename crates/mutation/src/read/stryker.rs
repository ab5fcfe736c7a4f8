//! Versions 1 and 2 of the mutation-testing-report-schema.

use std::collections::BTreeMap;
use std::path::Path;

use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::Value;

use super::location::Location;
use crate::mutant::{Mutant, Status};
use crate::report::{Report, Test};
use crate::tool::Tool;

#[derive(Deserialize)]
pub(super) struct File {
    #[serde(default)]
    source: Option<String>,
    mutants: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    mutator_name: String,
    location: Location,
    status: String,
    description: Option<String>,
    replacement: Option<String>,
    killed_by: Option<Vec<Id>>,
}

#[derive(Deserialize)]
pub(super) struct TestFile {
    tests: Vec<TestEntry>,
}

#[derive(Deserialize)]
struct TestEntry {
    id: Id,
    name: String,
}

/// The schema asks for a string, and some writers give a number.
#[derive(Deserialize, PartialEq, Eq, Hash)]
#[serde(from = "Value")]
struct Id(String);

impl From<Value> for Id {
    fn from(value: Value) -> Id {
        match value {
            Value::String(text) => Id(text),
            other => Id(other.to_string()),
        }
    }
}

pub(super) fn report(
    path: &Path,
    files: BTreeMap<String, File>,
    test_files: BTreeMap<String, TestFile>,
    root: &str,
    config: &Value,
) -> Report {
    let mut report = Report::new(Tool::Stryker, path);
    let root = root.replace('\\', "/");
    let mut test_index = FxHashMap::default();
    for (file, TestFile { tests }) in test_files {
        let file = relative(&file, &root);
        for TestEntry { id, name } in tests {
            test_index.insert(id, report.tests.len() as u32);
            report.tests.push(Test {
                name,
                file: file.clone(),
                duration: None,
            });
        }
    }
    let mut several_killers = false;
    for (file, File { source, mutants }) in files {
        let file = relative(&file, &root);
        for entry in mutants {
            let index = |id| {
                *test_index.entry(id).or_insert_with_key(|Id(name)| {
                    report.tests.push(Test::named(name));
                    report.tests.len() as u32 - 1
                })
            };
            let killed_by: Vec<u32> = entry.killed_by.into_iter().flatten().map(index).collect();
            several_killers |= killed_by.len() > 1;
            let span = entry.location.span();
            report.push(&Mutant {
                file: &file,
                line: Some(span.start.0),
                span: Some(span),
                operator: &entry.mutator_name,
                // With a replacement, the description is redundant or, in old reports, a stack trace.
                description: entry
                    .description
                    .as_deref()
                    .filter(|_| entry.replacement.is_none())
                    .unwrap_or_default(),
                replacement: &entry
                    .replacement
                    .as_deref()
                    .unwrap_or_default()
                    .replace("\r\n", "\n"),
                status: status(&entry.status),
                status_name: &entry.status,
                killed_by: &killed_by,
                ..Mutant::default()
            });
        }
        if let Some(source) = source.filter(|source| !source.is_empty()) {
            report.sources.insert(file, source);
        }
    }
    let runs_every_test = config.get("disableBail").and_then(Value::as_bool);
    report.full_matrix = runs_every_test.unwrap_or(several_killers) && !report.tests.is_empty();
    report
}

fn status(name: &str) -> Status {
    match name.to_ascii_lowercase().as_str() {
        "killed" => Status::Killed,
        "timeout" => Status::Timeout,
        "survived" => Status::Survived,
        "nocoverage" => Status::Uncovered,
        "compileerror" => Status::Unviable,
        "runtimeerror" => Status::Errored,
        "pending" => Status::Pending,
        _ => Status::Ignored,
    }
}

/// Drops the project's folder, so that a file has one name on every machine.
fn relative(file: &str, root: &str) -> String {
    let file = file.replace('\\', "/");
    let is_absolute = file.starts_with('/') || file.get(1..3) == Some(":/");
    let inside = file
        .strip_prefix(root.trim_end_matches('/'))
        .and_then(|rest| rest.strip_prefix('/'));
    match inside {
        Some(inside) if is_absolute && !root.is_empty() => inside.to_owned(),
        _ => file,
    }
}
