//! Cobertura XML, with the `<result pass>` element of per-test reports.

use std::io::{self, Write};
use std::path::Path;

use quick_xml::escape::escape;
use rustc_hash::FxHashSet;
use testsift_core::{Element, Outcome, Spectrum, Test};
use testsift_files::write_atomically;

use crate::matrix::{distinct_lines, judged_tests, require_lines};
use crate::parse::xml::{self, Node, Tag};
use crate::parse::{self, one_line};
use crate::run::{FileRecord, Function, RunCoverage, Tally};
use crate::spec::{Output, Reader, Spec, Writer};
use crate::{Error, ErrorKind, Warning, paths};

pub(super) const SPEC: Spec = Spec {
    name: "cobertura",
    short_name: "cobertura",
    title: "a Cobertura report",
    recognizes: |head| head.has_xml_root(&["coverage"]),
    reader: Reader::Run(read),
    writer: Some(Writer {
        extensions: &[],
        check: require_lines,
        has_skipped_tests: false,
        output: Output::Path(write),
    }),
};

#[derive(Default)]
struct Parser {
    run: RunCoverage,
    class: String,
    path: String,
    record: FileRecord,
    method: Option<Function>,
}

fn read(path: &Path) -> Result<RunCoverage, Error> {
    let mut parser = Parser::default();
    xml::walk(path, &["coverage"], |parent, node| {
        parser.visit(parent, node)
    })?;
    Ok(parser.run)
}

impl Parser {
    fn visit(&mut self, parent: &str, node: Node<'_>) -> Result<(), ErrorKind> {
        match node {
            Node::Open(tag) => self.open(parent, &tag)?,
            Node::Text(text) if parent == "source" => {
                if let Some(folder) = self.run.source_folders.last_mut() {
                    folder.push_str(text);
                }
            }
            Node::Close("method") => self.record.functions.extend(self.method.take()),
            Node::Close("class") => self.run.add(&self.path, std::mem::take(&mut self.record))?,
            Node::Text(_) | Node::Close(_) => {}
        }
        Ok(())
    }

