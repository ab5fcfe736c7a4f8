//! Tables, as programs write them and as spreadsheets save them again.

use std::collections::VecDeque;
use std::path::Path;

use csv_core::ReadRecordResult;

use crate::error::{ReadError, ReadErrorKind};
use crate::lines::{LONGEST_LINE, Lines};
use crate::row::Row;

/// Of two that fit equally, the later is taken, as it is less likely to be part of a cell.
const SEPARATORS: [u8; 4] = *b"|,;\t";
/// How far down the header is looked for, in lines that are not blank and in bytes.
const TOP_LINES: usize = 50;
const TOP_BYTES: usize = 1 << 20;

/// The rows of a table that are not empty, one at a time.
///
/// The header is the first row near the top that the caller's `is_header` accepts, split at commas,
/// semicolons, tabs or `|`. What stands above it is a title, and is left out. Without a header every
/// row is given, split at the separator that most lines have. Excel's `sep=` line is obeyed.
pub struct Table<'a> {
    lines: Lines<'a>,
    /// The lines that were read ahead, with their numbers.
    top: VecDeque<(u64, Vec<u8>)>,
    splitter: Splitter,
    header: Option<Row>,
}

impl<'a> Table<'a> {
    /// The table in a file of any encoding, which may be gzip.
    pub fn open(path: &Path, is_header: impl Fn(&Row) -> bool) -> Result<Self, ReadError> {
        Self::new(Lines::open(path)?, is_header)
    }

    /// The table in a text.
    pub fn parse(text: &'a str, is_header: impl Fn(&Row) -> bool) -> Result<Self, ReadError> {
        let text = text.trim_start_matches('\u{feff}');
        Self::new(Lines::new(text.as_bytes(), None), is_header)
    }

    /// The table in the lines that have not been read.
    pub fn new(mut lines: Lines<'a>, is_header: impl Fn(&Row) -> bool) -> Result<Self, ReadError> {
        let mut splitters = Vec::from(SEPARATORS.map(Splitter::new));
        let mut top = VecDeque::new();
        let (mut filled, mut bytes, mut header_splitter) = (0, 0, None);
        while header_splitter.is_none()
            && filled < TOP_LINES
            && bytes < TOP_BYTES
            && let Some(line) = lines.next_line()?
        {
            if filled == 0
                && let Some(separator) = declared_separator(line.bytes)
            {
                splitters = vec![Splitter::new(separator)];
                continue;
            }
            filled += usize::from(line.bytes.iter().any(|&byte| !is_filler(byte)));
            bytes += line.bytes.len() + 1;
            let fits = splitters.iter_mut().zip(0..).filter_map(|(splitter, at)| {
                let row = splitter.split_alone(line.bytes, line.number);
                is_header(&row).then(|| (row.width(), line.bytes.contains(&row.separator), at))
            });
            // A header of one column says nothing about the separator.
            header_splitter = fits.max().map(|(_, is_used, at)| is_used.then_some(at));
            if header_splitter.is_some() {
                top.clear();
            }
            top.push_back((line.number, line.bytes.to_vec()));
        }
        let chosen = header_splitter.unwrap_or_else(|| most_used(&mut splitters, &top));
        let comma = splitters.iter().position(|one| one.separator == b',');
        let mut table = Self {
            lines,
            top,
            splitter: splitters.swap_remove(chosen.or(comma).unwrap_or(0)),
            header: None,
        };
        if header_splitter.is_some() {
            table.header = table.next().transpose()?;
        }
        Ok(table)
    }

    /// The header, if one was found.
    pub fn header(&self) -> Option<&Row> {
        self.header.as_ref()
    }

    /// Where the header has a title, as [`Row::column`] finds it.
    pub fn column(&self, title: &str) -> Option<usize> {
        self.header()?.column(title)
    }

    /// The byte between two cells.
    pub fn separator(&self) -> u8 {
        self.splitter.separator
    }

    /// The next row that `take` declines. It is offered each row's first line before that is split,
    /// so that a reader of very wide tables can take the regular ones its own, faster way.
    pub fn next_unless(
        &mut self,
        mut take: impl FnMut(&[u8]) -> bool,
    ) -> Result<Option<Row>, ReadError> {
        let mut start = None;
        loop {
            let read_ahead = self.top.pop_front();
            let line = match &read_ahead {
                Some((number, bytes)) => Some((*number, bytes.as_slice())),
                None => (self.lines.next_line()?).map(|line| (line.number, line.bytes)),
            };
            let Some((number, bytes)) = line else {
                return match start {
                    Some(_) => Err(self.error(start, ReadErrorKind::UnclosedQuote)),
                    None => Ok(None),
                };
            };
            if start.is_none() && (bytes.is_empty() || take(bytes)) {
                continue;
            }
            let first_line = *start.get_or_insert(number);
            if self.splitter.feed(bytes) {
                let mut row = self.splitter.take_row(first_line);
                if row.cells().len() > 0 {
                    row.path.clone_from(&self.lines.path);
                    return Ok(Some(row));
                }
                start = None;
            } else if self.splitter.text.len() >= LONGEST_LINE {
                return Err(self.error(start, ReadErrorKind::TooLong(LONGEST_LINE as u64)));
            }
        }
    }

