//! A streaming walk over an XML file. No DTD is loaded and no entity is expanded.

use std::borrow::Cow;
use std::io::{self, BufRead, Read};
use std::path::Path;

use quick_xml::events::{BytesRef, BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use testsift_files::open_text;

use crate::{Error, ErrorKind, limits};

pub(crate) enum Node<'a> {
    Open(Tag<'a>),
    /// A piece of an element's text. One text may come in several.
    Text(&'a str),
    Close(&'a str),
}

pub(crate) struct Tag<'a>(&'a BytesStart<'a>);

impl<'a> Tag<'a> {
    pub(crate) fn name(&self) -> &'a str {
        self.0.local_name().into_inner()
    }

    pub(crate) fn optional(&self, attribute: &str) -> Result<Option<Cow<'a, str>>, ErrorKind> {
        let found = self.0.try_get_attribute(attribute).map_err(ill_formed)?;
        found
            .map(|found| {
                found
                    .normalized_value(XmlVersion::Implicit1_0)
                    .map_err(ill_formed)
            })
            .transpose()
    }

    /// The attribute's value, or nothing where it is absent.
    pub(crate) fn text(&self, attribute: &str) -> Result<Cow<'a, str>, ErrorKind> {
        Ok(self.optional(attribute)?.unwrap_or_default())
    }

    pub(crate) fn required(&self, attribute: &str) -> Result<Cow<'a, str>, ErrorKind> {
        self.optional(attribute)?
            .ok_or_else(|| malformed(format!("<{}> has no `{attribute}`", self.name())))
    }

    /// A whole number that is 0 where the attribute is absent.
    pub(crate) fn amount(&self, attribute: &str) -> Result<u32, ErrorKind> {
        let value = self.optional(attribute)?;
        value.map_or(Ok(0), |value| {
            value
                .trim()
                .parse()
                .map_err(|_| super::expected("a whole number", &value))
        })
    }
}

/// Gives `visit` each node with the name of the element around it. The root must be in `roots`.
pub(crate) fn walk(
    path: &Path,
    roots: &[&str],
    mut visit: impl FnMut(&str, Node<'_>) -> Result<(), ErrorKind>,
) -> Result<(), Error> {
    let text = open_text(path).map_err(|error| Error::new(path, error))?;
    let mut reader = Reader::from_reader(Position {
        text,
        line: 1,
        node_bytes: 0,
    });
    reader.config_mut().expand_empty_elements = true;
    reader.config_mut().allow_dangling_amp = true;
    let outcome = walk_nodes(&mut reader, roots, &mut visit);
    outcome.map_err(|kind| Error::new(path, kind).at_line(reader.get_ref().line))
}

fn walk_nodes<R: BufRead>(
    reader: &mut Reader<Position<R>>,
    roots: &[&str],
    visit: &mut dyn FnMut(&str, Node<'_>) -> Result<(), ErrorKind>,
) -> Result<(), ErrorKind> {
    let mut buffer = Vec::new();
    let mut open: Vec<String> = Vec::new();
    let mut has_root = false;
    loop {
        buffer.clear();
        reader.get_mut().node_bytes = 0;
        let event = reader.read_event_into(&mut buffer);
        limits::RECORD_BYTES.check(reader.get_ref().node_bytes)?;
        let parent = open.last().map_or("", String::as_str);
        match event.map_err(ill_formed)? {
            Event::Start(start) => {
                let name = Tag(&start).name();
                if open.is_empty() && !roots.contains(&name) {
                    return Err(super::expected(
                        &format!("<{}>", roots.join("> or <")),
                        name,
                    ));
                }
                has_root = true;
                visit(parent, Node::Open(Tag(&start)))?;
                open.push(name.to_owned());
                limits::XML_DEPTH.check(open.len())?;
            }
            Event::End(_) => {
                let name = open.pop().unwrap_or_default();
                visit(open.last().map_or("", String::as_str), Node::Close(&name))?;
            }
            Event::Text(text) => visit(parent, Node::Text(&text.xml10_content()))?,
            Event::CData(text) => visit(parent, Node::Text(&text.xml10_content()))?,
            Event::GeneralRef(reference) => visit(parent, Node::Text(&resolve(&reference)))?,
            Event::Eof if !open.is_empty() => {
                return Err(ErrorKind::Truncated(format!("<{parent}> is not closed")));
            }
            Event::Eof if has_root => return Ok(()),
            Event::Eof => return Err(malformed("there is no XML element")),
            _ => {}
        }
    }
}

/// The character that a reference stands for. An entity of the document's own stays as written.
fn resolve(reference: &BytesRef<'_>) -> String {
    match (
        reference.resolve_char_ref(),
        quick_xml::escape::resolve_xml_entity(reference),
    ) {
        (Ok(Some(character)), _) => character.into(),
        (_, Some(text)) => text.into(),
        _ => format!("&{};", &**reference),
    }
}

/// The parser keeps what is wrong in the sources of its errors.
fn ill_formed(error: impl std::error::Error) -> ErrorKind {
    let chain = std::iter::successors(error.source(), |cause| cause.source());
    malformed(chain.fold(error.to_string(), |text, cause| format!("{text}: {cause}")))
}

fn malformed(cause: impl ToString) -> ErrorKind {
    ErrorKind::Malformed(cause.to_string())
}

/// Counts what the parser has taken, and ends the input when one node grows past its limit.
struct Position<R> {
    text: R,
    line: u64,
    node_bytes: u64,
}

impl<R: BufRead> Read for Position<R> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let amount = self.fill_buf()?.read(into)?;
        self.consume(amount);
        Ok(amount)
    }
}

impl<R: BufRead> BufRead for Position<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.node_bytes > limits::RECORD_BYTES.most {
            return Ok(&[]);
        }
        self.text.fill_buf()
    }

    fn consume(&mut self, amount: usize) {
        if amount > 0
            && let Ok(filled) = self.text.fill_buf()
        {
            self.line += filled
                .iter()
                .take(amount)
                .filter(|&&byte| byte == b'\n')
                .count() as u64;
        }
        self.node_bytes += amount as u64;
        self.text.consume(amount);
    }
}
