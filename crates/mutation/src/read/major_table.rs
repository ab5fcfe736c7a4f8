//! Major's CSV tables, as it writes them or as a spreadsheet saves them again.

use std::path::Path;

use testsift_files::{Row, Table};

use crate::error::Error;

pub(super) fn integer(text: &str) -> Result<u64, String> {
    // A data frame with a gap in a column saves all its numbers so.
    let digits = text.strip_suffix(".0").unwrap_or(text);
    (digits.parse()).map_err(|_| format!("`{text}` is not a whole number"))
}

/// Letters and digits in lower case, so that `Test No` is `TestNo`.
pub(super) fn squashed(title: &str) -> String {
    let mut letters = title.to_ascii_lowercase();
    letters.retain(|c| c.is_ascii_alphanumeric());
    letters
}

/// The rows below the header, with the column titled `key` moved to the front. Without a header,
/// they start at the first number.
pub(super) fn for_each_row(
    path: &Path,
    key: &str,
    mut visit: impl FnMut(u64, &[&str]) -> Result<(), String>,
) -> Result<(), Error> {
    let column = |row: &Row| row.cells().position(|title| squashed(title) == key);
    let table = Table::open(path, |row| column(row).is_some())?;
    let mut key_column = table.header().and_then(column);
    for row in table {
        let row = row?;
        if key_column.is_none() && integer(row.cell(0)).is_err() {
            continue;
        }
        let mut cells = Vec::from_iter(row.cells());
        let through_key = cells.get_mut(..=*key_column.get_or_insert(0));
        (through_key.ok_or_else(|| row.error("the row is too short"))?).rotate_right(1);
        visit(row.line(), &cells).map_err(|problem| row.error(problem))?;
    }
    Ok(())
}
