//! The grid against the results so far.

use serde::Serialize;
use testsift_engine::campaign::Status;

use super::tables::decimal;
use crate::render::Render;
use crate::table::Table;

impl Render for Status {
    fn table(&self) -> Table {
        let mut table = Table::new([
            "Subject",
            "Condition",
            "Limit (s)",
            "Budget (s)",
            "Measured",
            "Failed",
            "Pending",
            "Lines (%)",
            "Branches (%)",
        ]);
        for row in &self.grid {
            table.push([
                row.subject.clone(),
                row.condition.clone(),
                row.limit.to_string(),
                row.budget.to_string(),
                row.measured.to_string(),
                row.failed.to_string(),
                row.pending.to_string(),
                decimal(row.lines),
                decimal(row.branches),
            ]);
        }
        table
    }

    fn json(&self) -> impl Serialize {
        self
    }
}