    fn error(&self, line: Option<u64>, kind: ReadErrorKind) -> ReadError {
        ReadError::new(self.lines.path.as_deref(), line, kind)
    }
}

impl Iterator for Table<'_> {
    type Item = Result<Row, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_unless(|_| false).transpose()
    }
}

fn is_filler(byte: u8) -> bool {
    byte.is_ascii_whitespace() || byte == b'"' || SEPARATORS.contains(&byte)
}

fn declared_separator(line: &[u8]) -> Option<u8> {
    let (key, rest) = line
        .strip_prefix(b"\"")
        .unwrap_or(line)
        .split_at_checked(4)?;
    let (&separator, rest) = rest.split_first()?;
    let is_declaration = key.eq_ignore_ascii_case(b"sep=") && rest.iter().all(|&b| is_filler(b));
    (is_declaration && separator.is_ascii()).then_some(separator)
}

fn most_used(splitters: &mut [Splitter], top: &VecDeque<(u64, Vec<u8>)>) -> Option<usize> {
    let uses = splitters.iter_mut().map(|splitter| {
        let widths = (top.iter()).map(|(number, line)| splitter.split_alone(line, *number).width());
        widths.filter(|&width| width > 1).count()
    });
    let (uses, most_used) = uses.zip(0..).max()?;
    (uses > 0).then_some(most_used)
}

/// Splits lines into cells, and keeps what it has of a row that goes on.
struct Splitter {
    separator: u8,
    parser: csv_core::Reader,
    text: Vec<u8>,
    ends: Vec<usize>,
}

impl Splitter {
    fn new(separator: u8) -> Self {
        Self {
            separator,
            parser: csv_core::ReaderBuilder::new().delimiter(separator).build(),
            text: Vec::new(),
            ends: Vec::new(),
        }
    }

    /// Whether the line ends the row.
    fn feed(&mut self, line: &[u8]) -> bool {
        let (mut text, mut ends) = ([0; 512], [0; 64]);
        for mut input in [line, b"\n"] {
            while !input.is_empty() {
                let (result, read, written, ended) =
                    self.parser.read_record(input, &mut text, &mut ends);
                input = &input[read..];
                self.text.extend_from_slice(&text[..written]);
                self.ends.extend_from_slice(&ends[..ended]);
                if result == ReadRecordResult::Record {
                    return true;
                }
            }
        }
        self.text.is_empty()
    }

    fn take_row(&mut self, line: u64) -> Row {
        let starts = [0].into_iter().chain(self.ends.iter().copied());
        let row = Row {
            path: None,
            line,
            separator: self.separator,
            text: String::from_utf8_lossy(&self.text).into_owned(),
            cells: starts.zip(&self.ends).map(|(a, &b)| a..b).collect(),
        };
        self.text.clear();
        self.ends.clear();
        row
    }

    /// The cells that are complete on this line.
    fn split_alone(&mut self, line: &[u8], number: u64) -> Row {
        self.feed(line);
        self.parser.reset();
        self.take_row(number)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(text: &str) -> Vec<String> {
        let table = Table::parse(text, |row| row.column("test name").is_some()).unwrap();
        let spell = |row: Row| format!("{} {:?}", row.line(), row.cells().collect::<Vec<_>>());
        table.map(|row| spell(row.unwrap())).collect()
    }

    #[test]
    fn finds_the_header_under_titles_with_any_separator_and_ending() {
        let text = "\u{feff}Run, of \"Monday\n,\n\nTest_Name,x\n\"a, b; c\", 1 ,\n , \nd,2";
        for separator in [",", ";", "\t", "|"] {
            for ending in ["\n", "\r\n", "\r"] {
                let saved = text.replace(',', separator).replace('\n', ending);
                let first = format!("5 {:?}", [&format!("a{separator} b; c"), "1"]);
                assert_eq!(rows(&saved), [&first, r#"7 ["d", "2"]"#], "{saved:?}");
            }
        }
    }

    #[test]
    fn gives_every_row_without_a_header() {
        assert_eq!(
            rows("a\tx,y\n\nb\tz,w\n"),
            [r#"1 ["a", "x,y"]"#, r#"3 ["b", "z,w"]"#]
        );
        assert_eq!(rows("\"a;b\",1"), [r#"1 ["a;b", "1"]"#]);
        assert!(rows("").is_empty());
    }

    #[test]
    fn obeys_a_declared_separator() {
        assert_eq!(rows("sep=:\ntest name:x\na,b:1"), [r#"3 ["a,b", "1"]"#]);
        assert_eq!(rows("sep=,\na;b,1"), [r#"2 ["a;b", "1"]"#]);
    }

    #[test]
    fn a_quoted_cell_goes_over_lines() {
        let long = "é".repeat(1000);
        assert_eq!(
            rows(&format!("test name,x\n\"a\n\n\"\"b\"\"\",{long}\nc,2\n")),
            [
                format!(r#"2 ["a\n\n\"b\"", "{long}"]"#),
                r#"5 ["c", "2"]"#.into()
            ]
        );
        let mut table = Table::parse("a,1\n\"b,2\nc,3\n", |_| false).unwrap();
        let error = table.find_map(Result::err).unwrap();
        assert_eq!(error.to_string(), "line 2: a quoted cell is not closed");
    }
}
