//! What a coverage file holds, and what has been written.

use serde::Serialize;
use serde_json::{Value, json};
use testsift_engine::coverage::{Summary, Tally, Written};

use crate::{Render, Table};

/// What the format does not say is null in JSON, empty in CSV and left out of the text.
impl Render for Summary {
    fn table(&self) -> Table {
        table(fields(self).into())
    }

    fn text(&self) -> String {
        let known = fields(self).into_iter().filter(|(_, it)| !it.is_null());
        table(known.collect()).to_string()
    }

    fn json(&self) -> impl Serialize {
        Value::from_iter(fields(self))
    }
}

/// A line on where a spectrum went, unless it went nowhere.
pub fn receipt(written: &Written) -> Option<String> {
    let path = written.path.as_ref()?.display();
    let (tests, failing, elements) = (written.tests, written.failing, written.elements);
    Some(format!(
        "wrote {path} (tests: {tests}, failing: {failing}, elements: {elements})"
    ))
}

fn table(fields: Vec<(&str, Value)>) -> Table {
    let mut table = Table::new(fields.iter().map(|(key, _)| key));
    table.push(fields.into_iter().map(|(_, value)| match value {
        Value::Null => String::new(),
        Value::String(text) => text,
        number => number.to_string(),
    }));
    table
}

fn fields(summary: &Summary) -> [(&'static str, Value); 13] {
    let total = |tally: Option<Tally>| json!(tally.map(|tally| tally.total));
    let covered = |tally: Option<Tally>| json!(tally.map(|tally| tally.covered));
    [
        ("format", json!(summary.format)),
        ("tests", json!(summary.tests)),
        ("failing", json!(summary.failing)),
        ("skipped", json!(summary.skipped)),
        ("files", json!(summary.files)),
        ("elements", total(summary.elements)),
        ("covered", covered(summary.elements)),
        ("hits", json!(summary.hits)),
        ("branches", total(summary.branches)),
        ("covered_branches", covered(summary.branches)),
        ("blocks", total(summary.blocks)),
        ("covered_blocks", covered(summary.blocks)),
        ("broken", json!(summary.broken)),
    ]
}
