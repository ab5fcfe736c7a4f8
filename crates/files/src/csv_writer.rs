//! Writes tables in which a spreadsheet takes no cell for a formula.

use std::borrow::Cow;
use std::io::{self, Write};

const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

/// Writes rows of any length, quoted where need be.
///
/// A cell that a spreadsheet would run goes behind an apostrophe, which [`Table`](crate::Table)
/// takes off again. Numbers stay numbers.
pub struct CsvWriter<W: Write>(csv::Writer<W>);

impl<W: Write> CsvWriter<W> {
    /// Separates cells by commas.
    pub fn new(output: W) -> Self {
        Self::with_separator(output, b',')
    }

    /// Separates cells by another byte, such as a tab.
    pub fn with_separator(output: W, separator: u8) -> Self {
        let mut builder = csv::WriterBuilder::new();
        let builder = builder.delimiter(separator).flexible(true);
        Self(builder.from_writer(output))
    }

    /// Writes one row.
    pub fn row(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) -> io::Result<()> {
        for cell in cells {
            let cell = guard_formula(cell.as_ref());
            self.0.write_field(&*cell).map_err(io_error)?;
        }
        self.0.write_record(None::<&[u8]>).map_err(io_error)
    }

    /// Writes what is still buffered, and gives the output back.
    pub fn finish(self) -> io::Result<W> {
        self.0.into_inner().map_err(csv::IntoInnerError::into_error)
    }
}

/// The rows as [`CsvWriter`] writes them.
pub fn to_csv(rows: impl IntoIterator<Item = impl IntoIterator<Item = impl AsRef<str>>>) -> String {
    let mut writer = CsvWriter::new(Vec::new());
    let written = rows.into_iter().try_for_each(|row| writer.row(row));
    let bytes = (written.and_then(|()| writer.finish())).expect("writing to memory cannot fail");
    String::from_utf8(bytes).expect("the cells are UTF-8")
}

/// Keeps the error's kind, by which a closed pipe is known.
fn io_error(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(cause) => cause,
        other => io::Error::other(format!("{other:?}")),
    }
}

/// Text that already starts with an apostrophe counts too, so that the guard can be undone.
fn is_like_a_formula(text: &str) -> bool {
    (text.trim_start_matches(['\'', ' '])).starts_with(FORMULA_STARTS)
}

/// `text` behind an apostrophe if a spreadsheet would run it, for formats that are not quite CSV.
pub fn guard_formula(text: &str) -> Cow<'_, str> {
    if is_like_a_formula(text) && text.len() > 1 && text.parse::<f64>().is_err() {
        format!("'{text}").into()
    } else {
        text.into()
    }
}

/// Undoes [`guard_formula`].
pub fn unguard_formula(cell: &str) -> &str {
    let guarded = cell.strip_prefix('\'');
    guarded
        .filter(|text| is_like_a_formula(text))
        .unwrap_or(cell)
}

#[cfg(test)]
mod tests {
    use crate::Table;

    use super::*;

    #[test]
    fn text_stays_text_and_comes_back_whole() {
        let cells = ["=1+1", "'@a", "-0.5", "-", "'a", "a,\"b\"\n\u{1b}c"];
        let text = to_csv([cells]);
        assert_eq!(text, "'=1+1,''@a,-0.5,-,'a,\"a,\"\"b\"\"\n\u{1b}c\"\n");
        let row = Table::parse(&text, |_| false).unwrap().next().unwrap();
        assert_eq!(row.unwrap().cells().collect::<Vec<_>>(), cells);
    }
}
