//! A plain matrix: the header `test,outcome,ELEMENT,…`, then a row per test.

use std::io::{self, Write};
use std::path::Path;

use csv::{ByteRecord, ReaderBuilder};
use testsift_core::{Outcome, Spectrum, Test};

use super::{element_ids, element_names};
use crate::outcomes::{outcome_of, word_for};
use crate::syntax::lines::Lines;
use crate::syntax::{self, cells, from_cell, to_cell, unquote};
use crate::{Error, ErrorKind, limits};

/// How far down the header is looked for.
pub(crate) const MOST_TITLE_ROWS: usize = 20;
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

/// The separator of a line that is a header: one that has a test or outcome title among its first cells.
pub(crate) fn header_separator(line: &str) -> Option<u8> {
    SEPARATORS.into_iter().find(|&separator| {
        let mut titles = line
            .split(char::from(separator))
            .map(|title| unquote(title).to_lowercase())
            .filter(|title| !title.is_empty());
        let (Some(first), Some(second)) = (titles.next(), titles.next()) else {
            return false;
        };
        TEST_TITLES.contains(&first.as_str())
            || [first, second]
                .iter()
                .any(|title| OUTCOME_TITLES.contains(&title.as_str()))
    })
}

#[derive(Clone, Copy, PartialEq)]
enum Column {
    Test,
    /// With what a `1` in it means, where its title says.
    Outcome(Option<Outcome>),
    Element(u32),
    Untitled,
}

struct Header {
    separator: u8,
    columns: Vec<Column>,
    /// Whether the columns are the test, the outcome and then only elements.
    is_usual: bool,
}

pub(crate) fn read(path: &Path, root: Option<&Path>) -> Result<Spectrum, Error> {
    let mut lines = Lines::open(path)?;
    let (header, names) = read_header(&mut lines)?;
    let mut builder = element_names::builder_with(&names, root);
    let (mut rows, mut ones) = (0u64, Vec::new());
    while let Some(line) = lines.next()? {
        let test = match header.parse_usual_row(line.bytes, &mut ones) {
            Some(test) => Ok(Some(test)),
            None => header.parse_any_row(line.bytes, &mut ones),
        };
        if let Some(test) = limits::TESTS
            .check(rows)
            .and(test)
            .map_err(|kind| line.error(kind))?
        {
            builder.add_test(test, element_ids(&ones));
            rows += 1;
        }
    }
    Ok(builder.build())
}

fn read_header(lines: &mut Lines<'_>) -> Result<(Header, Vec<String>), Error> {
    let mut titles = 0;
    while titles < MOST_TITLE_ROWS
        && let Some(line) = lines.next()?
    {
        if let Some(separator) = header_separator(&line.text()) {
            return Header::parse(line.bytes, separator).map_err(|kind| line.error(kind));
        }
        titles += usize::from(!line.is_blank());
    }
    Err(lines.error(ErrorKind::Malformed(
        "found no header like `test,outcome,src/lib.rs:1,…`".into(),
    )))
}

impl Header {
    fn parse(line: &[u8], separator: u8) -> Result<(Self, Vec<String>), ErrorKind> {
        let (mut columns, mut names) = (Vec::new(), Vec::new());
        let (mut has_test, mut has_outcome) = (false, false);
        for title in &split(line, separator)? {
            let title = String::from_utf8_lossy(title.trim_ascii());
            let lowercase = title.to_lowercase();
            columns.push(if title.is_empty() {
                Column::Untitled
            } else if !has_outcome && OUTCOME_TITLES.contains(&lowercase.as_str()) {
                has_outcome = true;
                Column::Outcome(outcome_of(&title))
            } else if !std::mem::replace(&mut has_test, true) {
                Column::Test
            } else {
                names.push(from_cell(&title).to_owned());
                Column::Element(names.len() as u32 - 1)
            });
            limits::ELEMENTS.check(columns.len())?;
        }
        let is_usual = columns.starts_with(&[Column::Test, Column::Outcome(None)])
            && columns.len() == names.len() + 2;
        Ok((
            Self {
                separator,
                columns,
                is_usual,
            },
            names,
        ))
    }

    /// Reads a row that is `name,outcome,0,1,…` to the byte, many cells at a time.
    fn parse_usual_row(&self, row: &[u8], ones: &mut Vec<u32>) -> Option<Test> {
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
    fn parse_any_row(&self, row: &[u8], ones: &mut Vec<u32>) -> Result<Option<Test>, ErrorKind> {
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
                Column::Element(index) => ones.extend(is_set(&cell)?.then_some(index)),
                Column::Untitled => {}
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

fn is_set(cell: &str) -> Result<bool, ErrorKind> {
    match cell {
        "0" | "" => Ok(false),
        "1" => Ok(true),
        _ => match cell.to_lowercase().parse() {
            Ok(truth) => Ok(truth),
            Err(_) => syntax::count(&cell.replace(',', "."))
                .map(syntax::ran)
                .map_err(|_| syntax::expected("0 or 1", cell)),
        },
    }
}

fn parse_outcome(cell: &str, if_set: Option<Outcome>) -> Result<Outcome, ErrorKind> {
    match (outcome_of(cell), if_set, cell) {
        (Some(outcome), ..) => Ok(outcome),
        (None, _, "") => Ok(Outcome::Unknown),
        (None, _, "+") => Ok(Outcome::Passed),
        (None, _, "-") => Ok(Outcome::Failed),
        (None, Some(if_set), _) if is_set(cell)? == (if_set == Outcome::Failed) => {
            Ok(Outcome::Failed)
        }
        (None, Some(_), _) => Ok(Outcome::Passed),
        (None, None, _) => Err(syntax::expected(
            "pass or fail (for 0 and 1, title the column `failed` or `passed`)",
            cell,
        )),
    }
}

pub(crate) fn write(spectrum: &Spectrum, output: &mut dyn Write) -> io::Result<()> {
    let names: Vec<String> = spectrum
        .elements()
        .map(|element| to_cell(&element.to_string()).into_owned())
        .collect();
    output.write_all(&join(
        ["test", "outcome"]
            .into_iter()
            .chain(names.iter().map(String::as_str)),
    )?)?;
    for (id, test) in spectrum.test_ids().zip(spectrum.tests()) {
        let mut row = join([&to_cell(&test.name), word_for(test.outcome)])?;
        row.pop();
        row.push(b',');
        row.extend(cells::spell_row(
            spectrum.row(id).runs().flatten(),
            names.len(),
            b',',
        ));
        row.pop();
        row.push(b'\n');
        output.write_all(&row)?;
    }
    Ok(())
}

fn join<'a>(cells: impl IntoIterator<Item = &'a str>) -> io::Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(cells)?;
    writer.into_inner().map_err(|cause| cause.into_error())
}
