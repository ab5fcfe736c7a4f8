//! A file as numbered lines, lent from one buffer.

use std::borrow::Cow;
use std::io::{self, Read};
use std::path::Path;

use crate::{Error, ErrorKind, limits};
use testsift_files::open_text;

/// Small enough to stay in the processor's cache between the read and the parse.
const BUFFER_BYTES: usize = 128 << 10;

pub(crate) struct Lines<'p> {
    path: &'p Path,
    text: Box<dyn Read + 'p>,
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    number: u64,
    after_carriage_return: bool,
}

/// One line, without its ending.
pub(crate) struct Line<'a> {
    pub(crate) bytes: &'a [u8],
    path: &'a Path,
    number: u64,
}

impl<'a> Line<'a> {
    /// The line without the white space around it.
    pub(crate) fn text(&self) -> Cow<'a, str> {
        String::from_utf8_lossy(self.bytes.trim_ascii())
    }

    pub(crate) fn is_blank(&self) -> bool {
        self.bytes.trim_ascii_start().is_empty()
    }

    pub(crate) fn error(&self, kind: ErrorKind) -> Error {
        Error::new(self.path, kind).at_line(self.number)
    }
}

impl<'p> Lines<'p> {
    pub(crate) fn open(path: &'p Path) -> Result<Self, Error> {
        Ok(Self {
            path,
            text: Box::new(open_text(path).map_err(|error| Error::new(path, error))?),
            buffer: vec![0; BUFFER_BYTES],
            start: 0,
            end: 0,
            number: 0,
            after_carriage_return: false,
        })
    }

    /// The next line, ended by LF, CRLF, CR or the end of the file.
    pub(crate) fn next(&mut self) -> Result<Option<Line<'_>>, Error> {
        if std::mem::take(&mut self.after_carriage_return)
            && (self.start < self.end || self.refill()?)
            && self.buffer[self.start] == b'\n'
        {
            self.start += 1;
        }
        let mut searched = 0;
        let (length, ending) = loop {
            let rest = &self.buffer[self.start + searched..self.end];
            if let Some(found) = memchr::memchr2(b'\n', b'\r', rest) {
                self.after_carriage_return = rest[found] == b'\r';
                break (searched + found, 1);
            }
            searched += rest.len();
            if !self.refill()? {
                if searched == 0 {
                    return Ok(None);
                }
                break (searched, 0);
            }
        };
        let bytes = &self.buffer[self.start..self.start + length];
        self.start += length + ending;
        self.number += 1;
        Ok(Some(Line {
            bytes,
            path: self.path,
            number: self.number,
        }))
    }

    /// Gives `visit` each line, trimmed, and puts the line's number on its errors.
    pub(crate) fn each(
        &mut self,
        mut visit: impl FnMut(&str) -> Result<(), ErrorKind>,
    ) -> Result<(), Error> {
        while let Some(line) = self.next()? {
            visit(&line.text()).map_err(|kind| line.error(kind))?;
        }
        Ok(())
    }

    /// An error at the line last read.
    pub(crate) fn error(&self, kind: impl Into<ErrorKind>) -> Error {
        Error::new(self.path, kind.into()).at_line(self.number.max(1))
    }

    /// Reads more behind the unfinished line. False at the end of the file.
    fn refill(&mut self) -> Result<bool, Error> {
        if self.start > 0 {
            self.buffer.copy_within(self.start..self.end, 0);
            (self.start, self.end) = (0, self.end - self.start);
        }
        limits::RECORD_BYTES
            .check(self.end + 1)
            .map_err(|kind| self.error(kind))?;
        if self.end == self.buffer.len() {
            self.buffer.resize(self.end * 2, 0);
        }
        let read = loop {
            match self.text.read(&mut self.buffer[self.end..]) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                result => break result.map_err(|error| self.error(error))?,
            }
        };
        self.end += read;
        Ok(read > 0)
    }
}
