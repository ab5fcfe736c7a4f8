//! The test coverage matrix (TCM) that FLITSR and MoreBugs use.

use std::io::{self, Write};
use std::path::Path;

use testsift_core::{Outcome, Spectrum, SpectrumBuilder, Test};

use crate::matrix::{element_ids, element_names, judged_tests, require_outcomes};
use crate::parse::lines::Lines;
use crate::parse::{self, one_line};
use crate::spec::{Output, Reader, Spec, Writer};
use crate::{Error, ErrorKind, Warning, limits};

pub(super) const SPEC: Spec = Spec {
    name: "tcm",
    short_name: "tcm",
    title: "a TCM file",
    recognizes: |head| {
        head.lines()
            .take_while(|line| line.starts_with('#'))
            .any(is_section)
    },
    reader: Reader::matrix(read),
    writer: Some(Writer {
        extensions: &["tcm"],
        check: require_outcomes,
        has_skipped_tests: false,
        output: Output::Text(write),
    }),
};

const SECTIONS: [&str; 5] = ["#tests", "#uuts", "#matrix", "#metadata", "#groups"];

fn is_section(line: &str) -> bool {
    SECTIONS.contains(&line)
}

fn read(path: &Path, root: Option<&Path>, _: &mut Vec<Warning>) -> Result<Spectrum, Error> {
    let mut lines = Lines::open(path)?;
    let (mut tests, mut names) = (Vec::new(), Vec::new());
    let mut section = String::new();
    while section != "#matrix" {
        let Some(line) = lines.next()? else {
            return Err(lines.error(ErrorKind::Truncated("it has no #matrix section".into())));
        };
        let text = line.text();
        let outcome = match section.as_str() {
            _ if text.is_empty() => Ok(()),
            _ if is_section(&text) => {
                section = text.into_owned();
                Ok(())
            }
            "#tests" => parse_test(&text)
                .map(|test| tests.push(test))
                .and(limits::TESTS.check(tests.len())),
            "#uuts" => {
                // What follows ` | ` marks known faults.
                names.push(text.split(" | ").next().unwrap_or_default().to_owned());
                limits::ELEMENTS.check(names.len())
            }
            "" if !text.starts_with('#') => Err(parse::expected("#tests", &text)),
            _ => Ok(()),
        };
        outcome.map_err(|kind| line.error(kind))?;
    }
    read_rows(lines, tests, element_names::builder_with(&names, root))
}

fn read_rows(
    mut lines: Lines<'_>,
    tests: Vec<Test>,
    mut builder: SpectrumBuilder,
) -> Result<Spectrum, Error> {
    let count = tests.len();
    for (row, test) in tests.into_iter().enumerate() {
        let Some(line) = lines.next()? else {
            return Err(lines.error(ErrorKind::Truncated(format!(
                "it has {row} rows for {count} tests"
            ))));
        };
        let covered =
            parse_row(&line.text(), builder.element_count()).map_err(|kind| line.error(kind))?;
        builder.add_test(test, element_ids(&covered));
    }
    while let Some(line) = lines.next()? {
        if line.text().starts_with('#') {
            break;
        } else if !line.is_blank() {
            let message = format!(
                "more rows than the {count} tests; an empty line is a row that covers nothing"
            );
            return Err(line.error(ErrorKind::Malformed(message)));
        }
    }
    Ok(builder.build())
}

fn parse_test(line: &str) -> Result<Test, ErrorKind> {
    let found = line.match_indices([' ', '\t']).find_map(|(at, _)| {
        let (word, exception) = line[at + 1..]
            .split_once([' ', '\t'])
            .unwrap_or((&line[at + 1..], ""));
        let outcome = match word {
            "PASSED" => Outcome::Passed,
            "FAILED" | "ERROR" => Outcome::Failed,
            _ => return None,
        };
        let mut test = Test::new(line[..at].trim_end(), outcome);
        test.failure = (test.failed() && !exception.is_empty()).then(|| exception.to_owned());
        Some(test)
    });
    found.ok_or_else(|| parse::expected("a test and PASSED, FAILED or ERROR", line))
}

fn parse_row(row: &str, width: usize) -> Result<Vec<u32>, ErrorKind> {
    let mut covered = Vec::new();
    let mut fields = row.split_ascii_whitespace();
    while let Some(index) = fields.next() {
        let column = index
            .parse()
            .ok()
            .filter(|&column: &u32| (column as usize) < width);
        let column = column
            .ok_or_else(|| parse::expected(&format!("an element's index, below {width}"), index))?;
        let count = fields
            .next()
            .ok_or_else(|| ErrorKind::Truncated(format!("index {index} has no count")))?;
        if count == "1" || parse::ran(parse::count(count)?) {
            covered.push(column);
        }
    }
    Ok(covered)
}

fn write(spectrum: &Spectrum, output: &mut dyn Write) -> io::Result<()> {
    writeln!(output, "#tests")?;
    for (_, test) in judged_tests(spectrum) {
        // FLITSR rejects a name with a space.
        let name = one_line(&test.name).replace(char::is_whitespace, "_");
        let name = if name.is_empty() { "_" } else { &name };
        writeln!(
            output,
            "{name} {}",
            if test.failed() { "FAILED" } else { "PASSED" }
        )?;
    }
    writeln!(output, "\n#uuts")?;
    for element in spectrum.elements() {
        writeln!(
            output,
            "{}",
            one_line(&element.to_string()).replace(" | ", "|")
        )?;
    }
    writeln!(output, "\n#matrix")?;
    for (id, _) in judged_tests(spectrum) {
        for (position, column) in spectrum.row(id).runs().flatten().enumerate() {
            write!(output, "{}{column} 1", if position == 0 { "" } else { " " })?;
        }
        writeln!(output)?;
    }
    Ok(())
}
