//! The JSON of `llvm-cov export`.

use std::path::Path;

use rustc_hash::FxHashMap;
use serde::Deserialize;

use crate::parse::{self, json};
use crate::run::{FileRecord, Function, RunCoverage};
use crate::spec::{Reader, Spec};
use crate::{Error, ErrorKind, limits};

pub(super) const SPEC: Spec = Spec {
    name: "llvm-cov-json",
    short_name: "llvm-cov",
    title: "an llvm-cov export",
    recognizes: |head| {
        head.has_json_keys(&["llvm.coverage.json.export"]) || head.has_json_keys(&["data", "files"])
    },
    reader: Reader::Run(read),
    writer: None,
};

#[derive(Deserialize)]
struct Document {
    data: Vec<Export>,
}

#[derive(Deserialize)]
struct Export {
    files: Vec<File>,
    #[serde(default)]
    functions: Vec<Instance>,
}

#[derive(Deserialize)]
struct File {
    filename: String,
    /// Absent under `--summary-only`.
    segments: Option<Vec<Segment>>,
}

/// From here on in the file, this count holds.
#[derive(Deserialize)]
struct Segment {
    line: u32,
    _column: u32,
    count: f64,
    has_count: bool,
    starts_region: bool,
    #[serde(default)]
    is_gap: bool,
}

/// A function, once for each set of generic arguments.
#[derive(Deserialize)]
struct Instance {
    name: String,
    filenames: Vec<String>,
    /// First line, column, last line, column, count, index into `filenames`, and more.
    regions: Vec<Vec<f64>>,
}

const SUMMARY_ONLY: &str =
    "this export holds only totals; run `llvm-cov export` without --summary-only";

fn read(path: &Path) -> Result<RunCoverage, Error> {
    let mut run = RunCoverage::default();
    let mut spanned_lines = 0u64;
    json::each_document(path, |document: Document| {
        for export in document.data {
            let mut functions: FxHashMap<&str, Vec<Function>> = FxHashMap::default();
            for (file, function) in export.functions.iter().filter_map(Instance::place) {
                functions.entry(file).or_default().push(function);
            }
            // A few segments can stand for many lines, so those are counted before they are made.
            for segments in export.files.iter().flat_map(|file| &file.segments) {
                for pair in segments.windows(2).filter(|pair| pair[0].has_count) {
                    let span = pair[1].line.saturating_sub(pair[0].line);
                    spanned_lines += u64::from(span);
                    limits::SPAN
                        .check(span)
                        .and(limits::ELEMENTS.check(spanned_lines))?;
                }
            }
            for file in &export.files {
                let segments = file
                    .segments
                    .as_ref()
                    .ok_or(ErrorKind::Unsupported(SUMMARY_ONLY))?;
                let mut record = lines_of(segments)?;
                record.functions = functions.remove(file.filename.as_str()).unwrap_or_default();
                run.add(&file.filename, record)?;
            }
        }
        Ok(())
    })?;
    Ok(run)
}

/// A line takes the regions that start on it and the one that is carried in from above.
fn lines_of(segments: &[Segment]) -> Result<FileRecord, ErrorKind> {
    if !segments.is_sorted_by_key(|segment| segment.line) {
        return Err(ErrorKind::Malformed(
            "a file's segments are not in the order of their lines".into(),
        ));
    }
    let mut record = FileRecord::default();
    let mut carried: Option<&Segment> = None;
    for on_line in segments.chunk_by(|one, next| one.line == next.line) {
        let number = on_line[0].line;
        limits::LINE_NUMBER.check(number)?;
        let counted = carried.filter(|segment| segment.has_count);
        if let Some(above) = counted {
            (above.line + 1..number)
                .try_for_each(|between| record.line(between, parse::ran(above.count)))?;
        }
        let skipped = on_line[0].starts_region && !on_line[0].has_count;
        let mut entries = on_line
            .iter()
            .filter(|segment| segment.has_count && segment.starts_region);
        if entries.clone().next().is_some() || counted.is_some() && !skipped {
            let ran = counted.is_some_and(|above| parse::ran(above.count))
                || entries.any(|entry| !entry.is_gap && parse::ran(entry.count));
            record.line(number, ran)?;
        }
        carried = on_line.last();
    }
    Ok(record)
}

impl Instance {
    fn place(&self) -> Option<(&str, Function)> {
        // Regions in other files are the bodies of macros.
        let own = self
            .regions
            .iter()
            .filter(|region| region.get(5) == Some(&0.0));
        let first = own.clone().map(|region| region[0] as u32).min()?;
        let last = own.map(|region| region[2] as u32).max();
        let name = format!("{:#}", rustc_demangle::demangle(&self.name));
        Some((
            self.filenames.first()?,
            Function::spanning(&name, first, last),
        ))
    }
}
