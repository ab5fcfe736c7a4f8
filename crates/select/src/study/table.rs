//! Runs as rows of a CSV table.

use testsift_files::{ReadError, Row, Table};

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

impl Run {
    /// Reads a table with a run in each row.
    ///
    /// It needs the columns `metric`, `bug` and `ranks_0`, and may have `ranks_1` and so on,
    /// `ranks_full`, and the other fields of a run. A cell of ranks has spaces between them.
    pub fn parse_table(text: &str) -> Result<Vec<Self>, Error> {
        let table = Table::parse(text, |row| row.column(&ranks_title(0)).is_some())?;
        let layout = Layout::of(table.header().ok_or(Error::NoHeader)?)?;
        table.map(|row| Ok(layout.run(&row?)?)).collect()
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

/// The positions of the columns.
struct Layout {
    labels: [Option<usize>; LABELS.len()],
    ranks: Vec<usize>,
    full_ranks: Option<usize>,
}

impl Layout {
    fn of(header: &Row) -> Result<Self, ReadError> {
        let position = |title: &str| header.column(title);
        if let Some(title) = ["metric", "bug"].iter().find(|it| position(it).is_none()) {
            return Err(header.error(format_args!("the header has no column `{title}`")));
        }
        Ok(Self {
            labels: LABELS.map(position),
            ranks: (0..)
                .map_while(|iteration| position(&ranks_title(iteration)))
                .collect(),
            full_ranks: position(FULL_RANKS),
        })
    }

    fn run(&self, row: &Row) -> Result<Run, ReadError> {
        let cell = |column: Option<usize>| column.map_or("", |column| row.cell(column));
        let number = |column: Option<usize>| {
            let filled = column.filter(|&column| !row.cell(column).is_empty());
            match filled.map(|column| row.number(column)).transpose()? {
                Some(..0.0) => Err(row.error(format_args!("{} is below 0", cell(column)))),
                number => Ok(number),
            }
        };
        let ranks_in = |column| parse_ranks(cell(column)).map_err(|problem| row.error(problem));
        let [
            schema,
            metric,
            formula,
            noise,
            time_budget,
            suite,
            project,
            bug,
        ] = self.labels;
        if let Some(version) = number(schema)?.filter(|it| it.to_string() != SCHEMA) {
            return Err(row.error(format_args!(
                "this is version {version} of the format; a newer testsift can read it"
            )));
        }
        let ranks = self.ranks.iter().map(|&column| ranks_in(Some(column)));
        let mut ranks = ranks.collect::<Result<Vec<_>, _>>()?;
        while ranks.pop_if(|last| last.is_empty()).is_some() {}
        if ranks.is_empty() || ranks.iter().any(|later| later.len() != ranks[0].len()) {
            return Err(row.error("each iteration needs one rank for each fault"));
        }
        if cell(metric).is_empty() || cell(bug).is_empty() {
            return Err(row.error("the metric or the bug is missing"));
        }
        Ok(Run {
            metric: usual_spelling(cell(metric)),
            formula: cell(formula).to_owned(),
            noise: number(noise)?.unwrap_or(0.0),
            time_budget: number(time_budget)?.map(|seconds| seconds as u64),
            suite: cell(suite).to_owned(),
            project: cell(project).to_owned(),
            bug: cell(bug).to_owned(),
            ranks,
            full_ranks: ranks_in(self.full_ranks)?,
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
