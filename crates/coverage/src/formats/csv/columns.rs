//! What each column of a CSV matrix holds, and rows read by that.

use testsift_core::{Outcome, Test};
use testsift_files::{Row, Table, unguard_formula};

use super::titles::{is_remark, outcome_column, test_column};
use crate::matrix::element_names::names_a_place;
use crate::outcomes::outcome_of;
use crate::parse::{self, cells};
use crate::{Error, ErrorKind, Warning};

pub(super) struct Columns {
    header: Row,
    separator: u8,
    test: usize,
    outcome: Option<usize>,
    /// The columns that are elements.
    elements: Vec<usize>,
    /// How many cells a row must have.
    width: usize,
    /// Whether the columns are the test, the outcome and then only elements.
    is_usual: bool,
}

/// What the cells of one column have been, from the least to the most unlike coverage.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Cells {
    Empty,
    Flags,
    Other,
}

impl Columns {
    pub(super) fn new(header: Row, separator: u8) -> Self {
        let outcome = outcome_column(&header);
        // Without a title of their own, as pandas writes an index, the tests come first.
        let test = test_column(&header).unwrap_or(usize::from(outcome == Some(0)));
        let width = header.cells().len();
        Self {
            header,
            separator,
            test,
            outcome,
            elements: Vec::new(),
            width,
            is_usual: false,
        }
    }

    /// Tells the elements from the remarks that people keep beside them.
    ///
    /// A title cannot always say: `time` may be a function, and `memory` a remark. The cells decide
    /// then, for which the table is read once more.
    pub(super) fn find_elements<'a>(
        &mut self,
        reopen: impl FnOnce() -> Result<Table<'a>, Error>,
        warnings: &mut Vec<Warning>,
    ) -> Result<(), Error> {
        let title = |column: usize| self.header.cell(column);
        let titled = (0..self.width).filter(|&column| {
            column != self.test && Some(column) != self.outcome && !title(column).is_empty()
        });
        let (mut elements, others): (Vec<_>, Vec<_>) =
            titled.partition(|&column| names_a_place(title(column)));
        let unexplained = others.iter().filter(|&&it| !is_remark(title(it))).count();
        let is_of_places = elements.len() >= unexplained.max(1);
        let (doubtful, plain): (Vec<_>, Vec<_>) =
            (others.into_iter()).partition(|&it| is_of_places || is_remark(title(it)));
        elements.extend(plain);

        let mut found = vec![Cells::Empty; doubtful.len()];
        if !doubtful.is_empty() {
            for row in reopen()? {
                let row = row?;
                for (found, &column) in found.iter_mut().zip(&doubtful) {
                    *found = Cells::of(row.cell(column)).max(*found);
                }
            }
        }
        let (mut skipped, mut odd) = (Vec::new(), Vec::new());
        for (column, cells) in doubtful.into_iter().zip(found) {
            if cells != Cells::Flags || is_of_places && is_remark(title(column)) {
                skipped.push(title(column).to_owned());
            } else {
                odd.extend(is_of_places.then(|| title(column).to_owned()));
                elements.push(column);
            }
        }
        warnings.extend((!skipped.is_empty()).then_some(Warning::ColumnsSkipped(skipped)));
        warnings.extend((!odd.is_empty()).then_some(Warning::ColumnsWithoutPlace(odd)));

        elements.sort_unstable();
        self.is_usual =
            (self.test, self.outcome) == (0, Some(1)) && elements.len() + 2 == self.width;
        self.elements = elements;
        Ok(())
    }

    /// The elements' titles.
    pub(super) fn elements(&self) -> Vec<String> {
        let titles = self.elements.iter().map(|&it| self.header.cell(it));
        titles.map(str::to_owned).collect()
    }

    pub(super) fn require_outcomes(&self) -> Result<(), Error> {
        match self.outcome {
            Some(_) => Ok(()),
            None => Err(self.header.error("no column is titled `outcome`").into()),
        }
    }

    /// Reads a row that is `name,outcome,0,1,…` to the byte, many cells at a time.
    pub(super) fn parse_usual_row(&self, row: &[u8], ones: &mut Vec<u32>) -> Option<Test> {
        if !self.is_usual || row.starts_with(b"\"") {
            return None;
        }
        let mut fields = row.splitn(3, |&byte| byte == self.separator);
        let (name, outcome, (last, cells)) =
            (fields.next()?, fields.next()?, fields.next()?.split_last()?);
        let last_column = self.width.checked_sub(3)?;
        ones.clear();
        if cells.len() != 2 * last_column
            || !b"01".contains(last)
            || !cells::find_ones(cells, self.separator, ones)
        {
            return None;
        }
        ones.extend((*last == b'1').then_some(last_column as u32));
        Some(Test::new(
            unguard_formula(&String::from_utf8_lossy(name.trim_ascii())),
            outcome_of(str::from_utf8(outcome).ok()?)?,
        ))
    }

    /// Whether a row is the sum that a spreadsheet puts under the tests.
    pub(super) fn is_total(&self, row: &Row, test: &Test) -> bool {
        let is_named = |name: &&str| name.eq_ignore_ascii_case(test.name.trim_end_matches(':'));
        let has_count = |&column: &usize| Cells::of(row.cell(column)) == Cells::Other;
        ["total", "totals", "grand total", "sum"]
            .iter()
            .any(is_named)
            && test.outcome == Outcome::Unknown
            && (self.outcome.is_some() || self.elements.iter().any(has_count))
    }

    pub(super) fn parse_row(&self, row: &Row, ones: &mut Vec<u32>) -> Result<Test, ErrorKind> {
        // Remarks at the end of a row may be left out, but a row that lacks coverage is cut short.
        let last_needed = self.elements.last().copied().max(self.outcome);
        if row.width() <= self.test.max(last_needed.unwrap_or(0)) || row.cells().len() > self.width
        {
            let (found, width) = (row.width(), self.width);
            let problem = format!("the row has {found} cells, and the header has {width}");
            return Err(ErrorKind::Malformed(problem));
        }
        let mut test = Test::new(row.cell(self.test), Outcome::Unknown);
        if let Some(column) = self.outcome {
            test.outcome = parse_outcome(row.cell(column), outcome_of(self.header.cell(column)))?;
        }
        ones.clear();
        for (&column, index) in self.elements.iter().zip(0..) {
            let (title, cell) = (|| self.header.cell(column), row.cell(column));
            let unreadable = || parse::expected(&format!("0 or 1 under {:?}", title()), cell);
            ones.extend(is_set(cell).ok_or_else(unreadable)?.then_some(index));
        }
        Ok(test)
    }
}

