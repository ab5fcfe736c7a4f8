//! The means of a study.

use serde::Serialize;
use serde_json::{Value, json};
use testsift_engine::prioritize::Metric;
use testsift_engine::prioritize::study::{Means, Scores};

use crate::{Render, Table};

impl Render for Scores {
    fn table(&self) -> Table {
        let keys = ["Project", "Technique"].map(String::from).into_iter();
        let mut table = Table::new(keys.chain(self.metrics.iter().map(Metric::to_string)));
        for row in &self.rows {
            let means = row.means.iter().flatten().map(|mean| format!("{mean:.4}"));
            table.push(
                [row.project.clone(), row.technique.to_string()]
                    .into_iter()
                    .chain(means),
            );
        }
        table
    }

    fn json(&self) -> impl Serialize {
        let entry = |row: &Means| {
            let means = self
                .metrics
                .iter()
                .map(Metric::to_string)
                .zip(row.means.iter().copied());
            json!({"project": row.project, "technique": row.technique, "means": Value::from_iter(means)})
        };
        Vec::from_iter(self.rows.iter().map(entry))
    }
}