    fn open(&mut self, parent: &str, tag: &Tag<'_>) -> Result<(), ErrorKind> {
        match (parent, tag.name()) {
            ("coverage", "project") => return Err(ErrorKind::Unsupported(CLOVER)),
            ("coverage", "result") => {
                self.run.outcome = Some(outcome(tag)?);
                self.run.test = tag.optional("name")?.map(String::from);
            }
            ("sources", "source") => self.run.source_folders.push(String::new()),
            (_, "class") => {
                self.class = tag.text("name")?.into_owned();
                self.path = tag.required("filename")?.into_owned();
            }
            ("methods", "method") => {
                self.method = Some(Function::spanning(
                    &self.method_name(tag)?,
                    u32::MAX,
                    Some(0),
                ))
            }
            ("lines", "line") => {
                let number = parse::line_number(&tag.required("number")?)?;
                // A method's own list only places it: Istanbul puts lines there that are not statements.
                if let Some(method) = &mut self.method {
                    method.first = method.first.min(number);
                    method.last = method.last.max(number);
                } else {
                    let covered = parse::ran(parse::count(&tag.required("hits")?)?);
                    let branches = branches(&tag.text("condition-coverage")?).unwrap_or_default();
                    self.record.branching_line(number, covered, branches)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Where `class` is a real class and not just the file, it tells apart methods of one name.
    fn method_name(&self, tag: &Tag<'_>) -> Result<String, ErrorKind> {
        let (name, signature) = (tag.text("name")?, tag.text("signature")?);
        if signature.is_empty() || self.path.ends_with(&self.class) {
            return Ok(name.into_owned());
        }
        let class = self.class.rsplit('.').next().unwrap_or_default();
        Ok(format!("{class}.{name}{signature}"))
    }
}

const CLOVER: &str = "this is a Clover report; have the tool write Cobertura XML or LCOV instead";

fn outcome(result: &Tag<'_>) -> Result<Outcome, ErrorKind> {
    // Despite its name, the attribute is an exit status.
    match result.required("pass")?.trim() {
        "0" => Ok(Outcome::Passed),
        "1" => Ok(Outcome::Failed),
        other => Err(parse::expected(
            "pass=\"0\" (passed) or pass=\"1\" (failed)",
            other,
        )),
    }
}

/// Reads `50% (1/2)`.
fn branches(conditions: &str) -> Option<Tally> {
    let (covered, total) = conditions
        .split_once('(')?
        .1
        .split_once(')')?
        .0
        .split_once('/')?;
    let amount = |text: &str| text.trim().parse::<u32>().ok().map(u64::from);
    Some(Tally {
        covered: amount(covered)?,
        total: amount(total)?,
    })
}

/// Well within every file system's limit on a name.
const LONGEST_STEM: usize = 120;

type Lines<'a> = [(Element<'a>, bool)];

/// Writes a report for each test. Replaces files of the same names, and warns of other reports that stay.
fn write(spectrum: &Spectrum, folder: &Path, warnings: &mut Vec<Warning>) -> Result<(), Error> {
    std::fs::create_dir_all(folder).map_err(|cause| Error::new(folder, cause))?;
    // In lower case, as some file systems ignore case.
    let mut written = FxHashSet::default();
    for (id, test) in judged_tests(spectrum) {
        let mut stem = file_stem(&test.name);
        while !written.insert(format!("{stem}.xml").to_lowercase()) {
            stem = format!("{stem}-{}", id.index() + 1);
        }
        let path = folder.join(format!("{stem}.xml"));
        let lines = distinct_lines(spectrum, spectrum.row(id).iter(), spectrum.element_ids());
        write_atomically(&path, |output| write_report(test, &stem, &lines, output))
            .map_err(|cause| Error::new(&path, cause))?;
    }
    let mut older = paths::entries(folder)?;
    older.retain(|path| {
        let name = path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        name.ends_with(".xml") && !written.contains(&name)
    });
    warnings.extend((!older.is_empty()).then_some(Warning::OlderFilesKept(older)));
    Ok(())
}

fn file_stem(test: &str) -> String {
    let name = &test[..test.floor_char_boundary(LONGEST_STEM)];
    let stem = name.replace(
        |character: char| !character.is_alphanumeric() && !"._-".contains(character),
        "_",
    );
    if stem.is_empty() || stem.starts_with('.') {
        format!("_{stem}")
    } else {
        stem
    }
}

fn write_report(
    test: &Test,
    stem: &str,
    lines: &Lines<'_>,
    output: &mut dyn Write,
) -> io::Result<()> {
    writeln!(output, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(
        output,
        r#"<coverage {} lines-covered="{}" lines-valid="{}" branches-covered="0" branches-valid="0" timestamp="0" version="testsift 1">"#,
        rates(lines),
        covered(lines),
        lines.len()
    )?;
    writeln!(
        output,
        "\t<packages>\n\t\t<package name=\".\" {}>\n\t\t\t<classes>",
        rates(lines)
    )?;
    for lines in lines.chunk_by(|one, next| one.0.file == next.0.file) {
        let file = escape(one_line(lines[0].0.file.unwrap_or_default()));
        writeln!(
            output,
            "\t\t\t\t<class name=\"{file}\" filename=\"{file}\" {}>",
            rates(lines)
        )?;
        writeln!(output, "\t\t\t\t\t<methods/>\n\t\t\t\t\t<lines>")?;
        for (element, covered) in lines {
            writeln!(
                output,
                "\t\t\t\t\t\t<line number=\"{}\" hits=\"{}\"/>",
                element.line.unwrap_or_default(),
                u8::from(*covered)
            )?;
        }
        writeln!(output, "\t\t\t\t\t</lines>\n\t\t\t\t</class>")?;
    }
    writeln!(output, "\t\t\t</classes>\n\t\t</package>\n\t</packages>")?;
    if test.outcome != Outcome::Unknown {
        let name = if stem == test.name {
            String::new()
        } else {
            format!(" name=\"{}\"", escape(one_line(&test.name)))
        };
        writeln!(
            output,
            "\t<result pass=\"{}\"{name} />",
            u8::from(test.failed())
        )?;
    }
    writeln!(output, "</coverage>")
}

fn covered(lines: &Lines<'_>) -> usize {
    lines.iter().filter(|(_, covered)| *covered).count()
}

fn rates(lines: &Lines<'_>) -> String {
    let rate = covered(lines) as f64 / lines.len().max(1) as f64;
    format!(r#"line-rate="{rate:.4}" branch-rate="0" complexity="0""#)
}
