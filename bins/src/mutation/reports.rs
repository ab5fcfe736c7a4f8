//! Reading reports, and the ways of showing them that the commands share.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use rayon::prelude::*;
use serde_json::{Value, json};
use testsift_core::Progress;
use testsift_mutation::run::{Installation, runs_in};
use testsift_mutation::{Mutant, MutantId, Report, Tally, Tool, abbreviate, fingerprint};

use crate::console::Console;
use crate::exit::{Exit, Failure};
use crate::output::Format;

const HEADING: &str = "Reading reports";

#[derive(Debug, clap::Args)]
pub(super) struct ReadArgs {
    /// The tool that wrote the reports [default: recognised from their content]
    #[arg(short, long, visible_alias = "from", value_parser = tool_parser(Tool::ALL), ignore_case = true, help_heading = HEADING)]
    tool: Option<Tool>,

    /// Keep only this class or, outside Java, this file
    #[arg(long = "class", value_name = "NAME", conflicts_with = "project", help_heading = HEADING)]
    classes: Vec<String>,

    /// With --bug, keep only the classes that this Defects4J project's bug modifies
    #[arg(short, long, requires = "bug", help_heading = HEADING)]
    project: Option<String>,

    /// The number of the Defects4J bug
    #[arg(short, long, requires = "project", help_heading = HEADING)]
    bug: Option<u32>,
}

pub(super) fn tool_parser(tools: &[Tool]) -> impl TypedValueParser<Value = Tool> {
    PossibleValuesParser::new(tools.iter().map(|tool| tool.name()))
        .try_map(|name| name.parse::<Tool>())
}

impl ReadArgs {
    pub(super) fn read(
        &self,
        paths: &[PathBuf],
        console: &Console,
    ) -> Result<Vec<Report>, Failure> {
        console.begin("Reading", None);
        let read = |path: &PathBuf| match self.tool {
            Some(tool) => Report::read_as(path, tool),
            None => Report::read(path),
        };
        let reports: Vec<_> = paths.par_iter().map(read).collect();
        let mut reports = reports.into_iter().collect::<Result<Vec<_>, _>>()?;
        let classes = self.classes(&reports, console)?;
        for report in &mut reports {
            if !classes.is_empty() {
                report.retain_units(&classes)?;
            }
            if report.is_unfinished() {
                let path = report.path().display();
                console.warn(format_args!(
                    "{path}: the run is unfinished, so its score is partial"
                ));
            }
        }
        Ok(reports)
    }

    pub(super) fn read_one(&self, path: PathBuf, console: &Console) -> Result<Report, Failure> {
        Ok(self.read(&[path], console)?.remove(0))
    }

    /// Also gives each report's hash, and takes a folder of runs for the runs in it.
    pub(super) fn read_hashed(
        &self,
        paths: &[PathBuf],
        console: &Console,
    ) -> Result<(Vec<Report>, Vec<String>), Failure> {
        let runs_or_itself = |path: &PathBuf| {
            Some(runs_in(path))
                .filter(|runs| !runs.is_empty())
                .unwrap_or_else(|| vec![path.clone()])
        };
        let paths: Vec<PathBuf> = paths.iter().flat_map(runs_or_itself).collect();
        let hash = |path| fingerprint(path, self.tool).map(Option::unwrap_or_default);
        let (reports, hashes) = rayon::join(
            || self.read(&paths, console),
            || paths.par_iter().map(hash).collect::<Result<Vec<_>, _>>(),
        );
        Ok((reports?, hashes?))
    }

    fn classes(&self, reports: &[Report], console: &Console) -> Result<Vec<String>, Failure> {
        let (Some(project), Some(bug)) = (&self.project, self.bug) else {
            return Ok(self.classes.clone());
        };
        match Installation::on_path() {
            Some(defects4j) => Ok(defects4j.modified_classes(project, bug)?),
            None if reports.iter().all(|report| report.units().len() <= 1) => {
                console
                    .warn("`defects4j` is not on the PATH, so --project and --bug are not checked");
                Ok(Vec::new())
            }
            None => Err(Failure::new(
                Exit::ToolMissing,
                "--project and --bug need `defects4j` on the PATH; or name the class with --class",
            )),
        }
    }
}

/// A short hash for each report, or its path if it has none.
pub(super) fn labels(reports: &[Report], hashes: &[String]) -> Vec<String> {
    let label = |(hash, report): (String, &Report)| {
        if hash.is_empty() {
            path_text(report.path())
        } else {
            hash
        }
    };
    abbreviate(hashes)
        .into_iter()
        .zip(reports)
        .map(label)
        .collect()
}

pub(super) fn path_text(path: &Path) -> String {
    path.display().to_string()
}

/// A share from 0 to 1: rounded for people, in full for programs.
pub(super) fn share(value: Option<f64>, format: Format) -> String {
    match (value, format) {
        (Some(value), Format::Table) => format!("{value:.4}"),
        (Some(value), _) => format!("{value:?}"),
        (None, Format::Table) => "-".to_owned(),
        (None, _) => String::new(),
    }
}

/// The change on one short line, since a replacement can be a whole block.
pub(super) fn brief_change(mutant: &Mutant<'_>) -> String {
    const WIDTH: usize = 72;
    let mut change = Vec::from_iter(mutant.change().split_whitespace()).join(" ");
    if let Some((cut, _)) = change.char_indices().nth(WIDTH) {
        change.replace_range(cut.., "...");
    }
    change
}

pub(super) fn tally_json(tally: &Tally) -> Value {
    json!({
        "total": tally.total(),
        "killed": tally.killed,
        "live": tally.live,
        "score": tally.score(),
        "uncovered": tally.uncovered,
        "covered_score": tally.covered_score(),
        "unscored": tally.unscored,
    })
}

pub(super) fn mutant_json(id: MutantId, mutant: &Mutant<'_>) -> Value {
    let known = |text: &str| (!text.is_empty()).then(|| text.to_owned());
    json!({
        "id": id.to_string(),
        "file": mutant.file,
        "line": mutant.line,
        "column": mutant.span.map(|span| span.start.1),
        "class": known(mutant.class),
        "function": known(mutant.function),
        "operator": mutant.short_operator(),
        "change": mutant.change(),
    })
}
