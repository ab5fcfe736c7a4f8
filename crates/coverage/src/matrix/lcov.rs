//! LCOV tracefiles. `TN:` names the test of the sections that follow it.
//!
//! The format has no outcomes, so we write them as a comment, which `lcov` passes over.

use std::io::{self, Write};
use std::path::Path;

use rustc_hash::FxHashMap;
use testsift_core::{Element, ElementId, Outcome, Spectrum};

use super::line_matrix::{FileIndex, LineMatrix};
use crate::outcomes::{outcome_of, weightier, word_for};
use crate::run::{FileRecord, Function};
use crate::syntax::lines::Lines;
use crate::syntax::{self, one_line};
use crate::{Error, ErrorKind};

const OUTCOME_COMMENT: &str = "#outcome";

#[derive(Default)]
struct Reader {
    matrix: LineMatrix,
    test: Option<usize>,
    file: Option<FileIndex>,
    record: FileRecord,
    /// The first and last line of an `FNL` record, until an `FNA` names it.
    unnamed_functions: FxHashMap<String, (u32, Option<u32>)>,
    has_section: bool,
}

pub(crate) fn read(path: &Path) -> Result<LineMatrix, Error> {
    let mut reader = Reader::default();
    let mut lines = Lines::open(path)?;
    lines.each(|line| reader.visit(line))?;
    if reader.file.is_some() {
        return Err(lines.error(ErrorKind::Truncated(
            "the last section has no end_of_record".into(),
        )));
    }
    if !reader.has_section && reader.matrix.tests.is_empty() {
        return Err(lines.error(ErrorKind::Malformed("found no `SF:` section".into())));
    }
    Ok(reader.matrix)
}

