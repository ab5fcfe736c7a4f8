//! Tells a file's format from its first bytes.

use std::io::Read;
use std::path::Path;

use testsift_files::open_bytes;

use crate::parse::head::Head;
use crate::spec::Reader;
use crate::{Error, ErrorKind, Format};

const HEAD_BYTES: u64 = 32 << 10;
const TAR_MAGIC_AT: usize = 257;

const JACOCO_EXEC: &str = "a JaCoCo .exec file holds probes, not lines. Make an XML report of it with \
    `jacococli report --xml`, or run `testsift coverage collect` in the project";
const RAW_V8: &str = "raw V8 coverage holds character offsets, not lines. Convert it with \
    `c8 report --reporter=json`, or run `testsift coverage collect` in the project";
const RAW_LLVM: &str = "an LLVM profile holds counters, not lines. Convert it with `llvm-cov export`, \
    or run `testsift coverage collect` in the project";
const COVERAGE_PY_JSON: &str =
    "this is coverage.py's JSON report; give its .coverage database instead";
const ARCHIVE: &str = "this is an archive; unpack it and give the folder";
const WORKBOOK: &str = "this is a spreadsheet's own file; save the sheet as CSV";
const NOT_A_FILE: &str = "this is not a regular file; save the stream to a file first";

/// The format of a file, whatever it is called.
pub(crate) fn detect(path: &Path) -> Result<Format, Error> {
    let read_head = || -> Result<Vec<u8>, ErrorKind> {
        // What was taken from a pipe to look at would be missing for the reader.
        if !path.metadata()?.is_file() {
            return Err(ErrorKind::Unsupported(NOT_A_FILE));
        }
        let mut head = Vec::new();
        open_bytes(path)?.take(HEAD_BYTES).read_to_end(&mut head)?;
        Ok(head)
    };
    read_head()
        .and_then(|bytes| format_of(&Head::new(&bytes)))
        .map_err(|kind| match kind {
            ErrorKind::Unrecognized => Error::new(path, kind).at_line(1),
            kind => Error::new(path, kind),
        })
}

/// The format of a folder that is one matrix in several files.
pub(crate) fn detect_folder(folder: &Path) -> Option<Format> {
    Format::ALL.iter().copied().find(|format| {
        matches!(format.reader(), Reader::Matrix { is_folder: Some(is_folder), .. } if is_folder(folder))
    })
}

fn format_of(head: &Head<'_>) -> Result<Format, ErrorKind> {
    if head.text().is_empty() {
        return Err(ErrorKind::Empty);
    }
    if let Some(advice) = foreign_binary(head.bytes) {
        return Err(ErrorKind::Unsupported(advice));
    }
    let mut formats = Format::ALL.iter().copied();
    match formats.find(|format| (format.spec().recognizes)(head)) {
        Some(format) => Ok(format),
        None if head.has_json_keys(&["scriptId"]) => Err(ErrorKind::Unsupported(RAW_V8)),
        None if head.has_json_keys(&["executed_lines"]) => {
            Err(ErrorKind::Unsupported(COVERAGE_PY_JSON))
        }
        None => Err(ErrorKind::Unrecognized),
    }
}

/// What to do with a binary file that is often taken for one that we read.
fn foreign_binary(bytes: &[u8]) -> Option<&'static str> {
    let has = |text: &[u8]| memchr::memmem::find(bytes, text).is_some();
    let is_tar = (bytes.get(TAR_MAGIC_AT..)).is_some_and(|rest| rest.starts_with(b"ustar"));
    match bytes {
        [0x01, 0xc0, 0xc0, ..] => Some(JACOCO_EXEC),
        _ if bytes.starts_with(b"\x81rforpl\xff") || bytes.starts_with(b"\xfflprofi\x81") => {
            Some(RAW_LLVM)
        }
        [0xd0, 0xcf, 0x11, 0xe0, ..] => Some(WORKBOOK),
        [b'P', b'K', 3, 4, ..] if has(b"xl/work") || has(b"opendocument.spreadsheet") => {
            Some(WORKBOOK)
        }
        [b'P', b'K', 3, 4, ..] => Some(ARCHIVE),
        _ => (is_tar && bytes.contains(&0) && bytes[0].is_ascii()).then_some(ARCHIVE),
    }
}
