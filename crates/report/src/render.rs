//! The three forms that most results take.

use serde::Serialize;

use crate::table::Table;

/// A result as text for a terminal, as a table for CSV, and as a value for JSON.
pub trait Render {
    /// The rows that programs read.
    fn table(&self) -> Table;

    /// What people read.
    fn text(&self) -> String {
        self.table().to_string()
    }

    /// What the command line writes as JSON.
    fn json(&self) -> impl Serialize;
}
