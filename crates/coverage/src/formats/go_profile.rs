//! Go's coverprofile.

use std::collections::BTreeMap;
use std::path::Path;

use crate::parse::lines::Lines;
use crate::run::{FileRecord, RunCoverage, Tally};
use crate::spec::{Reader, Spec};
use crate::{Error, ErrorKind, limits, parse};

pub(super) const SPEC: Spec = Spec {
    name: "go-coverprofile",
    short_name: "go",
    title: "a Go profile",
    recognizes: |head| {
        let mode = head.first_line().strip_prefix("mode:");
        matches!(mode.map(str::trim), Some("set" | "count" | "atomic"))
    },
    reader: Reader::Run(read),
    writer: None,
};

/// The first line and column of a block, then its last.
type Block = [u32; 4];

fn read(path: &Path) -> Result<RunCoverage, Error> {
    // `-coverpkg` repeats every block for each package, so blocks are united before lines are.
    let mut files: BTreeMap<String, BTreeMap<Block, bool>> = BTreeMap::new();
    let mut spanned_lines = 0u64;
    let mut has_mode = false;
    let mut lines = Lines::open(path)?;
    lines.each(|line| {
        // Joined profiles have a mode line each.
        has_mode |= line.starts_with("mode:");
        if line.is_empty() || line.starts_with("mode:") {
            return Ok(());
        }
        if !has_mode {
            return Err(parse::expected(
                "`mode: set`, `mode: count` or `mode: atomic`",
                line,
            ));
        }
        let (file, block, count) = parse(line).ok_or_else(|| {
            parse::expected("`file.go:line.column,line.column statements count`", line)
        })?;
        limits::LINE_NUMBER.check(block[2])?;
        limits::SPAN.check(block[2] - block[0])?;
        let blocks = files.entry(file.to_owned()).or_default();
        if !blocks.contains_key(&block) {
            spanned_lines += u64::from(block[2] - block[0]) + 1;
        }
        *blocks.entry(block).or_default() |= count > 0;
        limits::ELEMENTS.check(spanned_lines)
    })?;
    if !has_mode {
        return Err(Error::new(path, ErrorKind::Empty));
    }
    spread_over_lines(&files).map_err(|kind| lines.error(kind))
}

fn spread_over_lines(
    files: &BTreeMap<String, BTreeMap<Block, bool>>,
) -> Result<RunCoverage, ErrorKind> {
    let blocks = files
        .values()
        .flat_map(BTreeMap::values)
        .map(|&covered| Tally::of(covered));
    let mut run = RunCoverage::default();
    run.blocks = Some(blocks.sum());
    for (file, blocks) in files {
        let mut record = FileRecord::default();
        for (&[first, _, last, _], &covered) in blocks {
            (first..=last).try_for_each(|number| record.line(number, covered))?;
        }
        run.add(file, record)?;
    }
    Ok(run)
}

fn parse(line: &str) -> Option<(&str, Block, u64)> {
    let (file, rest) = line.rsplit_once(':')?;
    let mut fields = rest.split_ascii_whitespace();
    let (span, _statements, count) = (fields.next()?, fields.next()?, fields.next()?);
    let mut numbers = span.split([',', '.']).map(|number| number.parse().ok());
    let block: Block = [
        numbers.next()??,
        numbers.next()??,
        numbers.next()??,
        numbers.next()??,
    ];
    (block[0] <= block[2] && fields.next().is_none()).then_some((file, block, count.parse().ok()?))
}