impl Reader {
    fn visit(&mut self, line: &str) -> Result<(), ErrorKind> {
        let (record, value) = line.split_once(':').unwrap_or((line, ""));
        match record {
            "DA" if self.file.is_none() => {
                return Err(syntax::expected("`SF:` before any `DA:`", line));
            }
            "DA" => {
                let mut fields = value.split(',');
                let (number, count) = fields
                    .next()
                    .zip(fields.next())
                    .ok_or_else(|| syntax::expected("`DA:line,count`", line))?;
                self.record.line(
                    syntax::line_number(number)?,
                    syntax::ran(syntax::count(count)?),
                )?;
            }
            "SF" | "KF" if self.file.is_some() => {
                return Err(syntax::expected("end_of_record", line));
            }
            "SF" | "KF" => (self.file, self.has_section) = (Some(self.matrix.file(value)), true),
            "end_of_record" => self.end_section()?,
            "TN" if value.trim().is_empty() => self.test = None,
            "TN" => self.test = Some(self.matrix.test(value.trim())?),
            "FN" | "FNL" | "FNA" => {
                self.record
                    .functions
                    .extend(function(record, value, &mut self.unnamed_functions))
            }
            OUTCOME_COMMENT => {
                if let Some((test, outcome)) = self.test.zip(outcome_of(value)) {
                    let test = &mut self.matrix.tests[test];
                    test.outcome = weightier(test.outcome, outcome);
                    self.matrix.is_per_test = true;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn end_section(&mut self) -> Result<(), ErrorKind> {
        self.unnamed_functions.clear();
        let mut record = std::mem::take(&mut self.record);
        record.name_functions();
        let Some(file) = self.file.take() else {
            return Ok(());
        };
        record
            .lines
            .into_iter()
            .try_for_each(|(number, line)| self.matrix.line(self.test, file, number, line))
    }
}

/// Reads `FN:first[,last],name`, or LCOV 2's pair of `FNL:index,first[,last]` and `FNA:index,count,name`.
fn function(
    record: &str,
    value: &str,
    unnamed: &mut FxHashMap<String, (u32, Option<u32>)>,
) -> Option<Function> {
    let (head, rest) = value.split_once(',')?;
    let (second, third) = rest.split_once(',').unwrap_or((rest, ""));
    let ((first, last), name) = match (record, second.parse().ok()) {
        ("FNL", first) => {
            unnamed.insert(head.to_owned(), (first?, third.parse().ok()));
            return None;
        }
        ("FNA", _) => (unnamed.remove(head)?, third),
        (_, Some(last)) if !third.is_empty() => ((head.parse().ok()?, Some(last)), third),
        _ => ((head.parse().ok()?, None), rest),
    };
    Some(Function::spanning(
        &format!("{:#}", rustc_demangle::demangle(name)),
        first,
        last,
    ))
}

/// Refuses a spectrum whose elements are not lines of files.
pub(crate) fn require_lines(spectrum: &Spectrum) -> Result<(), ErrorKind> {
    match spectrum
        .elements()
        .find(|element| element.file.is_none() || element.line.is_none())
    {
        Some(element) => Err(ErrorKind::Unwritable(format!(
            "this format holds lines of files, and {:?} is not one",
            element.to_string()
        ))),
        None => Ok(()),
    }
}

/// The first test lists every line, so that those which nothing covers are kept. The others list what they ran.
pub(crate) fn write(spectrum: &Spectrum, output: &mut dyn Write) -> io::Result<()> {
    let mut times_named: FxHashMap<&str, usize> = FxHashMap::default();
    for (id, test) in spectrum.test_ids().zip(spectrum.tests()) {
        // Sections of one name are one test, and those of no name are none.
        let name = if test.name.trim().is_empty() {
            "_"
        } else {
            &test.name
        };
        match times_named
            .entry(name)
            .and_modify(|times| *times += 1)
            .or_insert(1)
        {
            1 => writeln!(output, "TN:{}", one_line(name))?,
            times => writeln!(output, "TN:{}_{times}", one_line(name))?,
        }
        if test.outcome != Outcome::Unknown {
            writeln!(output, "{OUTCOME_COMMENT}:{}", word_for(test.outcome))?;
        }
        let everything = spectrum
            .element_ids()
            .take(if id.index() == 0 { usize::MAX } else { 0 });
        let lines = distinct_lines(spectrum, spectrum.row(id).iter(), everything);
        for lines in lines.chunk_by(|one, next| one.0.file == next.0.file) {
            write_section(lines, id.index() == 0, output)?;
        }
    }
    Ok(())
}

/// Lines in the order of file and number, each once, with whether it is among `covered`.
pub(super) fn distinct_lines(
    spectrum: &Spectrum,
    covered: impl Iterator<Item = ElementId>,
    others: impl Iterator<Item = ElementId>,
) -> Vec<(Element<'_>, bool)> {
    let ids = covered
        .map(|id| (id, true))
        .chain(others.map(|id| (id, false)));
    let mut lines: Vec<_> = ids
        .map(|(id, covered)| (spectrum.element(id), covered))
        .collect();
    lines.sort_by_key(|(element, _)| (element.file, element.line));
    lines.dedup_by_key(|(element, _)| (element.file, element.line));
    lines
}

fn write_section(
    lines: &[(Element<'_>, bool)],
    with_functions: bool,
    output: &mut dyn Write,
) -> io::Result<()> {
    let number = |(element, _): &(Element<'_>, bool)| element.line.unwrap_or_default();
    writeln!(
        output,
        "SF:{}",
        one_line(lines[0].0.file.unwrap_or_default())
    )?;
    if with_functions {
        let mut spans: FxHashMap<&str, (u32, u32)> = FxHashMap::default();
        for line in lines {
            if let Some(function) = line.0.function {
                spans.entry(function).or_insert((number(line), 0)).1 = number(line);
            }
        }
        let mut spans: Vec<_> = spans.into_iter().collect();
        spans.sort_by_key(|&(_, span)| span);
        for (function, (first, last)) in spans {
            writeln!(output, "FN:{first},{last},{}", one_line(function))?;
        }
    }
    for line in lines {
        writeln!(output, "DA:{},{}", number(line), u8::from(line.1))?;
    }
    let hit = lines.iter().filter(|(_, covered)| *covered).count();
    writeln!(output, "LF:{}\nLH:{hit}\nend_of_record", lines.len())
}
