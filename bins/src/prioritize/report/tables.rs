//! A report's summary, as text.

use serde_json::{Map, Value, json};
use testsift_prioritize::study::{Comparison, Metric, Standing, Summary};
use testsift_report::{Table, terminal_text};

pub(super) fn joined(summaries: &[Summary], show: fn(&Summary) -> String) -> String {
    summaries.iter().map(show).collect::<Vec<_>>().join("\n")
}

pub(super) fn aligned(summary: &Summary) -> String {
    let mut header = vec!["Technique".to_owned()];
    for heading in headings(summary, "Letters") {
        let titles = summary.series.iter().enumerate().map(|(index, series)| {
            let above = if index == 0 { heading } else { "" };
            format!("{above}\n{}", series.name)
        });
        header.extend(titles);
    }
    let mut table = Table::new(header);
    for (row, technique) in summary.rows.iter().enumerate() {
        let cells = cells(summary, row, |score| format!("{score:.3}"), str::to_owned);
        table.push([technique.to_string()].into_iter().chain(cells));
    }
    format!("{}: {}\n{table}", summary.name, summary.title)
}

pub(super) fn as_in_paper(summary: &Summary) -> String {
    let headings = headings(summary, "Group");
    let names: Vec<&str> = summary.series.iter().map(|series| &*series.name).collect();
    let mut lines = vec![
        format!("Table for {}: {}", summary.name, summary.title),
        format!("TCP\t{}", headings.join(&"\t".repeat(names.len()))),
    ];
    if names.len() > 1 {
        lines.push(format!("\t{}", names.repeat(headings.len()).join("\t")));
    }
    let four_characters = |score: f64| match format!("{score:.3}").strip_prefix('0') {
        Some(fraction) => fraction.to_owned(),
        None => "1.00".to_owned(),
    };
    for (row, technique) in summary.rows.iter().enumerate() {
        let cells = cells(summary, row, four_characters, str::to_uppercase);
        lines.push(format!("{}\t{}", technique.latex(), cells.join("\t")));
    }
    terminal_text(&(lines.join("\n") + "\n")).into_owned()
}

/// Each heading spans one column per series.
fn headings<'a>(summary: &'a Summary, letters: &'a str) -> Vec<&'a str> {
    let projects = summary.projects.iter().map(String::as_str);
    projects.chain(["Average", letters]).collect()
}

fn cells(
    summary: &Summary,
    row: usize,
    number: fn(f64) -> String,
    letters: fn(&str) -> String,
) -> Vec<String> {
    let mut cells = Vec::new();
    let mut add = |show: &dyn Fn(&Standing) -> String| {
        let standings = summary.series.iter().map(|s| s.cells[row].as_ref());
        cells.extend(standings.map(|standing| standing.map_or("-".to_owned(), show)));
    };
    for project in 0..summary.projects.len() {
        add(&|standing| number(standing.by_project[project]));
    }
    add(&|standing| number(standing.average));
    add(&|standing| letters(&standing.letters));
    cells
}

fn standings(comparison: &Comparison) -> impl Iterator<Item = (Metric, Standing)> {
    comparison.metrics().iter().flat_map(|&metric| {
        let standings = comparison.standings(comparison.techniques(), metric);
        standings
            .into_iter()
            .map(move |standing| (metric, standing))
    })
}

pub(super) fn json(comparison: &Comparison) -> Value {
    let entry = |(metric, standing): (Metric, Standing)| {
        let means = standing.by_project.into_iter().map(Value::from);
        let projects: Map<_, _> = comparison.projects().iter().cloned().zip(means).collect();
        json!({
            "metric": metric.to_string(),
            "technique": standing.technique.to_string(),
            "projects": projects,
            "average": standing.average,
            "letters": standing.letters,
        })
    };
    standings(comparison).map(entry).collect()
}

pub(super) fn rows(comparison: &Comparison) -> Table {
    let projects = comparison.projects().iter().map(String::as_str);
    let header = ["metric", "technique"].into_iter().chain(projects);
    let mut table = Table::new(header.chain(["average", "letters"]));
    for (metric, standing) in standings(comparison) {
        let mut row = vec![metric.to_string(), standing.technique.to_string()];
        row.extend(standing.by_project.iter().map(f64::to_string));
        row.extend([standing.average.to_string(), standing.letters]);
        table.push(row);
    }
    table
}
