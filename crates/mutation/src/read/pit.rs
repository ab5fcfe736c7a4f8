//! PIT's `mutations.xml`, in every layout.

use std::io::{self, Read};
use std::path::Path;

use quick_xml::Reader;
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesRef, BytesStart, Event};

use crate::error::Error;
use crate::mutant::{Mutant, Status, java_file};
use crate::report::{Report, Test};
use crate::store::Strings;
use crate::tool::Tool;

const DEEPEST: usize = 128;

#[derive(Clone, Copy)]
enum Field {
    SourceFile,
    Class,
    Method,
    Descriptor,
    Line,
    Mutator,
    Indexes,
    Description,
    KillingTest,
    KillingTests,
    OtherTests,
}

/// The `<mutation>` being read. Its buffers serve every mutation in turn.
#[derive(Default)]
struct Mutation {
    fields: [String; Field::OtherTests as usize + 1],
    status_name: String,
    detected: Option<bool>,
    file: String,
    killed_by: Vec<u32>,
}

struct Parser {
    report: Report,
    tests: Strings,
    mutation: Mutation,
    field: Option<Field>,
    depth: usize,
    closed: bool,
}

/// Counts the lines that pass through it, so that an error can say where it is.
struct LineCounter<R> {
    input: R,
    newlines: usize,
}

impl<R: Read> Read for LineCounter<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.input.read(buffer)?;
        self.newlines += newlines(&buffer[..length]);
        Ok(length)
    }
}

fn newlines(bytes: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', bytes).count()
}

pub(super) fn read(path: &Path, input: impl Read) -> Result<Report, Error> {
    let input = super::bounded::bounded(LineCounter { input, newlines: 0 }, b'<');
    let mut reader = Reader::from_reader(input);
    let mut parser = Parser {
        report: Report::new(Tool::Pit, path),
        tests: Strings::default(),
        mutation: Mutation::default(),
        field: None,
        depth: 0,
        closed: false,
    };
    if let Err(problem) = parser.parse(&mut reader) {
        let input = reader.get_ref();
        let line = input.get_ref().get_ref().newlines - newlines(input.buffer()) + 1;
        return Err(Error::malformed(path, line as u64, problem));
    }
    parser.report.tests = parser.tests.iter().map(Test::named).collect();
    Ok(parser.report)
}

impl Parser {
    fn parse(&mut self, reader: &mut Reader<impl io::BufRead>) -> Result<(), String> {
        let mut buffer = Vec::new();
        loop {
            buffer.clear();
            match reader
                .read_event_into(&mut buffer)
                .map_err(|error| first_cause(&error))?
            {
                Event::Start(tag) => self.open(&tag)?,
                Event::End(_) => self.close()?,
                Event::Empty(tag) => self.open(&tag).and_then(|()| self.close())?,
                Event::Text(text) => self.text(&text),
                Event::CData(text) => self.text(&text),
                Event::GeneralRef(reference) => self.reference(&reference)?,
                Event::Eof if self.closed && self.depth == 0 => return Ok(()),
                Event::Eof => return Err("the report is cut off before </mutations>".to_owned()),
                _ => {}
            }
        }
    }

    fn open(&mut self, tag: &BytesStart<'_>) -> Result<(), String> {
        self.depth += 1;
        let field = match (self.depth, tag.name().0) {
            (1, "mutations") => return Ok(()),
            (1, other) => return Err(format!("PIT's root element is <mutations>, not <{other}>")),
            (2, "mutation") => return self.mutation.start(tag),
            (2, other) => return Err(format!("expected <mutation>, found <{other}>")),
            (DEEPEST.., _) => {
                return Err(format!("the nesting reaches the limit of {DEEPEST} levels"));
            }
            (_, "sourceFile") => Field::SourceFile,
            (_, "mutatedClass") => Field::Class,
            (_, "mutatedMethod") => Field::Method,
            (_, "methodDescription") => Field::Descriptor,
            (_, "lineNumber") => Field::Line,
            (_, "mutator") => Field::Mutator,
            (_, "index") => Field::Indexes,
            (_, "description") => Field::Description,
            (_, "killingTest") => Field::KillingTest,
            (_, "killingTests") => {
                self.report.full_matrix = true;
                Field::KillingTests
            }
            (_, "succeedingTests" | "coveringTests") => Field::OtherTests,
            _ => return Ok(()),
        };
        let text = &mut self.mutation.fields[field as usize];
        if !text.is_empty() {
            text.truncate(text.trim_ascii_end().len());
            text.push('|');
        }
        self.field = Some(field);
        Ok(())
    }

    fn close(&mut self) -> Result<(), String> {
        self.field = None;
        self.depth = self.depth.saturating_sub(1);
        match self.depth {
            0 => self.closed = true,
            1 => self.mutation.finish(&mut self.report, &mut self.tests)?,
            _ => {}
        }
        Ok(())
    }

    fn text(&mut self, text: &str) {
        if let Some(field) = self.field {
            let text = if matches!(field, Field::Indexes) {
                text.trim_ascii()
            } else {
                text
            };
            self.mutation.fields[field as usize].push_str(text);
        }
    }

