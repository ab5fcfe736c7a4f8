//! Major's CSV tables, as it writes them or as a spreadsheet saves them again.

use std::io::Read;
use std::path::Path;

use super::{bounded, layout, open};
use crate::Error;

pub(super) fn integer(text: &str) -> Result<u64, String> {
    text.parse()
        .map_err(|_| format!("`{text}` is not a whole number"))
}

/// Letters and digits in lower case, so that `Test No` is `TestNo`.
pub(super) fn squashed(title: &str) -> String {
    let mut letters = title.to_ascii_lowercase();
    letters.retain(|c| c.is_ascii_alphanumeric());
    letters
}

/// The records below the header, with the column titled `key` moved to the front. Without a header,
/// they start at the first number.
pub(super) fn for_each_row(
    path: &Path,
    key: &str,
    mut visit: impl FnMut(u64, &[&str]) -> Result<(), String>,
) -> Result<(), Error> {
    let mut key_column = None;
    for_each_record(path, |line, row| {
        if key_column.is_none() && integer(row[0]).is_err() {
            key_column = row.iter().position(|title| squashed(title) == key);
            return Ok(());
        }
        let through_key = row.get_mut(..=*key_column.get_or_insert(0));
        through_key.ok_or("the row is too short")?.rotate_right(1);
        visit(line, row)
    })
}

/// The records that are not blank. The separator is the one that the top of the file uses most.
pub(super) fn for_each_record(
    path: &Path,
    mut visit: impl FnMut(u64, &mut [&str]) -> Result<(), String>,
) -> Result<(), Error> {
    let mut input = bounded(open(path)?, b'\n');
    let top = layout::top(path, &mut input)?;
    let uses = |separator: &u8| {
        top.split(|&byte| byte == b'\n')
            .filter(|line| line.contains(separator))
            .count()
    };
    let separator = [b'|', b',', b';', b'\t']
        .into_iter()
        .max_by_key(uses)
        .filter(|s| uses(s) > 0);
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator.unwrap_or(b','))
        .has_headers(false)
        .flexible(true)
        .from_reader(top.as_slice().chain(input));
    for record in reader.byte_records() {
        let record = record.map_err(|error| Error::io(path)(error.into()))?;
        let line = record.position().map_or(0, csv::Position::line);
        let record = csv::StringRecord::from_byte_record_lossy(record);
        let mut row: Vec<&str> = record.iter().map(str::trim).collect();
        if row.iter().any(|cell| !cell.is_empty()) {
            visit(line, &mut row).map_err(|problem| Error::malformed(path, line, problem))?;
        }
    }
    Ok(())
}
