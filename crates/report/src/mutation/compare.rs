use serde::Serialize;
use testsift_engine::mutation::{Effectiveness, Gain, MutantRow, MutantTable, abbreviate};

use super::cells::Reader;
use crate::escape::one_line;
use crate::render::Render;
use crate::table::Table;

const GAIN_COLUMNS: [&str; 3] = ["live_count", "live_total_count", "effectiveness"];

impl Render for MutantTable {
    fn table(&self) -> Table {
        let mut table = Table::new(["Mutant"].into_iter().chain(labels(self)));
        for (id, row) in with_ids(self) {
            let described = || format!("{} {}", row.facts.location, row.facts.change);
            let text = row.legacy_text.clone().unwrap_or_else(described);
            table.push([id.as_str()].into_iter().chain(marks(row, &text, "")));
        }
        table
    }

    fn text(&self) -> String {
        let header = ["mutant"].into_iter().chain(labels(self));
        let mut table = Table::new(header.chain(["location", "change"]));
        for (id, row) in with_ids(self) {
            let change = Reader::Person.change(&row.facts);
            let cells = [id.as_str()].into_iter();
            let cells = cells.chain(marks(row, self.verdict.name(), "-"));
            table.push(cells.chain([row.facts.location.as_str(), &change]));
        }
        let key = (self.reports.iter())
            .map(|report| format!("{} = {}\n", one_line(&report.label), one_line(&report.path)));
        format!("{}\n{table}", String::from_iter(key))
    }

    fn json(&self) -> impl Serialize {
        self
    }
}

fn labels(table: &MutantTable) -> impl Iterator<Item = &str> {
    table.reports.iter().map(|report| report.label.as_str())
}

fn with_ids(table: &MutantTable) -> impl Iterator<Item = (String, &MutantRow)> {
    let ids = abbreviate(table.mutants.iter().map(|row| &row.facts.id));
    ids.into_iter().zip(&table.mutants)
}

fn marks<'a>(
    row: &'a MutantRow,
    present: &'a str,
    absent: &'a str,
) -> impl Iterator<Item = &'a str> {
    (row.present().iter()).map(move |&is_present| if is_present { present } else { absent })
}

impl Render for Effectiveness {
    fn table(&self) -> Table {
        let mut table = Table::new([""].into_iter().chain(GAIN_COLUMNS));
        for gain in &self.suites {
            table.push(gain_cells(gain, Reader::Program));
        }
        table
    }

    fn text(&self) -> String {
        let mut table = Table::new(["hash"].into_iter().chain(GAIN_COLUMNS).chain(["report"]));
        for gain in &self.suites {
            let cells = gain_cells(gain, Reader::Person);
            table.push(cells.iter().chain([&gain.source.path]));
        }
        table.to_string()
    }

    fn json(&self) -> impl Serialize {
        &self.suites
    }
}

fn gain_cells(gain: &Gain, reader: Reader) -> [String; 4] {
    [
        gain.source.label.clone(),
        gain.live_count.to_string(),
        gain.live_total_count.to_string(),
        reader.share(gain.effectiveness),
    ]
}
