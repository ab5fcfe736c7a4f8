//! What each column of a CSV matrix holds, and rows read by that.

use csv::{ByteRecord, ReaderBuilder};
use testsift_core::{Outcome, Test};

use crate::outcomes::outcome_of;
use crate::syntax::{self, cells, from_cell, unquote};
use crate::{ErrorKind, limits};

const SEPARATORS: [u8; 4] = *b",;\t|";
const TEST_TITLES: [&str; 7] = [
    "test",
    "tests",
    "name",
    "test name",
    "test_name",
    "testcase",
    "test case",
];
const OUTCOME_TITLES: [&str; 6] = ["outcome", "result", "status", "verdict", "failed", "passed"];
/// Columns that people keep beside a matrix. Numbers in them must not pass for coverage.
const OTHER_TITLES: [&str; 9] = [
    "duration", "time", "runtime", "seconds", "message", "note", "notes", "comment", "comments",
];

fn is_among(title: &str, known: &[&str]) -> bool {
    known.iter().any(|known| known.eq_ignore_ascii_case(title))
}

/// The separator of a line that is a header: one that starts with the title of the tests, or has
/// that of the outcomes.
pub(crate) fn header_separator(line: &str) -> Option<u8> {
    SEPARATORS.into_iter().find(|&separator| {
        let titles = line
            .split(char::from(separator))
            .map(unquote)
            .filter(|title| !title.is_empty());
        let has = |known: &[&str], among_first: usize| {
            titles
                .clone()
                .take(among_first)
                .any(|title| is_among(&title, known))
        };
        titles.clone().nth(1).is_some()
            && (has(&TEST_TITLES, 1)
                || has(&OUTCOME_TITLES, 2)
                || has(&TEST_TITLES, usize::MAX) && has(&OUTCOME_TITLES, usize::MAX))
    })
}

#[derive(Clone, Copy, PartialEq)]
enum Column {
    Test,
    /// With what a `1` in it means, where its title says.
    Outcome(Option<Outcome>),
    Element(u32),
    Ignored,
    Untitled,
}

pub(super) struct Header {
    pub(super) separator: u8,
    /// The titles of the columns that are elements.
    pub(super) elements: Vec<String>,
    columns: Vec<Column>,
    /// Whether the columns are the test, the outcome and then only elements.
    is_usual: bool,
}

impl Header {
    pub(super) fn parse(line: &[u8], separator: u8) -> Result<Self, ErrorKind> {
        let titles = split(line, separator)?;
        limits::ELEMENTS.check(titles.len())?;
        let titles = || {
            titles
                .iter()
                .map(|title| String::from_utf8_lossy(title.trim_ascii()))
        };
        let outcome = titles().position(|title| is_among(&title, &OUTCOME_TITLES));
        let test = titles().position(|title| is_among(&title, &TEST_TITLES));
        // Without a title of their own, as pandas writes an index, the tests come first.
        let test = test.unwrap_or(usize::from(outcome == Some(0)));

        let (mut columns, mut elements) = (Vec::new(), Vec::new());
        for (index, title) in titles().enumerate() {
            columns.push(match title {
                _ if index == test => Column::Test,
                _ if Some(index) == outcome => Column::Outcome(outcome_of(&title)),
                _ if title.is_empty() => Column::Untitled,
                _ if is_among(&title, &OTHER_TITLES) => Column::Ignored,
                _ => {
                    elements.push(from_cell(&title).to_owned());
                    Column::Element(elements.len() as u32 - 1)
                }
            });
        }
        let is_usual = columns.starts_with(&[Column::Test, Column::Outcome(None)])
            && columns.len() == elements.len() + 2;
        Ok(Self {
            separator,
            elements,
            columns,
            is_usual,
        })
    }

    /// The header that reads only tests and outcomes.
    pub(super) fn for_outcomes(mut self) -> Result<Self, ErrorKind> {
        if !self
            .columns
            .iter()
            .any(|column| matches!(column, Column::Outcome(_)))
        {
            return Err(ErrorKind::Malformed("no column is titled `outcome`".into()));
        }
        for column in &mut self.columns {
            if let Column::Element(_) = column {
                *column = Column::Ignored;
            }
        }
        Ok(self)
    }

