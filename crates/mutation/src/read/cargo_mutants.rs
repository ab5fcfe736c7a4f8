//! The `outcomes.json` of cargo-mutants, from 2022 on.

use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use super::location::Location;
use crate::error::Error;
use crate::mutant::{Mutant, Status};
use crate::report::Report;
use crate::tool::Tool;

#[derive(Deserialize)]
pub(super) struct Outcome {
    scenario: Scenario,
    summary: Option<String>,
    #[serde(default)]
    phase_results: Vec<Phase>,
}

#[derive(Deserialize)]
enum Scenario {
    SourceTree,
    Baseline,
    Mutant(Box<Entry>),
}

#[derive(Deserialize)]
struct Entry {
    /// The oldest layout nests the other fields here.
    mutation: Option<Box<Entry>>,
    #[serde(default)]
    file: String,
    /// A name or, later, an object with `function_name`.
    #[serde(default)]
    function: Value,
    line: Option<u32>,
    span: Option<Location>,
    #[serde(default)]
    replacement: String,
    genre: Option<String>,
}

#[derive(Deserialize)]
struct Phase {
    phase: String,
    #[serde(default, alias = "cargo_result")]
    process_status: Value,
}

impl Outcome {
    /// The summary, which the oldest layout leaves to be worked out from the last phase.
    fn summary(&self) -> &str {
        if let Some(summary) = &self.summary {
            return summary;
        }
        let Some(last) = self.phase_results.last() else {
            return "Failure";
        };
        let is_mutant = matches!(self.scenario, Scenario::Mutant(_));
        match (
            last.process_status.as_str(),
            is_mutant,
            last.phase == "Test",
        ) {
            (Some("Timeout"), ..) => "Timeout",
            (Some("Success"), true, true) => "MissedMutant",
            (Some("Success"), ..) => "Success",
            (_, true, true) => "CaughtMutant",
            (_, true, false) => "Unviable",
            (_, false, _) => "Failure",
        }
    }
}

pub(super) fn report(path: &Path, outcomes: &[Outcome], unfinished: bool) -> Result<Report, Error> {
    let mut report = Report::new(Tool::CargoMutants, path);
    report.unfinished = unfinished;
    for outcome in outcomes {
        let summary = outcome.summary();
        let entry = match &outcome.scenario {
            Scenario::Mutant(entry) => entry.mutation.as_ref().unwrap_or(entry),
            _ if summary == "Success" => continue,
            _ => {
                return Err(Error::failed_run(
                    path,
                    "the baseline failed: the unchanged code does not build or pass its tests",
                ));
            }
        };
        let span = entry.span.as_ref().map(Location::span);
        let function = entry
            .function
            .get("function_name")
            .unwrap_or(&entry.function);
        report.push(&Mutant {
            file: &entry.file.replace('\\', "/"),
            function: function.as_str().unwrap_or_default(),
            line: span.map(|span| span.start.0).or(entry.line),
            span,
            operator: entry.genre.as_deref().unwrap_or("FnValue"),
            replacement: &entry.replacement,
            status: match summary {
                "CaughtMutant" => Status::Killed,
                "Timeout" => Status::Timeout,
                "MissedMutant" => Status::Survived,
                "Unviable" => Status::Unviable,
                "Failure" => Status::Errored,
                _ => Status::Ignored,
            },
            status_name: summary,
            ..Mutant::default()
        });
    }
    Ok(report)
}
