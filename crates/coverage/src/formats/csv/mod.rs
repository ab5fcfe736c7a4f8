//! A plain matrix: the header `test,outcome,ELEMENT,…`, then a row per test.

mod columns;
mod titles;

use std::io::{self, Write};
use std::path::Path;

use testsift_core::{Outcome, Spectrum, Test};
use testsift_files::{Table, to_csv};

use self::columns::Columns;
use self::titles::is_header;
use crate::matrix::{element_ids, element_names};
use crate::outcomes::word_for;
use crate::parse::cells;
use crate::spec::{Output, Reader, Spec, Writer};
use crate::{Error, ErrorKind, TestCase, TestReport, Warning, limits};

pub(super) const SPEC: Spec = Spec {
    name: "csv",
    short_name: "csv",
    title: "a CSV matrix",
    // The head may end inside a quoted title, which is an error only once a header is found.
    recognizes: |head| {
        Table::parse(head.plain_text(), is_header).map_or(true, |table| table.header().is_some())
    },
    reader: Reader::Matrix {
        read,
        is_folder: None,
        read_outcomes: Some(read_outcomes),
    },
    writer: Some(Writer {
        extensions: &["csv"],
        check: |_| Ok(()),
        has_skipped_tests: true,
        output: Output::Text(write),
    }),
};

fn read(path: &Path, root: Option<&Path>, warnings: &mut Vec<Warning>) -> Result<Spectrum, Error> {
    let (table, mut columns) = open(path)?;
    columns.find_elements(|| Ok(open(path)?.0), warnings)?;
    let mut builder = element_names::builder_with(&columns.elements(), root);
    each_row(path, table, &columns, |test, ones| {
        builder.add_test(test, element_ids(ones));
    })?;
    Ok(builder.build())
}

/// Reads the tests and their outcomes, whatever the other columns hold.
pub(super) fn read_outcomes(path: &Path) -> Result<TestReport, Error> {
    let (table, columns) = open(path)?;
    columns.require_outcomes()?;
    let mut cases = Vec::new();
    each_row(path, table, &columns, |test, _| {
        cases.push(TestCase::new("", &test.name, test.outcome))
    })?;
    if cases.is_empty() {
        let problem = "the table has a header and no tests";
        return Err(Error::new(path, ErrorKind::Malformed(problem.into())));
    }
    Ok(TestReport {
        failures_only: cases.iter().all(|case| case.outcome != Outcome::Passed),
        cases,
        ..TestReport::default()
    })
}

fn open(path: &Path) -> Result<(Table<'static>, Columns), Error> {
    let table = Table::open(path, is_header)?;
    let Some(header) = table.header().cloned() else {
        let problem = "found no header like `test,outcome,src/lib.rs:1,…`";
        return Err(Error::new(path, ErrorKind::Malformed(problem.into())).at_line(1));
    };
    (limits::ELEMENTS.check(header.width()))
        .map_err(|kind| Error::new(path, kind).at_line(header.line()))?;
    let columns = Columns::new(header, table.separator());
    Ok((table, columns))
}

fn each_row(
    path: &Path,
    mut table: Table<'_>,
    columns: &Columns,
    mut visit: impl FnMut(Test, &[u32]),
) -> Result<(), Error> {
    let (mut rows, mut ones) = (0u64, Vec::new());
    while let Some(row) = table.next_unless(|line| {
        let test = (rows < limits::TESTS.most).then(|| columns.parse_usual_row(line, &mut ones));
        rows += 1;
        test.flatten().map(|test| visit(test, &ones)).is_some()
    })? {
        let test = (limits::TESTS.check(rows)).and_then(|()| columns.parse_row(&row, &mut ones));
        let test = test.map_err(|kind| Error::new(path, kind).at_line(row.line()))?;
        if !columns.is_total(&row, &test) {
            visit(test, &ones);
        }
    }
    Ok(())
}

fn write(spectrum: &Spectrum, output: &mut dyn Write) -> io::Result<()> {
    let elements = spectrum.elements().map(|element| element.to_string());
    let titles = ["test".to_owned(), "outcome".to_owned()].into_iter();
    output.write_all(to_csv([titles.chain(elements)]).as_bytes())?;
    for (id, test) in spectrum.test_ids().zip(spectrum.tests()) {
        let mut row = to_csv([[&test.name, word_for(test.outcome)]]).into_bytes();
        row.pop();
        row.push(b',');
        let ones = spectrum.row(id).runs().flatten();
        row.extend(cells::spell_row(ones, spectrum.element_count(), b','));
        row.pop();
        row.push(b'\n');
        output.write_all(&row)?;
    }
    Ok(())
}