impl Cells {
    fn of(cell: &str) -> Self {
        let is_flag = |flag: &&str| flag.eq_ignore_ascii_case(cell);
        match ["0", "1", "0.0", "1.0", "0,0", "1,0", "true", "false"]
            .iter()
            .any(is_flag)
        {
            true => Self::Flags,
            false if cell.is_empty() => Self::Empty,
            false => Self::Other,
        }
    }
}

fn is_set(cell: &str) -> Option<bool> {
    match cell {
        "0" | "" => Some(false),
        "1" => Some(true),
        _ => {
            let count = || {
                parse::count(&cell.replace(',', "."))
                    .ok()
                    .filter(|count| count.is_finite())
            };
            cell.to_lowercase()
                .parse()
                .ok()
                .or_else(|| count().map(parse::ran))
        }
    }
}

/// `if_set` is what a `1` means, where the title says.
fn parse_outcome(cell: &str, if_set: Option<Outcome>) -> Result<Outcome, ErrorKind> {
    match (outcome_of(cell), if_set, cell) {
        (Some(outcome), ..) => Ok(outcome),
        (None, _, "") => Ok(Outcome::Unknown),
        (None, _, "+") => Ok(Outcome::Passed),
        (None, _, "-") => Ok(Outcome::Failed),
        (None, Some(if_set), _) => match is_set(cell) {
            Some(is_set) if is_set == (if_set == Outcome::Failed) => Ok(Outcome::Failed),
            Some(_) => Ok(Outcome::Passed),
            None => Err(parse::expected("0 or 1", cell)),
        },
        (None, None, _) => Err(parse::expected(
            "pass or fail (for 0 and 1, title the column `failed` or `passed`)",
            cell,
        )),
    }
}
