//! A plain matrix: the header `test,outcome,ELEMENT,…`, then a row per test.

mod header;

use std::io::{self, Write};
use std::path::Path;

use testsift_core::{Outcome, Spectrum, Test};

use self::header::Header;
pub(crate) use self::header::header_separator;
use super::{element_ids, element_names};
use crate::outcomes::word_for;
use crate::syntax::lines::Lines;
use crate::syntax::{cells, to_cell};
use crate::{Error, ErrorKind, TestCase, TestReport, limits};

/// How far down the header is looked for.
pub(crate) const MOST_TITLE_ROWS: usize = 20;

pub(crate) fn read(path: &Path, root: Option<&Path>) -> Result<Spectrum, Error> {
    let mut lines = Lines::open(path)?;
    let header = read_header(&mut lines)?;
    let mut builder = element_names::builder_with(&header.elements, root);
    each_row(lines, &header, |test, ones| {
        builder.add_test(test, element_ids(ones));
    })?;
    Ok(builder.build())
}

/// Reads the tests and their outcomes, whatever the other columns hold.
pub(crate) fn read_outcomes(path: &Path) -> Result<TestReport, Error> {
    let mut lines = Lines::open(path)?;
    let header = read_header(&mut lines)?
        .for_outcomes()
        .map_err(|kind| lines.error(kind))?;
    let mut cases = Vec::new();
    each_row(lines, &header, |test, _| {
        cases.push(TestCase::new("", &test.name, test.outcome))
    })?;
    let failures_only = cases.iter().all(|case| case.outcome != Outcome::Passed);
    Ok(TestReport {
        cases,
        failures_only,
    })
}

fn read_header(lines: &mut Lines<'_>) -> Result<Header, Error> {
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

fn each_row(
    mut lines: Lines<'_>,
    header: &Header,
    mut visit: impl FnMut(Test, &[u32]),
) -> Result<(), Error> {
    let (mut rows, mut ones) = (0u64, Vec::new());
    while let Some(line) = lines.next()? {
        let test = match header.parse_usual_row(line.bytes, &mut ones) {
            Some(test) => Ok(Some(test)),
            None => {
                let row = finish_row(line.bytes.to_vec(), header.separator, &mut lines)?;
                header.parse_any_row(&row, &mut ones)
            }
        };
        if let Some(test) = limits::TESTS
            .check(rows)
            .and(test)
            .map_err(|kind| lines.error(kind))?
        {
            visit(test, &ones);
            rows += 1;
        }
    }
    Ok(())
}

/// Adds the lines over which a quoted cell goes on.
fn finish_row(mut row: Vec<u8>, separator: u8, lines: &mut Lines<'_>) -> Result<Vec<u8>, Error> {
    let (mut scanned, mut is_quoted, mut previous) = (0, false, separator);
    loop {
        for &byte in &row[scanned..] {
            is_quoted ^= byte == b'"' && (is_quoted || [separator, b'"'].contains(&previous));
            previous = byte;
        }
        if !is_quoted {
            return Ok(row);
        }
        scanned = row.len();
        let Some(line) = lines.next()? else {
            return Err(lines.error(ErrorKind::Truncated("a quoted cell is not closed".into())));
        };
        row.push(b'\n');
        row.extend(line.bytes);
        limits::RECORD_BYTES
            .check(row.len())
            .map_err(|kind| line.error(kind))?;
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
