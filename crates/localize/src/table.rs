//! Small CSV tables, as spreadsheets save them.

use crate::Error;

pub(crate) struct Table<'a> {
    /// From the header row on.
    text: &'a str,
    lines_before: u64,
    separator: u8,
}

impl<'a> Table<'a> {
    /// The table under the first row that has a cell `title`.
    pub(crate) fn with_column(text: &'a str, title: &str) -> Option<Self> {
        let mut start = 0;
        text.split_inclusive(['\n', '\r']).find_map(|line| {
            let (before, text) = text.split_at(start);
            start += line.len();
            let has_title = |separator: &u8| {
                let mut cells = line.split(char::from(*separator));
                cells.any(|cell| cell.trim().trim_matches('"').eq_ignore_ascii_case(title))
            };
            let separator = b",;\t".iter().copied().find(has_title)?;
            Some(Self {
                text,
                lines_before: before.matches('\n').count() as u64,
                separator,
            })
        })
    }

    pub(crate) fn has_several_columns(&self) -> bool {
        let header = self.text.lines().next().unwrap_or_default();
        header.contains(char::from(self.separator))
    }

    /// The line and the cells under `titles` of each row that has any. A missing cell is empty.
    pub(crate) fn rows<const N: usize>(
        &self,
        titles: [&str; N],
    ) -> Result<Vec<(u64, [String; N])>, Error> {
        let line_of = |position: Option<&csv::Position>| {
            self.lines_before + position.map_or(1, csv::Position::line)
        };
        let malformed = |error: csv::Error| Error::Malformed {
            line: line_of(error.position()),
            problem: error.to_string(),
        };
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(self.separator)
            .flexible(true)
            .trim(csv::Trim::All)
            .from_reader(self.text.as_bytes());
        let header = reader.headers().map_err(malformed)?.clone();
        let columns = titles.map(|title| {
            header
                .iter()
                .position(|cell| cell.eq_ignore_ascii_case(title))
        });
        let mut rows = Vec::new();
        for record in reader.records() {
            let record = record.map_err(malformed)?;
            let cells = columns.map(|column| {
                column
                    .and_then(|column| record.get(column))
                    .unwrap_or("")
                    .to_owned()
            });
            if cells.iter().any(|cell| !cell.is_empty()) {
                rows.push((line_of(record.position()), cells));
            }
        }
        Ok(rows)
    }
}
