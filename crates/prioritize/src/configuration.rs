//! Configuration files: Java properties, and Hadoop's XML.

use std::collections::BTreeMap;
use std::path::Path;

use quick_xml::events::Event;
use quick_xml::{Reader, XmlVersion, escape};

use crate::{Error, text};

/// The parameters that one configuration file sets.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Configuration {
    values: BTreeMap<String, String>,
}

impl Configuration {
    /// Reads Hadoop XML or properties, whichever the file holds. Of a parameter's values, the
    /// last wins. Included files and declared entities are not followed.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let text = text::read(path)?;
        let values = if text.trim_start().starts_with('<') {
            hadoop_xml(&text).map_err(|(offset, message)| {
                Error::malformed(path, text::line_at(&text, offset), message)
            })?
        } else {
            properties(&text)
        };
        Ok(Self { values })
    }

    /// The parameters' names, sorted.
    pub fn parameters(&self) -> impl Iterator<Item = &str> {
        self.values.keys().map(String::as_str)
    }

    /// The parameters that `newer` adds, removes or sets to another value, sorted.
    pub fn changed_in(&self, newer: &Self) -> Vec<String> {
        let mut names: Vec<String> = (self.parameters().chain(newer.parameters()))
            .filter(|&name| self.values.get(name) != newer.values.get(name))
            .map(str::to_owned)
            .collect();
        names.sort_unstable();
        names.dedup();
        names
    }
}

fn properties(text: &str) -> BTreeMap<String, String> {
    let mut values = BTreeMap::new();
    let text = text.replace("\r\n", "\n");
    let mut lines = text.split(['\n', '\r']).map(str::trim_start);
    while let Some(line) = lines.next() {
        if line.starts_with(['#', '!']) {
            continue;
        }
        let mut line = line.to_owned();
        while line.chars().rev().take_while(|&c| c == '\\').count() % 2 == 1 {
            line.pop();
            line.push_str(lines.next().unwrap_or_default());
        }
        values.extend(property(&line));
    }
    values
}

/// `name=value`, `name: value` or `name value`; nothing for a template's directives.
fn property(line: &str) -> Option<(String, String)> {
    if !line.starts_with(|first: char| first.is_alphanumeric() || "_-.\\/".contains(first)) {
        return None;
    }
    let mut name = String::new();
    let mut rest = line.chars();
    let mut ended_by_space = false;
    while let Some(letter) = rest.next() {
        match letter {
            '\\' => name.extend(rest.next()),
            '=' | ':' => break,
            space if space.is_whitespace() => {
                ended_by_space = true;
                break;
            }
            _ => name.push(letter),
        }
    }
    let value = rest.as_str().trim();
    let value = match value.strip_prefix(['=', ':']) {
        Some(after_sign) if ended_by_space => after_sign.trim_start(),
        _ => value,
    };
    Some((name, value.to_owned()))
}

/// An error comes with its byte offset.
fn hadoop_xml(text: &str) -> Result<BTreeMap<String, String>, (usize, String)> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    read_properties(&mut reader).map_err(|message| (reader.buffer_position() as usize, message))
}

fn read_properties(reader: &mut Reader<&[u8]>) -> Result<BTreeMap<String, String>, String> {
    let mut values = BTreeMap::new();
    let (mut name, mut value, mut content) = (String::new(), String::new(), String::new());
    let mut depth = 0_usize;
    loop {
        match reader.read_event().map_err(|error| error.to_string())? {
            Event::Start(tag) => {
                let element = tag.local_name();
                if depth == 0 && element.as_ref() != "configuration" {
                    let root = element.as_ref();
                    return Err(format!("expected <configuration>, found <{root}>"));
                }
                if element.as_ref() == "property" {
                    for (key, field) in [("name", &mut name), ("value", &mut value)] {
                        *field = attribute(&tag, key).map_err(|error| error.to_string())?;
                    }
                }
                depth += 1;
                content.clear();
            }
            Event::Text(text) => content.push_str(&text.xml10_content()),
            Event::CData(text) => content.push_str(&text.xml10_content()),
            Event::GeneralRef(entity) => {
                let written = format!("&{};", &*entity);
                content.push_str(escape::unescape(&written).as_deref().unwrap_or(&written));
            }
            Event::End(tag) => {
                depth = depth.saturating_sub(1);
                match tag.local_name().as_ref() {
                    "name" => content.trim().clone_into(&mut name),
                    "value" => content.trim().clone_into(&mut value),
                    "property" if !name.is_empty() => {
                        values.insert(std::mem::take(&mut name), std::mem::take(&mut value));
                    }
                    _ => {}
                }
            }
            Event::Eof if depth > 0 => return Err("the file ends inside an element".to_owned()),
            Event::Eof => return Ok(values),
            _ => {}
        }
    }
}

fn attribute(tag: &quick_xml::events::BytesStart<'_>, key: &str) -> quick_xml::Result<String> {
    let Some(attribute) = tag.try_get_attribute(key)? else {
        return Ok(String::new());
    };
    let value = attribute.normalized_value(XmlVersion::Implicit1_0)?;
    Ok(value.trim().to_owned())
}