    /// Reads a row that is `name,outcome,0,1,…` to the byte, many cells at a time.
    pub(super) fn parse_usual_row(&self, row: &[u8], ones: &mut Vec<u32>) -> Option<Test> {
        if !self.is_usual || row.starts_with(b"\"") {
            return None;
        }
        let mut fields = row.splitn(3, |&byte| byte == self.separator);
        let (name, outcome, (last, cells)) =
            (fields.next()?, fields.next()?, fields.next()?.split_last()?);
        let last_column = self.columns.len().checked_sub(3)?;
        ones.clear();
        if cells.len() != 2 * last_column
            || !b"01".contains(last)
            || !cells::find_ones(cells, self.separator, ones)
        {
            return None;
        }
        ones.extend((*last == b'1').then_some(last_column as u32));
        Some(Test::new(
            from_cell(&String::from_utf8_lossy(name.trim_ascii())),
            outcome_of(str::from_utf8(outcome).ok()?)?,
        ))
    }

    /// Gives `None` for an empty row.
    pub(super) fn parse_any_row(
        &self,
        row: &[u8],
        ones: &mut Vec<u32>,
    ) -> Result<Option<Test>, ErrorKind> {
        if row
            .iter()
            .all(|byte| byte.is_ascii_whitespace() || [self.separator, b'"'].contains(byte))
        {
            return Ok(None);
        }
        let cells = split(row, self.separator)?;
        let needed = self
            .columns
            .iter()
            .rposition(|column| *column != Column::Untitled)
            .map_or(0, |last| last + 1);
        if cells.len() < needed
            || cells
                .iter()
                .skip(needed)
                .any(|cell| !cell.trim_ascii().is_empty())
        {
            return Err(ErrorKind::Malformed(format!(
                "the row has {} cells, and the header has {needed}",
                cells.len()
            )));
        }
        ones.clear();
        let mut test = Test::new("", Outcome::Unknown);
        for (cell, column) in cells.iter().zip(&self.columns) {
            let cell = String::from_utf8_lossy(cell.trim_ascii());
            match *column {
                Column::Test => test.name = from_cell(&cell).to_owned(),
                Column::Outcome(if_set) => test.outcome = parse_outcome(&cell, if_set)?,
                Column::Element(index) => {
                    let title = &self.elements[index as usize];
                    let unreadable = || syntax::expected(&format!("0 or 1 under {title:?}"), &cell);
                    ones.extend(is_set(&cell).ok_or_else(unreadable)?.then_some(index));
                }
                Column::Ignored | Column::Untitled => {}
            }
        }
        Ok(Some(test))
    }
}

fn split(line: &[u8], separator: u8) -> Result<ByteRecord, ErrorKind> {
    let mut record = ByteRecord::new();
    let mut reader = ReaderBuilder::new()
        .has_headers(false)
        .delimiter(separator)
        .from_reader(line);
    reader
        .read_byte_record(&mut record)
        .map_err(|cause| ErrorKind::Malformed(cause.to_string()))?;
    Ok(record)
}

fn is_set(cell: &str) -> Option<bool> {
    match cell {
        "0" | "" => Some(false),
        "1" => Some(true),
        _ => {
            let count = || {
                syntax::count(&cell.replace(',', "."))
                    .ok()
                    .filter(|count| count.is_finite())
            };
            cell.to_lowercase()
                .parse()
                .ok()
                .or_else(|| count().map(syntax::ran))
        }
    }
}

fn parse_outcome(cell: &str, if_set: Option<Outcome>) -> Result<Outcome, ErrorKind> {
    match (outcome_of(cell), if_set, cell) {
        (Some(outcome), ..) => Ok(outcome),
        (None, _, "") => Ok(Outcome::Unknown),
        (None, _, "+") => Ok(Outcome::Passed),
        (None, _, "-") => Ok(Outcome::Failed),
        (None, Some(if_set), _) => match is_set(cell) {
            Some(is_set) if is_set == (if_set == Outcome::Failed) => Ok(Outcome::Failed),
            Some(_) => Ok(Outcome::Passed),
            None => Err(syntax::expected("0 or 1", cell)),
        },
        (None, None, _) => Err(syntax::expected(
            "pass or fail (for 0 and 1, title the column `failed` or `passed`)",
            cell,
        )),
    }
}