    fn reference(&mut self, reference: &BytesRef<'_>) -> Result<(), String> {
        if reference.is_char_ref() {
            // Old versions of PIT escape characters that XML forbids, such as `&#0;`.
            let character = reference.resolve_char_ref().ok().flatten();
            self.text(
                character
                    .unwrap_or(char::REPLACEMENT_CHARACTER)
                    .encode_utf8(&mut [0; 4]),
            );
        } else {
            let text = resolve_xml_entity(reference);
            self.text(text.ok_or_else(|| format!("unknown entity &{};", &**reference))?);
        }
        Ok(())
    }
}

impl Mutation {
    fn start(&mut self, tag: &BytesStart<'_>) -> Result<(), String> {
        self.fields.iter_mut().for_each(String::clear);
        self.status_name.clear();
        self.detected = None;
        for attribute in tag.attributes().with_checks(false) {
            let attribute = attribute.map_err(|error| first_cause(&error))?;
            let value = attribute.value.trim_ascii();
            match attribute.key.0 {
                "status" => value.clone_into(&mut self.status_name),
                "detected" if value.eq_ignore_ascii_case("true") => self.detected = Some(true),
                "detected" if value.eq_ignore_ascii_case("false") => self.detected = Some(false),
                _ => {}
            }
        }
        Ok(())
    }

    fn finish(&mut self, report: &mut Report, tests: &mut Strings) -> Result<(), String> {
        let field = |field: Field| self.fields[field as usize].trim_ascii();
        let detected = self
            .detected
            .ok_or("a <mutation> lacks detected='true' or 'false'")?;
        let class = field(Field::Class);
        if class.is_empty() || field(Field::Mutator).is_empty() {
            return Err("a <mutation> lacks its <mutatedClass> or <mutator>".to_owned());
        }
        let line = field(Field::Line);
        let line: i64 = line
            .parse()
            .map_err(|_| format!("`{line}` is not a <lineNumber>"))?;

        self.file.clear();
        match field(Field::SourceFile) {
            "" => self.file = java_file(class),
            name => {
                let package = class.rsplit_once('.').map_or("", |(package, _)| package);
                for folder in package.split_terminator('.') {
                    self.file.extend([folder, "/"]);
                }
                self.file.push_str(name);
            }
        }

        self.killed_by.clear();
        let first_killer =
            Some(field(Field::KillingTest)).filter(|&name| !matches!(name, "" | "none"));
        let killers = first_killer
            .into_iter()
            .chain(test_names(field(Field::KillingTests)));
        self.killed_by
            .extend(killers.map(|name| tests.intern(name)));
        for name in test_names(field(Field::OtherTests)) {
            tests.intern(name);
        }

        report.push(&Mutant {
            file: &self.file,
            class,
            function: field(Field::Method),
            descriptor: field(Field::Descriptor),
            line: super::text::known_line(line),
            operator: field(Field::Mutator),
            description: field(Field::Description),
            site: field(Field::Indexes),
            status: status(detected, &self.status_name),
            status_name: &self.status_name,
            killed_by: &self.killed_by,
            ..Mutant::default()
        });
        Ok(())
    }
}

/// quick-xml's own message is only a heading for that of its source.
fn first_cause(error: &dyn std::error::Error) -> String {
    error
        .source()
        .map_or_else(|| error.to_string(), first_cause)
}

/// `detected` decides the verdict, as it does in PIT's own score.
fn status(detected: bool, name: &str) -> Status {
    match (detected, name) {
        (true, "TIMED_OUT") => Status::Timeout,
        (true, "NON_VIABLE" | "MEMORY_ERROR" | "RUN_ERROR") => Status::Crashed,
        (true, _) => Status::Killed,
        (false, "NO_COVERAGE") => Status::Uncovered,
        (false, "NOT_STARTED" | "STARTED") => Status::NotRun,
        (false, _) => Status::Survived,
    }
}

/// Splits a list at `|`, which PIT does not escape in the parameters of a test.
fn test_names(mut list: &str) -> impl Iterator<Item = &str> {
    let names = std::iter::from_fn(move || {
        if list.is_empty() {
            return None;
        }
        let mut bars = memchr::memchr_iter(b'|', list.as_bytes());
        let end = bars.find(|&bar| separates_tests(&list[..bar], &list[bar + 1..]));
        let (name, rest) = list.split_at(end.unwrap_or(list.len()));
        list = rest.strip_prefix('|').unwrap_or(rest);
        Some(name.trim_ascii())
    });
    names.filter(|name| !name.is_empty())
}

/// Whether a whole name ends here: it closes its brackets, and a qualified name comes next.
fn separates_tests(before: &str, after: &str) -> bool {
    let is_name = |c: char| c.is_alphanumeric() || matches!(c, '_' | '$');
    let after = after.trim_ascii_start();
    let next_is_qualified = after.starts_with(|c: char| is_name(c) && !c.is_ascii_digit())
        && after.trim_start_matches(is_name).starts_with('.');
    let before = before.trim_ascii_end();
    if before.ends_with([')', ']']) && (next_is_qualified || after.is_empty()) {
        return true;
    }
    // The length limit keeps the search linear on a name that never closes a bracket.
    let count = |pair: [char; 2]| before.matches(pair).count();
    before.len() < 4096 && count(['(', '[']) <= count([')', ']'])
}
