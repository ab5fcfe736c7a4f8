//! `<title>.csv`: the mean coverage of each condition, by time limit.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::Serialize;
use testsift_files::{ReadError, Row, Table};
use testsift_stats::mean;

use super::comparison::Comparison;
use crate::error::Error;
use crate::name;

/// Mean coverage in percent.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Means {
    pub(super) conditions: Vec<String>,
    /// Each row has a value per condition.
    pub(super) rows: BTreeMap<u64, Vec<f64>>,
}

impl Means {
    /// The means at the limits that the conditions share, at full precision.
    pub fn new(comparison: &Comparison) -> Self {
        let row = |limit| {
            comparison
                .measured()
                .filter_map(move |curve| mean(&curve.percentages(limit)))
        };
        Self {
            conditions: comparison
                .measured()
                .map(|curve| curve.condition.clone())
                .collect(),
            rows: (comparison.shared_limits().into_iter())
                .map(|limit| (limit, row(limit).collect()))
                .collect(),
        }
    }

    /// Reads what [`to_csv`](Self::to_csv) wrote, also after a spreadsheet has saved it again.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let is_header = |row: &Row| row.column("Time").is_some() && row.cells().len() > 1;
        let table = Table::open(path, is_header)?;
        let missing = || Error::malformed(path, None, "no row has a cell `Time`");
        let (header, time) = (table.header().zip(table.column("Time"))).ok_or_else(missing)?;
        let (columns, conditions): (Vec<usize>, Vec<String>) = (header.cells().enumerate())
            .filter(|&(column, title)| column != time && !title.is_empty())
            .map(|(column, title)| (column, title.to_owned()))
            .unzip();
        (conditions.iter().try_for_each(|name| name::check(name)))
            .map_err(|why| header.error(why))?;
        if BTreeSet::from_iter(&conditions).len() < conditions.len() {
            return Err(header.error("a condition is named twice").into());
        }
        let mut means = Self {
            conditions,
            rows: BTreeMap::new(),
        };
        for row in table {
            means.add(&row?, time, &columns)?;
        }
        Ok(means)
    }

    /// The conditions, in the order of each row's values.
    pub fn conditions(&self) -> &[String] {
        &self.conditions
    }

    /// Each time limit, ascending, with a mean per condition.
    pub fn rows(&self) -> impl Iterator<Item = (u64, &[f64])> {
        self.rows.iter().map(|(&limit, row)| (limit, &row[..]))
    }

    /// The text of the CSV file, in which means are truncated to two decimals.
    pub fn to_csv(&self) -> String {
        let mut text = csv_row("Time", &self.conditions);
        for (limit, row) in &self.truncated().rows {
            text += &csv_row(limit, row.iter().map(|mean| format!("{mean:?}")));
        }
        text
    }

    pub(super) fn truncated(&self) -> Self {
        let mut means = self.clone();
        for mean in means.rows.values_mut().flatten() {
            *mean = truncate(*mean * 100.0) / 100.0;
        }
        means
    }

    fn add(&mut self, row: &Row, time: usize, columns: &[usize]) -> Result<(), ReadError> {
        let limit = row.whole_number(time)?;
        let filled = row.cells().filter(|cell| !cell.is_empty()).count();
        let (expected, found) = (columns.len(), filled - 1);
        if found != expected {
            return Err(row.error(format_args!(
                "expected {expected} values, but found {found}"
            )));
        }
        let percentage = |column| match row.percentage(column)? {
            value @ 0.0..=100.0 => Ok(value),
            value => Err(row.error(format_args!("`{value}` is not a percentage from 0 to 100"))),
        };
        let values = columns
            .iter()
            .copied()
            .map(percentage)
            .collect::<Result<_, _>>()?;
        match self.rows.insert(limit, values) {
            Some(_) => Err(row.error(format_args!("the time limit {limit} appears twice"))),
            None => Ok(()),
        }
    }
}

/// Drops the fraction of a value that may have fallen just short of a whole number by rounding.
pub(super) fn truncate(value: f64) -> f64 {
    (value + 1e-9).floor()
}

/// Every cell ends in a comma, and one space separates cells.
pub(super) fn csv_row(
    first: impl ToString,
    rest: impl IntoIterator<Item = impl ToString>,
) -> String {
    let rest: String = rest
        .into_iter()
        .map(|cell| format!(" {},", cell.to_string()))
        .collect();
    format!("{},{rest}\n", first.to_string())
}
