//! Runs as rows of a CSV table.

use csv::{ReaderBuilder, StringRecord, Trim};

use super::Run;
use crate::{Error, Selection};

/// The version of the format, in the optional column `schema`.
const SCHEMA: &str = "1";
const LABELS: [&str; 8] = [
    "schema",
    "metric",
    "formula",
    "noise",
    "time_budget",
    "suite",
    "project",
    "bug",
];
const FULL_RANKS: &str = "ranks_full";
const SEPARATORS: [u8; 4] = *b",;\t|";

impl Run {
    /// Reads a table with a run in each row.
    ///
    /// It needs the columns `metric`, `bug` and `ranks_0`, and may have `ranks_1` and so on,
    /// `ranks_full`, and the other fields of a run. A cell of ranks has spaces between them.
    pub fn parse_table(text: &str) -> Result<Vec<Self>, Error> {
        let (start, separator) = find_header(text).ok_or_else(|| Error::Malformed {
            line: 1,
            problem: "found no header like `metric,bug,ranks_0,ranks_1,…`".into(),
        })?;
        let lines_before = text[..start].matches('\n').count() as u64;
        let malformed = |position: Option<&csv::Position>, problem: String| Error::Malformed {
            line: lines_before + position.map_or(1, csv::Position::line),
            problem,
        };
        let unreadable = |error: csv::Error| malformed(error.position(), error.to_string());
        let mut reader = ReaderBuilder::new()
            .delimiter(separator)
            .flexible(true)
            .trim(Trim::All)
            .from_reader(&text.as_bytes()[start..]);
        let header = reader.headers().map_err(unreadable)?;
        let layout = Layout::of(header).map_err(|problem| malformed(None, problem))?;

        let mut runs = Vec::new();
        for record in reader.records() {
            let record = record.map_err(unreadable)?;
            if record.iter().any(|cell| !cell.is_empty()) {
                runs.push(
                    layout
                        .run(&record)
                        .map_err(|problem| malformed(record.position(), problem))?,
                );
            }
        }
        Ok(runs)
    }

    /// The titles and cells of the run's row, as [`parse_table`](Self::parse_table) reads them.
    pub fn row(&self) -> Vec<(String, String)> {
        let spaced = |ranks: &[usize]| {
            ranks
                .iter()
                .map(usize::to_string)
                .collect::<Vec<_>>()
                .join(" ")
        };
        let labels = [
            SCHEMA.to_owned(),
            self.metric.clone(),
            self.formula.clone(),
            self.noise.to_string(),
            self.time_budget
                .map(|seconds| seconds.to_string())
                .unwrap_or_default(),
            self.suite.clone(),
            self.project.clone(),
            self.bug.clone(),
        ];
        let ranks = self
            .ranks
            .iter()
            .enumerate()
            .map(|(iteration, ranks)| (ranks_title(iteration), spaced(ranks)));
        (LABELS.map(str::to_owned).into_iter().zip(labels))
            .chain(ranks)
            .chain([(FULL_RANKS.to_owned(), spaced(&self.full_ranks))])
            .collect()
    }
}

fn ranks_title(iteration: usize) -> String {
    format!("ranks_{iteration}")
}

fn normal(title: &str) -> String {
    title
        .trim()
        .trim_matches('"')
        .trim()
        .to_lowercase()
        .replace([' ', '-'], "_")
}

/// Where the header starts, below any title, and its separator.
fn find_header(text: &str) -> Option<(usize, u8)> {
    let mut end = 0;
    text.split_inclusive(['\n', '\r']).find_map(|line| {
        end += line.len();
        let has_ranks = |&separator: &u8| {
            line.split(char::from(separator))
                .any(|title| normal(title) == ranks_title(0))
        };
        SEPARATORS
            .into_iter()
            .find(has_ranks)
            .map(|separator| (end - line.len(), separator))
    })
}

/// The positions of the columns.
struct Layout {
    labels: [Option<usize>; LABELS.len()],
    ranks: Vec<usize>,
    full_ranks: Option<usize>,
}

impl Layout {
    fn of(header: &StringRecord) -> Result<Self, String> {
        let positions: rustc_hash::FxHashMap<String, usize> =
            header.iter().map(normal).zip(0..).collect();
        let position = |title: &str| positions.get(title).copied();
        if let Some(title) = ["metric", "bug"]
            .iter()
            .find(|title| position(title).is_none())
        {
            return Err(format!("the header has no column `{title}`"));
        }
        Ok(Self {
            labels: LABELS.map(position),
            ranks: (0..)
                .map_while(|iteration| position(&ranks_title(iteration)))
                .collect(),
            full_ranks: position(FULL_RANKS),
        })
    }

    fn run(&self, record: &StringRecord) -> Result<Run, String> {
        let cell = |column: Option<usize>| {
            column
                .and_then(|column| record.get(column))
                .unwrap_or_default()
        };
        let [
            schema,
            metric,
            formula,
            noise,
            time_budget,
            suite,
            project,
            bug,
        ] = self.labels.map(cell);
        if number(schema, "a format version")?.is_some_and(|version| version.to_string() != SCHEMA)
        {
            return Err(format!(
                "this is version {schema} of the format; a newer testsift can read it"
            ));
        }
        let mut ranks = (self
            .ranks
            .iter()
            .map(|&column| parse_ranks(cell(Some(column)))))
        .collect::<Result<Vec<_>, _>>()?;
        while ranks.pop_if(|last| last.is_empty()).is_some() {}
        if ranks.is_empty() || ranks.iter().any(|later| later.len() != ranks[0].len()) {
            return Err("each iteration needs one rank for each fault".into());
        }
        if metric.is_empty() || bug.is_empty() {
            return Err("the metric or the bug is missing".into());
        }
        Ok(Run {
            metric: usual_spelling(metric),
            formula: formula.to_owned(),
            noise: number(noise, "a noise")?.unwrap_or(0.0),
            time_budget: number(time_budget, "a number of seconds")?.map(|seconds| seconds as u64),
            suite: suite.to_owned(),
            project: project.to_owned(),
            bug: bug.to_owned(),
            ranks,
            full_ranks: parse_ranks(cell(self.full_ranks))?,
        })
    }
}

/// `PROX` and `Prox` are one metric.
fn usual_spelling(metric: &str) -> String {
    let usual = metric.parse().map(|known: Selection| known.to_string());
    // The usual spelling may go on, as `FDG:0.5` does for `fdg`.
    let start = usual
        .as_ref()
        .ok()
        .and_then(|usual| usual.get(..metric.len()));
    start
        .filter(|start| start.eq_ignore_ascii_case(metric))
        .unwrap_or(metric)
        .to_owned()
}

/// None for an empty cell.
fn number(cell: &str, meaning: &str) -> Result<Option<f64>, String> {
    match cell.replace(',', ".").parse::<f64>() {
        Ok(value) if value.is_finite() && value >= 0.0 => Ok(Some(value)),
        _ if cell.is_empty() => Ok(None),
        _ => Err(format!("expected {meaning}, found `{cell}`")),
    }
}

fn parse_ranks(cell: &str) -> Result<Vec<usize>, String> {
    // A table that has been through pandas has `12.0`.
    let rank = |word: &str| {
        word.strip_suffix(".0")
            .unwrap_or(word)
            .parse()
            .ok()
            .filter(|&rank| rank > 0)
    };
    let ranks: Option<Vec<usize>> = cell.split_whitespace().map(rank).collect();
    ranks.ok_or_else(|| {
        format!("expected whole ranks from 1 with spaces between them, found `{cell}`")
    })
}
