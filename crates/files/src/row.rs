//! One row of a table, and the numbers in it.

use std::borrow::Cow;
use std::fmt::Display;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use crate::csv_writer::unguard_formula;
use crate::error::{ReadError, ReadErrorKind};

/// A row of a [`Table`](crate::Table).
///
/// Its cells come without quotes, white space around them, or the apostrophe with which
/// [`CsvWriter`](crate::CsvWriter) guards text.
#[derive(Clone, Debug)]
pub struct Row {
    pub(crate) path: Option<Arc<Path>>,
    pub(crate) line: u64,
    pub(crate) separator: u8,
    pub(crate) text: String,
    pub(crate) cells: Vec<Range<usize>>,
}

impl Row {
    /// The line on which it starts, from 1.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// The cell of a column, from 0. It is empty if the row is too short.
    pub fn cell(&self, column: usize) -> &str {
        let range = self.cells.get(column).cloned();
        let cell = range.and_then(|range| self.text.get(range));
        unguard_formula(cell.unwrap_or_default().trim())
    }

    /// The cells up to the last that is not empty.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        let last = (0..self.width()).rfind(|&column| !self.cell(column).is_empty());
        (0..last.map_or(0, |last| last + 1)).map(|column| self.cell(column))
    }

    /// How many cells it has, with the empty ones at its end.
    pub fn width(&self) -> usize {
        self.cells.len()
    }

    /// The first column that holds `title`, whatever its letter case, spaces, `_` and `-`.
    pub fn column(&self, title: &str) -> Option<usize> {
        fn letters(text: &str) -> impl Iterator<Item = char> {
            let kept = text.chars().filter(|c| !matches!(c, ' ' | '_' | '-'));
            kept.flat_map(char::to_lowercase)
        }
        self.cells()
            .position(|cell| letters(cell).eq(letters(title)))
    }

    /// A cell as a finite number. It may have a decimal comma, and marks between its thousands.
    pub fn number(&self, column: usize) -> Result<f64, ReadError> {
        self.parse_number(self.cell(column))
    }

    /// A cell as a number, from `45` or `45%` alike.
    pub fn percentage(&self, column: usize) -> Result<f64, ReadError> {
        self.parse_number(self.cell(column).trim_end_matches('%').trim_end())
    }

    /// A cell as a whole number from 0, which may be spelled `3.0`.
    pub fn whole_number(&self, column: usize) -> Result<u64, ReadError> {
        let cell = self.cell(column);
        let spelled_otherwise = || {
            let number = self.number(column).ok()?;
            let is_exact = (0.0..=2f64.powi(53)).contains(&number) && number.fract() == 0.0;
            // `1.000` is one in some countries, and a thousand in others.
            let is_clear = !is_grouped(cell, '.') && !is_grouped(cell, ',');
            (is_exact && is_clear).then_some(number as u64)
        };
        (cell.parse().ok().or_else(spelled_otherwise))
            .ok_or_else(|| self.error(format_args!("{} is not a whole number", shown(cell))))
    }

    /// An error that names the row's file and line.
    pub fn error(&self, problem: impl Display) -> ReadError {
        let kind = ReadErrorKind::Malformed(problem.to_string());
        ReadError::new(self.path.as_deref(), Some(self.line), kind)
    }

    fn parse_number(&self, cell: &str) -> Result<f64, ReadError> {
        // Spreadsheets choose semicolons where the comma is the decimal mark.
        if self.separator != b';' && is_grouped(cell, ',') && cell.matches(',').count() == 1 {
            return Err(self.error(format_args!(
                "the comma in `{cell}` may mark decimals or thousands; write `{}` or `{}`",
                cell.replace(',', "."),
                cell.replace(',', "")
            )));
        }
        let number = plainly_spelled(cell).parse().ok();
        (number.filter(|number: &f64| number.is_finite()))
            .ok_or_else(|| self.error(format_args!("{} is not a number", shown(cell))))
    }
}

fn shown(cell: &str) -> String {
    match &cell[..cell.floor_char_boundary(60)] {
        "" => "an empty cell".to_owned(),
        start => format!("`{}`", start.escape_debug()),
    }
}

/// Whether `text` is a whole number with `mark` between its thousands.
fn is_grouped(text: &str, mark: char) -> bool {
    let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let digits = text.trim_start_matches(['-', '+']);
    digits.split_once(mark).is_some_and(|(first, rest)| {
        (1..=3).contains(&first.len())
            && is_digits(first)
            && !first.starts_with('0')
            && (rest.split(mark)).all(|group| group.len() == 3 && is_digits(group))
    })
}

fn plainly_spelled(cell: &str) -> Cow<'_, str> {
    if cell.parse::<f64>().is_ok() {
        return cell.into();
    }
    let cell = cell.replace('\u{2212}', "-");
    let is_only = |&at: &usize| cell.matches(&cell[at..=at]).count() == 1;
    let (whole, decimals) = match cell.rfind([',', '.']).filter(is_only) {
        Some(at) => (&cell[..at], format!(".{}", &cell[at + 1..])),
        None => (cell.as_str(), String::new()),
    };
    let marks = [',', '.', ' ', '\'', '’', '\u{a0}', '\u{202f}'];
    let mark = marks.into_iter().filter(|&mark| is_grouped(whole, mark));
    (whole.replace(&mark.collect::<Vec<_>>()[..], "") + &decimals).into()
}

#[cfg(test)]
mod tests {
    use crate::Table;

    use super::*;

    fn row(text: &str) -> Row {
        let mut table = Table::parse(text, |_| false).unwrap();
        table.next().unwrap().unwrap()
    }

    #[test]
    fn reads_numbers_as_each_country_writes_them() {
        for (text, number) in [
            ("a;0,25", 0.25),
            ("a;45,678", 45.678),
            ("a,\"0,125\"", 0.125),
            ("a;1.234,5", 1234.5),
            ("a,\"1,234.5\"", 1234.5),
            ("a,\"1,234,567\"", 1_234_567.0),
            ("a;1\u{a0}234,5", 1234.5),
            ("a;\u{2212}1,5E-1", -0.15),
        ] {
            assert_eq!(row(text).number(1).unwrap(), number, "{text}");
        }
        assert_eq!(row("a;12,5 %").percentage(1).unwrap(), 12.5);
        assert_eq!(row("a;3,0").whole_number(1).unwrap(), 3);
    }

    #[test]
    fn does_not_guess() {
        let error = row("a,\"1,234\"").number(1).unwrap_err().to_string();
        assert!(error.ends_with("write `1.234` or `1234`"), "{error}");
        for text in ["a;1,2,3", "a;NaN", "a;", "a;1 2"] {
            assert!(row(text).number(1).is_err(), "{text}");
        }
        for text in ["a;1.000", "a;2,5", "a;-1"] {
            assert!(row(text).whole_number(1).is_err(), "{text}");
        }
    }
}
