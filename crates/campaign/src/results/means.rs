//! `<title>.csv`: the mean coverage of each condition, by time limit.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::Serialize;
use testsift_stats::mean;

use crate::store::read_text;
use crate::{Comparison, Error, name};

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
        let text = read_text(path)?;
        let missing = || Error::malformed(path, None, "no row starts with a cell `Time`");
        let separator = text
            .split(['\n', '\r'])
            .find_map(separator_in_header)
            .ok_or_else(missing)?;
        let mut reader = (csv::ReaderBuilder::new().has_headers(false).flexible(true))
            .delimiter(separator)
            .trim(csv::Trim::All)
            .from_reader(text.as_bytes());
        let mut means = Self {
            conditions: Vec::new(),
            rows: BTreeMap::new(),
        };
        for record in reader.records() {
            let record = record.map_err(|error| Error::malformed(path, None, error))?;
            let mut cells: Vec<&str> = record.iter().collect();
            while cells.pop_if(|cell| cell.is_empty()).is_some() {}
            let line = record.position().map(|position| position.line() as usize);
            means
                .add(&cells)
                .map_err(|why| Error::malformed(path, line, why))?;
        }
        if means.conditions.is_empty() {
            return Err(missing());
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

    fn add(&mut self, cells: &[&str]) -> Result<(), String> {
        let Some((first, rest)) = cells.split_first() else {
            return Ok(());
        };
        if self.conditions.is_empty() {
            // What stands above the header is a title.
            if name::same(first, "Time") {
                rest.iter().copied().try_for_each(name::check)?;
                if BTreeSet::from_iter(rest).len() < rest.len() {
                    return Err("a condition is named twice".into());
                }
                self.conditions = rest.iter().map(|&condition| condition.to_owned()).collect();
            }
            return Ok(());
        }
        if rest.len() != self.conditions.len() {
            return Err(format!(
                "expected {} values, but found {}",
                self.conditions.len(),
                rest.len()
            ));
        }
        let limit = number(first).filter(|limit| *limit >= 0.0 && limit.fract() == 0.0);
        let limit =
            limit.ok_or_else(|| format!("`{first}` is not a time limit in whole seconds"))?;
        let percentage = |cell: &&str| {
            let value =
                number(cell.trim_end_matches(['%', ' '])).filter(|v| (0.0..=100.0).contains(v));
            value.ok_or_else(|| format!("`{cell}` is not a percentage from 0 to 100"))
        };
        match self.rows.insert(
            limit as u64,
            rest.iter().map(percentage).collect::<Result<_, _>>()?,
        ) {
            Some(_) => Err(format!("the time limit {limit} appears twice")),
            None => Ok(()),
        }
    }
}

fn separator_in_header(line: &str) -> Option<u8> {
    let (word, rest) = line
        .trim_start_matches([' ', '"'])
        .split_at_checked("Time".len())?;
    let separator = rest.trim_start_matches([' ', '"']).bytes().next()?;
    (name::same(word, "Time") && b",;\t|".contains(&separator)).then_some(separator)
}

fn number(cell: &str) -> Option<f64> {
    cell.replace(',', ".").parse().ok()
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
