//! Judy's JSON result, and the debug log that names the mutants it killed.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashSet;
use serde::Deserialize;

use super::text::{for_each_line, known_line, open};
use crate::error::Error;
use crate::mutant::{Mutant, Status, java_file};
use crate::report::{Report, Unlisted};
use crate::tool::Tool;

/// Killed mutants are a bare number, which an export turns into as many records.
const MOST_MUTANTS: u64 = 10_000_000;

static KILL_LINE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"DEBUG\s+\S*\.ResearchDataCollector\s+-?\s*(\S+)\s+([0-9]+)\s+([0-9]+)\s+(\w+)\s*\[?(-?[0-9]+)")
        .expect("the pattern is valid")
});

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Class {
    name: String,
    mutants_count: u32,
    mutants_killed_count: u32,
    #[serde(default)]
    not_killed_mutant: Vec<Live>,
}

#[derive(Deserialize)]
struct Live {
    operators: Vec<String>,
    #[serde(default)]
    lines: Vec<i64>,
}

pub(super) fn report(path: &Path, classes: Vec<Class>) -> Result<Report, Error> {
    if classes
        .iter()
        .map(|class| u64::from(class.mutants_count))
        .sum::<u64>()
        > MOST_MUTANTS
    {
        return Err(Error::not_a_report(
            path,
            format!("it claims more than {MOST_MUTANTS} mutants"),
        ));
    }
    let mut report = Report::new(Tool::Judy, path);
    for class in classes {
        let (all, killed) = (
            u64::from(class.mutants_count),
            u64::from(class.mutants_killed_count),
        );
        let live = class.not_killed_mutant.len() as u64;
        if killed + live != all {
            let problem = format!(
                "{} has {all} mutants, but {killed} killed and {live} live",
                class.name
            );
            return Err(Error::not_a_report(path, problem));
        }
        if report.class_sizes.insert(class.name.clone(), all).is_some() {
            return Err(Error::not_a_report(
                path,
                format!("{} appears twice", class.name),
            ));
        }
        let file = java_file(&class.name);
        for mutant in &class.not_killed_mutant {
            report.push(&Mutant {
                file: &file,
                class: &class.name,
                line: mutant.lines.first().copied().and_then(known_line),
                operator: mutant.operators.first().map_or("", String::as_str),
                status: Status::Survived,
                status_name: "live",
                ..Mutant::default()
            });
        }
        if killed > 0 {
            let (status, status_name) = (Status::Killed, "killed");
            report.unlisted.push(Unlisted {
                class: class.name,
                status,
                status_name,
                count: killed,
            });
        }
    }
    Ok(report)
}

/// Replaces the counts of killed mutants with those that the log names. Without any such line the
/// report stays as it is.
pub(super) fn add_log(report: &mut Report, log: &Path) -> Result<(), Error> {
    let mut seen = FxHashSet::default();
    for_each_line(log, open(log)?, |_, line| {
        let Some((_, [class, point, id, operator, line])) =
            KILL_LINE.captures(line).map(|c| c.extract())
        else {
            return Ok(());
        };
        if seen.insert([class, point, id, operator, line].join(" ")) {
            report.push(&Mutant {
                file: &java_file(class),
                class,
                line: line.parse().ok().and_then(known_line),
                operator,
                site: &format!("{point} {id}"),
                status: Status::Killed,
                status_name: "killed",
                ..Mutant::default()
            });
        }
        Ok(())
    })?;
    if !seen.is_empty() || report.unlisted.is_empty() {
        report.tool = Tool::JudyLog;
        report.unlisted.clear();
    }
    Ok(())
}
