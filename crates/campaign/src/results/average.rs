//! `Average.csv`: mean coverage over several subjects.

use std::collections::BTreeMap;

use serde::Serialize;

use super::means::{Means, csv_row, truncate};
use crate::error::Error;

/// Line and branch coverage averaged over subjects, which weigh equally.
///
/// Tables are joined by time limit and by condition, and only what all of them have is kept.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Average {
    /// Line coverage.
    pub lines: Means,
    /// Branch coverage, with the same conditions and limits.
    pub branches: Means,
    /// The conditions and limits that some tables lack.
    pub left_out: Vec<String>,
    #[serde(skip)]
    csv: String,
}

impl Average {
    /// Averages each subject's line means and branch means.
    pub fn new(subjects: &[[Means; 2]]) -> Result<Self, Error> {
        let tables = subjects.as_flattened();
        let (conditions, odd_conditions) = shared(tables, |means| means.conditions.clone());
        let (limits, odd_limits) = shared(tables, |means| means.rows.keys().copied().collect());
        if conditions.is_empty() || limits.is_empty() {
            let message = "the tables have no condition and time limit in common";
            return Err(Error::Mismatch(message.into()));
        }
        let average = |metric: usize, prepare: fn(&Means) -> Means| {
            let tables: Vec<Means> = subjects.iter().map(|pair| prepare(&pair[metric])).collect();
            join(&tables, &conditions, &limits)
        };
        Ok(Self {
            lines: average(0, Means::clone),
            branches: average(1, Means::clone),
            left_out: (odd_conditions.into_iter())
                .chain(odd_limits.iter().map(|limit| format!("{limit} s")))
                .collect(),
            csv: csv(&average(0, Means::truncated), &average(1, Means::truncated)),
        })
    }

    /// The text of `Average.csv`: the average of the subjects' CSV files, truncated to whole numbers.
    pub fn to_csv(&self) -> &str {
        &self.csv
    }
}

/// The keys that every table has, and those that only some have, in order of appearance.
fn shared<K: Ord + Clone>(tables: &[Means], keys: fn(&Means) -> Vec<K>) -> (Vec<K>, Vec<K>) {
    let (mut distinct, mut counts) = (Vec::new(), BTreeMap::new());
    for key in tables.iter().flat_map(keys) {
        let count = counts.entry(key.clone()).or_insert(0);
        *count += 1;
        if *count == 1 {
            distinct.push(key);
        }
    }
    distinct
        .into_iter()
        .partition(|key| counts[key] == tables.len())
}

fn join(tables: &[Means], conditions: &[String], limits: &[u64]) -> Means {
    let cell = |limit: u64, condition: &String| {
        let value = |table: &Means| {
            let column = table.conditions.iter().position(|name| name == condition)?;
            Some(table.rows.get(&limit)?[column])
        };
        tables.iter().filter_map(value).sum::<f64>() / tables.len() as f64
    };
    let row = |limit| {
        conditions
            .iter()
            .map(|condition| cell(limit, condition))
            .collect()
    };
    Means {
        conditions: conditions.to_vec(),
        rows: limits.iter().map(|&limit| (limit, row(limit))).collect(),
    }
}

fn csv(lines: &Means, branches: &Means) -> String {
    let gap = ", ".repeat(lines.conditions.len() - 1);
    let mut text = format!("Time, Line Coverage (%){gap}, Branch Coverage (%){gap}\n");
    text += &csv_row("", lines.conditions.iter().chain(&branches.conditions));
    for ((limit, lines), (_, branches)) in lines.rows().zip(branches.rows()) {
        text += &csv_row(
            limit,
            lines.iter().chain(branches).map(|&mean| truncate(mean)),
        );
    }
    text
}
