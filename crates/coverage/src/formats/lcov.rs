//! LCOV tracefiles. `TN:` names the test of the sections that follow it.
//!
//! The format has no outcomes, and its names have only letters, digits and `_`. We write what that
//! loses as comments, which `lcov` passes over.

use std::io::{self, Write};
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};
use testsift_core::{Element, Outcome, Spectrum};

use crate::matrix::line_matrix::{FileIndex, LineMatrix};
use crate::matrix::{distinct_lines, require_lines};
use crate::outcomes::{outcome_of, weightier, word_for};
use crate::parse::lines::Lines;
use crate::parse::{self, one_line};
use crate::run::{FileRecord, Function};
use crate::spec::{Output, Reader, Spec, Writer};
use crate::{Error, ErrorKind};

pub(super) const SPEC: Spec = Spec {
    name: "lcov",
    short_name: "lcov",
    title: "an LCOV file",
    recognizes: |head| matches!(head.first_line().split_once(':'), Some(("TN" | "SF", _))),
    reader: Reader::Labelled {
        read,
        how_to_label: "give each test a `TN:` section (lcov --test-name)",
    },
    writer: Some(Writer {
        extensions: &["info", "lcov"],
        check: require_lines,
        has_skipped_tests: true,
        output: Output::Text(write),
    }),
};

const OUTCOME_COMMENT: &str = "#outcome";
const NAME_COMMENT: &str = "#name";

#[derive(Default)]
struct Parser {
    matrix: LineMatrix,
    test: Option<usize>,
    file: Option<FileIndex>,
    record: FileRecord,
    /// The first and last line of an `FNL` record, until an `FNA` names it.
    unnamed_functions: FxHashMap<String, (u32, Option<u32>)>,
    has_section: bool,
}

fn read(path: &Path) -> Result<LineMatrix, Error> {
    let mut parser = Parser::default();
    let mut lines = Lines::open(path)?;
    lines.each(|line| parser.visit(line))?;
    if parser.file.is_some() {
        return Err(lines.error(ErrorKind::Truncated(
            "the last section has no end_of_record".into(),
        )));
    }
    if !parser.has_section && parser.matrix.tests.is_empty() {
        return Err(lines.error(ErrorKind::Malformed("found no `SF:` section".into())));
    }
    Ok(parser.matrix)
}

impl Parser {
    fn visit(&mut self, line: &str) -> Result<(), ErrorKind> {
        let (record, value) = line.split_once(':').unwrap_or((line, ""));
        match record {
            "DA" if self.file.is_none() => {
                return Err(parse::expected("`SF:` before any `DA:`", line));
            }
            "DA" => {
                let mut fields = value.split(',');
                let (number, count) = fields
                    .next()
                    .zip(fields.next())
                    .ok_or_else(|| parse::expected("`DA:line,count`", line))?;
                self.record.line(
                    parse::line_number(number)?,
                    parse::ran(parse::count(count)?),
                )?;
            }
            "SF" | "KF" if self.file.is_some() => {
                return Err(parse::expected("end_of_record", line));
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
            NAME_COMMENT => {
                if let Some(test) = self.test {
                    value.clone_into(&mut self.matrix.tests[test].name);
                }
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

/// A line, and whether it ran.
type Line<'a> = (Element<'a>, bool);
/// A function's first and last line, and its name.
type Span<'a> = (u32, u32, &'a str);

/// The first test lists every line and function, so that those which nothing covers are kept. The
/// others list what they ran.
fn write(spectrum: &Spectrum, output: &mut dyn Write) -> io::Result<()> {
    let same_file = |one: &Line<'_>, next: &Line<'_>| one.0.file == next.0.file;
    let everything = distinct_lines(spectrum, std::iter::empty(), spectrum.element_ids());
    let spans: FxHashMap<_, _> = (everything.chunk_by(same_file))
        .map(|lines| (lines[0].0.file, spans_of(lines)))
        .collect();
    let mut labels = FxHashSet::default();
    for (id, test) in spectrum.test_ids().zip(spectrum.tests()) {
        // Sections of one label are one test, and those of no label are none.
        let mut label = (test.name).replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        while label.is_empty() || !labels.insert(label.clone()) {
            label = format!("{label}_{}", id.index() + 1);
        }
        writeln!(output, "TN:{label}")?;
        if label != test.name {
            writeln!(output, "{NAME_COMMENT}:{}", one_line(&test.name))?;
        }
        if test.outcome != Outcome::Unknown {
            writeln!(output, "{OUTCOME_COMMENT}:{}", word_for(test.outcome))?;
        }
        let is_first = id.index() == 0;
        let others = (spectrum.element_ids()).take(if is_first { usize::MAX } else { 0 });
        let lines = distinct_lines(spectrum, spectrum.row(id).iter(), others);
        for lines in lines.chunk_by(same_file) {
            write_section(lines, &spans[&lines[0].0.file], is_first, output)?;
        }
    }
    Ok(())
}

fn number(line: &Line<'_>) -> u32 {
    line.0.line.unwrap_or_default()
}

fn spans_of<'a>(lines: &[Line<'a>]) -> Vec<Span<'a>> {
    let mut spans: FxHashMap<&str, Span<'_>> = FxHashMap::default();
    for line in lines {
        if let Some(name) = line.0.function.filter(|name| !name.trim().is_empty()) {
            spans.entry(name).or_insert((number(line), 0, name)).1 = number(line);
        }
    }
    let mut spans: Vec<_> = spans.into_values().collect();
    spans.sort_unstable();
    spans
}

fn write_section(
    lines: &[Line<'_>],
    spans: &[Span<'_>],
    with_all_functions: bool,
    output: &mut dyn Write,
) -> io::Result<()> {
    let file = lines[0].0.file.unwrap_or_default();
    writeln!(output, "SF:{}", one_line(file))?;
    let hit: Vec<u32> = lines.iter().filter(|line| line.1).map(number).collect();
    // `genhtml` insists that a function has run exactly if a line in its span has, whoever's it is.
    let has_run = |&(first, last, _): &Span<'_>| {
        let next = hit.get(hit.partition_point(|&line| line < first));
        next.is_some_and(|&line| line <= last)
    };
    let listed = || spans.iter().filter(|it| with_all_functions || has_run(it));
    for (first, last, name) in listed() {
        writeln!(output, "FN:{first},{last},{}", one_line(name))?;
    }
    for span in listed() {
        let (count, name) = (u8::from(has_run(span)), one_line(span.2));
        writeln!(output, "FNDA:{count},{name}")?;
    }
    for line in lines {
        writeln!(output, "DA:{},{}", number(line), u8::from(line.1))?;
    }
    let (found, hit) = (lines.len(), hit.len());
    writeln!(output, "LF:{found}\nLH:{hit}\nend_of_record")
}
