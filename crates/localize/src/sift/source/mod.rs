//! As much of a source file's meaning as can be read alike in any common language.

mod lexer;
mod outline;

use rustc_hash::FxHashMap;
use testsift_core::{Element, Spectrum};

pub(super) use lexer::{identifiers, operations};
pub(super) use outline::Definition;
use outline::Outline;

/// A longer line is data or minified code, and only its start is looked at.
const LONGEST_LINE: usize = 1000;

/// The files of a spectrum that could be read.
#[derive(Default)]
pub(super) struct Sources<'a>(FxHashMap<&'a str, SourceFile>);

pub(super) struct SourceFile {
    lines: Vec<SourceLine>,
    outline: Outline,
}

pub(super) struct SourceLine {
    pub(super) text: String,
    /// The text without comments, and with each string emptied.
    pub(super) code: String,
}

impl<'a> Sources<'a> {
    pub(super) fn read(spectrum: &'a Spectrum, text_of: &dyn Fn(&str) -> Option<String>) -> Self {
        let read = |file| Some((file, SourceFile::new(file, &text_of(file)?)));
        Self(spectrum.files().filter_map(read).collect())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn line(&self, element: Element<'_>) -> Option<&SourceLine> {
        let file = self.0.get(element.file?)?;
        file.lines.get((element.line? as usize).checked_sub(1)?)
    }

    /// The function around a line, for coverage formats that name none.
    pub(super) fn function_at(&self, element: Element<'_>) -> Option<&str> {
        self.0
            .get(element.file?)?
            .outline
            .function_at(element.line?)
    }

    /// The constants, tables and classes of a file, in order.
    pub(super) fn definitions(&self, file: &str) -> &[Definition] {
        self.0
            .get(file)
            .map_or(&[], |file| &file.outline.definitions)
    }
}

impl SourceFile {
    fn new(path: &str, text: &str) -> Self {
        let mut lexer = lexer::Lexer::for_file(path);
        let line = |text: &str| {
            let mut code = lexer.code_of(text);
            code.truncate(code.floor_char_boundary(LONGEST_LINE));
            let text = text[..text.floor_char_boundary(LONGEST_LINE)].to_owned();
            SourceLine { text, code }
        };
        let lines: Vec<SourceLine> = text.lines().map(line).collect();
        Self {
            outline: Outline::of(lines.iter().map(|line| line.code.as_str())),
            lines,
        }
    }
}
