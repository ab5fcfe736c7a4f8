//! coverage.py's SQLite database. Each context is a test, or a phase of one.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use rusqlite::{Connection, OpenFlags, Row};
use rustc_hash::FxHashMap;
use testsift_files::open_bytes;

use crate::matrix::line_matrix::{FileIndex, LineMatrix};
use crate::spec::{Reader, Spec};
use crate::{Error, ErrorKind, LineCoverage, Warning, limits};

pub(super) const SPEC: Spec = Spec {
    name: "coveragepy-sqlite",
    short_name: "coveragepy",
    title: "a coverage.py database",
    recognizes: |head| head.bytes.starts_with(b"SQLite format 3\0"),
    reader: Reader::Labelled {
        read,
        how_to_label: "measure with `pytest --cov --cov-context=test`",
    },
    writer: None,
};

const PHASES: [&str; 3] = ["|setup", "|run", "|teardown"];

fn read(path: &Path) -> Result<LineMatrix, Error> {
    let read = || {
        let mut first_byte = [0];
        File::open(path)?.read_exact(&mut first_byte)?;
        if first_byte == *b"S" {
            return read_database(path);
        }
        // SQLite needs to seek, which gzip cannot.
        let mut unpacked = tempfile::NamedTempFile::new()?;
        let size = io::copy(
            &mut open_bytes(path)?.take(limits::DOCUMENT_BYTES.most + 1),
            &mut unpacked,
        )?;
        limits::DOCUMENT_BYTES.check(size)?;
        read_database(unpacked.path())
    };
    read().map_err(|kind| Error::new(path, kind))
}

fn read_database(path: &Path) -> Result<LineMatrix, ErrorKind> {
    // An absolute path cannot be taken for a `file:` URI.
    let database =
        Connection::open_with_flags(std::path::absolute(path)?, OpenFlags::SQLITE_OPEN_READ_ONLY)
            .map_err(unreadable)?;
    // A view under one of these names could make a query run for ever.
    let tables = "SELECT count(*) FROM sqlite_master WHERE type = 'table' AND name IN ('file', 'context', 'line_bits', 'arc')";
    if database
        .query_row(tables, [], |row| row.get::<_, u32>(0))
        .map_err(unreadable)?
        != 4
    {
        return Err(ErrorKind::Malformed(
            "this SQLite database is not coverage.py's".into(),
        ));
    }

    let mut matrix = LineMatrix::default();
    let mut files: FxHashMap<i64, FileIndex> = FxHashMap::default();
    each_row(&database, "SELECT id, path FROM file", |row| {
        files.insert(get(row, 0)?, matrix.file(&get::<String>(row, 1)?));
        Ok(())
    })?;
    let mut contexts: FxHashMap<i64, String> = FxHashMap::default();
    each_row(&database, "SELECT id, context FROM context", |row| {
        let context: String = get(row, 1)?;
        let test = PHASES.iter().find_map(|phase| context.strip_suffix(phase));
        matrix.is_per_test |= test.is_some();
        contexts.insert(get(row, 0)?, test.unwrap_or(&context).to_owned());
        limits::TESTS.check(contexts.len() / PHASES.len())
    })?;

    let mut record = |row: &Row<'_>, numbers: &mut dyn Iterator<Item = i64>| {
        let (Some(&file), Some(context)) = (files.get(&get(row, 0)?), contexts.get(&get(row, 1)?))
        else {
            return Err(ErrorKind::Malformed(
                "the database names a file or context that it does not hold".into(),
            ));
        };
        // Line 0 marks an empty module, and negative ends of arcs mark entries and exits.
        let mut numbers = numbers.filter(|&number| number > 0).peekable();
        let is_test = numbers.peek().is_some() && !context.is_empty();
        let test = is_test.then(|| matrix.test(context)).transpose()?;
        numbers.try_for_each(|number| {
            limits::LINE_NUMBER.check(number)?;
            matrix.line(
                test,
                file,
                number as u32,
                LineCoverage {
                    covered: true,
                    ..LineCoverage::default()
                },
            )
        })
    };
    each_row(
        &database,
        "SELECT file_id, context_id, numbits FROM line_bits ORDER BY context_id",
        |row| {
            let bytes: Vec<u8> = get(row, 2)?;
            let set = (0..8 * bytes.len()).filter(|bit| bytes[bit / 8] >> (bit % 8) & 1 == 1);
            record(row, &mut set.map(|bit| bit as i64))
        },
    )?;
    let (mut arcs, mut loops) = (0u64, 0u64);
    each_row(
        &database,
        "SELECT file_id, context_id, fromno, tono FROM arc",
        |row| {
            let ends: [i64; 2] = [get(row, 2)?, get(row, 3)?];
            arcs += 1;
            loops += u64::from(ends[0] == ends[1]);
            record(row, &mut ends.into_iter())
        },
    )?;
    // `sysmon` stores each line as an arc to itself, which otherwise only a one-line loop makes.
    if 3 * loops > arcs || shares_too_little(&matrix) {
        matrix.warnings.push(Warning::FirstTestOnly);
    }
    Ok(matrix)
}

/// The `sysmon` core reports a line once for each function that has code on it, so even there a
/// line with a lambda or a generator has a few tests.
fn shares_too_little(matrix: &LineMatrix) -> bool {
    const MOST_FUNCTIONS_ON_A_LINE: usize = 4;
    const TESTS_FOR_EACH: usize = 4;
    let most = matrix.most_tests_on_a_line();
    most <= MOST_FUNCTIONS_ON_A_LINE && most * TESTS_FOR_EACH <= matrix.tests.len()
}

fn each_row(
    database: &Connection,
    query: &str,
    mut visit: impl FnMut(&Row<'_>) -> Result<(), ErrorKind>,
) -> Result<(), ErrorKind> {
    let mut statement = database.prepare(query).map_err(unreadable)?;
    let mut rows = statement.query([]).map_err(unreadable)?;
    while let Some(row) = rows.next().map_err(unreadable)? {
        visit(row)?;
    }
    Ok(())
}

fn get<T: rusqlite::types::FromSql>(row: &Row<'_>, column: usize) -> Result<T, ErrorKind> {
    row.get(column).map_err(unreadable)
}

fn unreadable(cause: rusqlite::Error) -> ErrorKind {
    ErrorKind::Malformed(format!("the database cannot be read: {cause}"))
}
