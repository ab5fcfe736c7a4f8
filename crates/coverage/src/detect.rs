//! Tells a file's format from its first bytes.

use std::io::Read;
use std::path::Path;

use quick_xml::events::Event;

use crate::matrix::{csv, gzoltar, tcm};
use crate::outcomes::list;
use crate::{Error, ErrorKind, Format, sift};
use testsift_files::{decode, open_bytes};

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
        .and_then(|head| format_of(&head))
        .map_err(|kind| match kind {
            ErrorKind::Unrecognized => Error::new(path, kind).at_line(1),
            kind => Error::new(path, kind),
        })
}

fn format_of(head: &[u8]) -> Result<Format, ErrorKind> {
    match head {
        _ if head.starts_with(sift::MAGIC) => return Ok(Format::Sift),
        _ if head.starts_with(b"SQLite format 3\0") => return Ok(Format::CoveragePy),
        [0x01, 0xc0, 0xc0, ..] => return Err(ErrorKind::Unsupported(JACOCO_EXEC)),
        _ if head.starts_with(b"\x81rforpl\xff") || head.starts_with(b"\xfflprofi\x81") => {
            return Err(ErrorKind::Unsupported(RAW_LLVM));
        }
        _ if head.starts_with(b"PK\x03\x04")
            || head
                .get(TAR_MAGIC_AT..)
                .is_some_and(|rest| rest.starts_with(b"ustar"))
                && head.contains(&0) =>
        {
            return Err(ErrorKind::Unsupported(ARCHIVE));
        }
        _ => {}
    }
    let text = decode(head);
    let text = text.trim_start();
    match text.chars().next() {
        None => Err(ErrorKind::Empty),
        Some('<') => xml_format(text).ok_or(ErrorKind::Unrecognized),
        Some('{') => json_format(text),
        Some(_) => line_format(text).ok_or(ErrorKind::Unrecognized),
    }
}

fn xml_format(text: &str) -> Option<Format> {
    let mut reader = quick_xml::Reader::from_str(text);
    loop {
        match reader.read_event().ok()? {
            Event::Start(root) | Event::Empty(root) => {
                return match root.local_name().into_inner() {
                    "coverage" => Some(Format::Cobertura),
                    "report" => Some(Format::JacocoXml),
                    "testsuites" | "testsuite" => Some(Format::JunitXml),
                    _ => None,
                };
            }
            Event::Eof => return None,
            _ => {}
        }
    }
}

fn json_format(text: &str) -> Result<Format, ErrorKind> {
    let has = |key: &str| text.contains(&format!("\"{key}\""));
    if has("statementMap") || has("fnMap") || has("branchMap") || text.trim_end() == "{}" {
        Ok(Format::Istanbul)
    } else if has("gcc_version") || has("files") && has("line_number") {
        Ok(Format::Gcov)
    } else if has("llvm.coverage.json.export") || has("data") && has("files") {
        Ok(Format::LlvmCov)
    } else if has("scriptId") {
        Err(ErrorKind::Unsupported(RAW_V8))
    } else if has("executed_lines") {
        Err(ErrorKind::Unsupported(COVERAGE_PY_JSON))
    } else {
        Err(ErrorKind::Unrecognized)
    }
}

fn line_format(text: &str) -> Option<Format> {
    let mut lines = text
        .split(['\n', '\r'])
        .map(str::trim)
        .filter(|line| !line.is_empty());
    let first = lines.find(|line| {
        !line.starts_with('#') || tcm::is_section(line) || is_defects4j_banner(line)
    })?;
    if tcm::is_section(first) {
        Some(Format::Tcm)
    } else if first.starts_with("--- ") || is_defects4j_banner(first) {
        Some(Format::FailingTests)
    } else if first.starts_with("TN:") || first.starts_with("SF:") {
        Some(Format::Lcov)
    } else if matches!(
        first.strip_prefix("mode:").map(str::trim),
        Some("set" | "count" | "atomic")
    ) {
        Some(Format::GoProfile)
    } else if gzoltar::starts_a_file(first) {
        Some(Format::Gzoltar)
    } else {
        [first]
            .into_iter()
            .chain(lines)
            .take(csv::MOST_TITLE_ROWS)
            .find_map(|line| {
                let list = list::is_header(line).then_some(Format::TestList);
                list.or_else(|| csv::header_separator(line).map(|_| Format::Csv))
            })
    }
}

fn is_defects4j_banner(line: &str) -> bool {
    line.starts_with("## ") && line.ends_with(" ##") && line.contains(": ")
}
