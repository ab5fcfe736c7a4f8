use serde::Serialize;
use testsift_engine::mutation::{
    Counts, ListedMutant, ReportSummary, Summary, Verdict, abbreviate,
};

use super::cells::Reader;
use crate::escape::one_line;
use crate::render::Render;
use crate::table::Table;

const COUNTS: [&str; 5] = ["total", "killed", "live", "score", "unscored"];

/// A header, and rows.
type Cells = (Vec<&'static str>, Vec<Vec<String>>);

impl Render for Summary {
    fn table(&self) -> Table {
        let mut table = None;
        for report in &self.reports {
            let totals = || (COUNTS.into(), vec![counts(&report.counts, Reader::Program)]);
            let (header, rows) = detail(report, Reader::Program).unwrap_or_else(totals);
            let table = table
                .get_or_insert_with(|| Table::new(["path", "hash", "tool"].iter().chain(&header)));
            let hash = report.source.hash.as_deref().unwrap_or_default();
            let origin = [&report.source.path, hash, report.tool.name()];
            for row in rows {
                table.push(origin.into_iter().chain(row.iter().map(String::as_str)));
            }
        }
        table.unwrap_or_else(|| Table::new(COUNTS))
    }

    fn text(&self) -> String {
        Vec::from_iter(self.reports.iter().map(describe)).join("\n")
    }

    fn json(&self) -> impl Serialize {
        &self.reports
    }
}

fn describe(report: &ReportSummary) -> String {
    let (counts, source, mut text) = (&report.counts, &report.source, String::new());
    let mut field = |name: &str, value: &str| text += &format!("{name:<9} {}\n", one_line(value));
    let origin = format!("{} ({}, {})", source.path, report.tool, source.label);
    field("report", &origin);
    if let Some(mutators) = &report.mutators {
        field("mutators", mutators);
    }
    match (&report.units[..], report.is_java) {
        ([], _) => {}
        ([class], true) => field("class", class),
        ([file], false) => field("file", file),
        (classes, true) => field("classes", &classes.len().to_string()),
        (files, false) => field("files", &files.len().to_string()),
    }
    field("total", &counts.total.to_string());
    for (verdict, count) in [
        (Verdict::Killed, counts.killed),
        (Verdict::Live, counts.live),
        (Verdict::Unscored, counts.unscored),
    ] {
        let own = (report.statuses.iter()).filter(|status| status.verdict == verdict);
        let parts = Vec::from_iter(own.map(|status| format!("{} {}", status.name, status.count)));
        match count {
            0 if verdict == Verdict::Unscored => {}
            0 => field(verdict.name(), "0"),
            _ => field(verdict.name(), &format!("{count} ({})", parts.join(", "))),
        }
    }
    let score = match (counts.score, counts.covered_score) {
        (None, _) => "undefined: no mutant is killed or live".to_owned(),
        (Some(all), Some(covered)) if counts.uncovered > 0 => {
            format!("{all:.4} ({covered:.4} of the covered mutants)")
        }
        (Some(all), _) => format!("{all:.4}"),
    };
    field("score", &score);
    if !report.lists_killed {
        field("listed", "only live mutants");
    }
    if let Some((header, rows)) = detail(report, Reader::Person) {
        let mut table = Table::new(header);
        rows.into_iter().for_each(|row| table.push(row));
        text += &format!("\n{table}");
    }
    text
}

fn detail(report: &ReportSummary, reader: Reader) -> Option<Cells> {
    let (title, groups) = match (&report.by_file, &report.by_operator) {
        (Some(files), _) => ("file", files),
        (_, Some(operators)) => ("operator", operators),
        _ => return Some(listing(report.mutants.as_ref()?, reader)),
    };
    let row = |(name, group): (&String, _)| [vec![name.clone()], counts(group, reader)].concat();
    let header = [&[title][..], &COUNTS].concat();
    Some((header, groups.iter().map(row).collect()))
}

fn listing(mutants: &[ListedMutant], reader: Reader) -> Cells {
    let row = |(id, mutant): (String, &ListedMutant)| {
        vec![
            id,
            mutant.verdict.name().to_owned(),
            mutant.status.clone(),
            mutant.facts.location.clone(),
            reader.change(&mutant.facts),
        ]
    };
    let ids = abbreviate(mutants.iter().map(|mutant| &mutant.facts.id));
    let header = vec!["mutant", "verdict", "status", "location", "change"];
    (header, ids.into_iter().zip(mutants).map(row).collect())
}

fn counts(counts: &Counts, reader: Reader) -> Vec<String> {
    let [total, killed, live, unscored] =
        [counts.total, counts.killed, counts.live, counts.unscored].map(|count| count.to_string());
    vec![total, killed, live, reader.share(counts.score), unscored]
}
