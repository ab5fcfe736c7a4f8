//! The things that tests cover, and the table that stores them by column.

use std::borrow::Cow;
use std::fmt;

/// Something that a test can cover: usually a line, sometimes a method or a mutant.
///
/// It displays as its name or, without one, as `file:line`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Element<'a> {
    /// The name that the input gave it, in formats that name their columns.
    pub name: Option<&'a str>,
    /// The source file, with forward slashes, relative to the project where possible.
    pub file: Option<&'a str>,
    /// The line, from 1.
    pub line: Option<u32>,
    /// The function around it, such as `Parser.parse` or `Parser::parse`.
    pub function: Option<&'a str>,
}

impl<'a> Element<'a> {
    /// A line of a file.
    pub fn at(file: &'a str, line: u32) -> Self {
        Self {
            file: Some(file),
            line: Some(line),
            ..Self::default()
        }
    }

    /// An element known by its name.
    pub fn named(name: &'a str) -> Self {
        Self {
            name: Some(name),
            ..Self::default()
        }
    }

    /// The same element, inside `function`.
    #[must_use]
    pub fn in_function(self, function: impl Into<Option<&'a str>>) -> Self {
        Self {
            function: function.into(),
            ..self
        }
    }

    /// A name for the element's function that is unique in a spectrum.
    ///
    /// It is what precedes the line number in a name like `org$Shape#area():12`, and otherwise
    /// `file::function`.
    pub fn qualified_function(&self) -> Option<Cow<'a, str>> {
        let before_line = self
            .name
            .and_then(|name| name.rsplit_once(':'))
            .filter(|(head, _)| !head.ends_with(':') && Some(*head) != self.file);
        match (before_line, self.file, self.function) {
            (Some((head, _)), ..) => Some(head.into()),
            (None, Some(file), Some(function)) => Some(format!("{file}::{function}").into()),
            (None, _, function) => function.map(Cow::from),
        }
    }
}

impl fmt::Display for Element<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.name, self.file, self.line) {
            (Some(name), ..) => f.write_str(name),
            (None, Some(file), Some(line)) => write!(f, "{file}:{line}"),
            (None, file, _) => f.write_str(file.or(self.function).unwrap_or("?")),
        }
    }
}

/// Stands for "no file" and "no function" in an [`ElementTable`].
pub(crate) const ABSENT: u32 = u32::MAX;

/// Elements by column, so that half a million of them need a handful of allocations.
///
/// Lookups tolerate any content, which lets a stored table be used without a pass to check it.
#[derive(Clone, Debug, Default)]
pub struct ElementTable {
    /// The distinct files.
    pub files: Strings,
    /// The distinct function names.
    pub functions: Strings,
    /// A name per element, empty for none. Unnamed elements at the end are left out.
    pub names: Strings,
    /// Per element, an index into `files`.
    pub file_of: Vec<u32>,
    /// Per element, an index into `functions`.
    pub function_of: Vec<u32>,
    /// Per element, the line, or 0.
    pub line_of: Vec<u32>,
}

impl ElementTable {
    pub(crate) fn len(&self) -> usize {
        self.line_of.len()
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> Element<'_> {
        Element {
            name: self.names.get(index).filter(|name| !name.is_empty()),
            file: self
                .file_of
                .get(index)
                .and_then(|&file| self.files.get(file as usize)),
            line: self.line_of.get(index).copied().filter(|&line| line != 0),
            function: self
                .function_of
                .get(index)
                .and_then(|&at| self.functions.get(at as usize)),
        }
    }
}

/// A list of strings in one allocation.
#[derive(Clone, Debug, Default)]
pub struct Strings {
    /// The strings, joined.
    pub text: String,
    /// Where each string ends in `text`.
    pub ends: Vec<u64>,
}

impl Strings {
    pub(crate) fn len(&self) -> usize {
        self.ends.len()
    }

    pub(crate) fn push(&mut self, string: &str) {
        self.text.push_str(string);
        self.ends.push(self.text.len() as u64);
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> Option<&str> {
        let end = *self.ends.get(index)?;
        let start = index
            .checked_sub(1)
            .map_or(0, |previous| self.ends[previous]);
        self.text.get(start as usize..end as usize)
    }
}
