//! Text as numbered lines, lent from one buffer.

use std::borrow::Cow;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use crate::error::{ReadError, ReadErrorKind};
use crate::text::open_text;

/// Small enough to stay in the processor's cache between the read and the parse.
const BUFFER_BYTES: usize = 128 << 10;
pub(crate) const LONGEST_LINE: usize = 128 << 20;

/// The lines of a text, ended by LF, CRLF or CR. One of 128 MiB or more is an error.
pub struct Lines<'a> {
    pub(crate) path: Option<Arc<Path>>,
    text: Box<dyn Read + 'a>,
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    number: u64,
    after_carriage_return: bool,
}

/// One line, without its ending.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// Its content.
    pub bytes: &'a [u8],
    /// Its place in the text, from 1.
    pub number: u64,
}

impl<'a> Line<'a> {
    /// The line without the white space around it.
    pub fn text(&self) -> Cow<'a, str> {
        String::from_utf8_lossy(self.bytes.trim_ascii())
    }

    /// Whether it has nothing but white space.
    pub fn is_blank(&self) -> bool {
        self.bytes.trim_ascii_start().is_empty()
    }
}

impl<'a> Lines<'a> {
    /// The lines of a file, as [`open_text`] gives it.
    pub fn open(path: &Path) -> Result<Self, ReadError> {
        let text = open_text(path)
            .map_err(|cause| ReadError::new(Some(path), None, ReadErrorKind::Io(cause)))?;
        Ok(Self::new(text, Some(path)))
    }

    /// The lines of text that is already UTF-8. Errors name `path`.
    pub fn new(text: impl Read + 'a, path: Option<&Path>) -> Self {
        Self {
            path: path.map(Arc::from),
            text: Box::new(text),
            buffer: vec![0; BUFFER_BYTES],
            start: 0,
            end: 0,
            number: 0,
            after_carriage_return: false,
        }
    }

    /// `None` at the end of the text.
    pub fn next_line(&mut self) -> Result<Option<Line<'_>>, ReadError> {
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
            number: self.number,
        }))
    }

    /// How many lines have been read.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// Reads more behind the unfinished line. False at the end of the text.
    fn refill(&mut self) -> Result<bool, ReadError> {
        let error = |kind| ReadError::new(self.path.as_deref(), Some(self.number + 1), kind);
        if self.start > 0 {
            self.buffer.copy_within(self.start..self.end, 0);
            (self.start, self.end) = (0, self.end - self.start);
        }
        if self.end >= LONGEST_LINE {
            return Err(error(ReadErrorKind::TooLong(LONGEST_LINE as u64)));
        }
        if self.end == self.buffer.len() {
            self.buffer.resize(self.end * 2, 0);
        }
        let read = loop {
            match self.text.read(&mut self.buffer[self.end..]) {
                Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
                result => break result.map_err(|cause| error(ReadErrorKind::Io(cause)))?,
            }
        };
        self.end += read;
        Ok(read > 0)
    }
}
