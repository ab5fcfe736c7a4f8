//! How the techniques of a study compare.

use serde::Serialize;
use serde_json::{Value, json};
use testsift_engine::prioritize::compare::Standings;
use testsift_engine::prioritize::{Metric, Standing, Summary};

use crate::{Render, Table, one_line, terminal_text};

/// The text is the paper's tables. The others have each technique's means, and its letters among
/// all those chosen.
impl Render for Standings {
    fn table(&self) -> Table {
        let projects = self.projects.iter().map(String::as_str);
        let header = ["metric", "technique"].into_iter().chain(projects);
        let mut table = Table::new(header.chain(["average", "letters"]));
        for (metric, standing) in rows(self) {
            let mut row = vec![metric.to_string(), standing.technique.to_string()];
            row.extend(standing.by_project.iter().map(f64::to_string));
            row.extend([standing.average.to_string(), standing.letters.clone()]);
            table.push(row);
        }
        table
    }

    fn text(&self) -> String {
        Vec::from_iter(self.summaries.iter().map(aligned)).join("\n")
    }

    fn json(&self) -> impl Serialize {
        let entry = |(metric, standing): (Metric, &Standing)| {
            let means = self
                .projects
                .iter()
                .zip(standing.by_project.iter().copied());
            json!({
                "metric": metric,
                "technique": standing.technique,
                "projects": Value::from_iter(means),
                "average": standing.average,
                "letters": standing.letters,
            })
        };
        Vec::from_iter(rows(self).map(entry))
    }
}

/// The paper's tables as its artifact prints them, with tabs and LaTeX macros.
pub fn paper_tables(standings: &Standings) -> String {
    Vec::from_iter(standings.summaries.iter().map(as_in_paper)).join("\n") + "\n"
}

fn rows(standings: &Standings) -> impl Iterator<Item = (Metric, &Standing)> {
    let by_metric = standings.by_metric.iter();
    by_metric.flat_map(|(metric, ranked)| ranked.iter().map(move |standing| (*metric, standing)))
}

fn aligned(summary: &Summary) -> String {
    let (mut header, mut subheader) = (vec!["Technique"], vec![""]);
    for heading in headings(summary, "Letters") {
        for (index, series) in summary.series.iter().enumerate() {
            header.push(if index == 0 { heading } else { "" });
            subheader.push(&series.name);
        }
    }
    let mut table = Table::new(header);
    table.push(subheader);
    for (row, technique) in summary.rows.iter().enumerate() {
        let cells = cells(summary, row, |score| format!("{score:.3}"), str::to_owned);
        table.push([technique.to_string()].into_iter().chain(cells));
    }
    format!("{}: {}\n{table}", summary.name, summary.title)
}

fn as_in_paper(summary: &Summary) -> String {
    let headings = Vec::from_iter(headings(summary, "Group").into_iter().map(one_line));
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
