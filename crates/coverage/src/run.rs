//! The coverage of one run.

use std::collections::BTreeMap;
use std::iter::Sum;
use std::path::Path;
use std::sync::Arc;

use testsift_core::Outcome;

use crate::paths::{self, PathMap};
use crate::{ErrorKind, limits};

/// Which lines one run reached, with no word on which test did.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct RunCoverage {
    /// The lines that can run, by file and line number. Paths use `/`.
    pub files: BTreeMap<String, BTreeMap<u32, LineCoverage>>,
    /// Basic blocks, where the format counts those rather than lines, as Go's does.
    pub blocks: Option<Tally>,
    /// The folders that the report says its paths start from.
    pub(crate) source_folders: Vec<String>,
    /// How the test ended, where the report is of one test and says so.
    pub(crate) outcome: Option<Outcome>,
    /// That test's name, where the file's name could not hold it.
    pub(crate) test: Option<String>,
    line_count: usize,
}

/// What a report says of one line.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct LineCoverage {
    /// Whether the line ran.
    pub covered: bool,
    /// The innermost function around the line, where the format says.
    pub function: Option<Arc<str>>,
    /// The line's branches. Only JaCoCo XML and Cobertura fill this in.
    pub branches: Tally,
}

/// How many of something there are, and how many of them ran.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Tally {
    /// Those that ran.
    pub covered: u64,
    /// All of them.
    pub total: u64,
}

impl Tally {
    pub(crate) fn of(covered: bool) -> Self {
        Self {
            covered: covered.into(),
            total: 1,
        }
    }
}

impl Sum for Tally {
    fn sum<I: Iterator<Item = Self>>(tallies: I) -> Self {
        tallies.fold(Self::default(), |sum, tally| Self {
            covered: sum.covered + tally.covered,
            total: sum.total + tally.total,
        })
    }
}

impl RunCoverage {
    /// Every line as file, line number and coverage, in that order.
    pub fn lines(&self) -> impl Iterator<Item = (&str, u32, &LineCoverage)> {
        self.files.iter().flat_map(|(file, lines)| {
            lines
                .iter()
                .map(move |(&number, line)| (file.as_str(), number, line))
        })
    }

    /// Distinct lines, counted anew: the totals that reports state are often wrong.
    pub fn line_total(&self) -> Tally {
        self.lines()
            .map(|(_, _, line)| Tally::of(line.covered))
            .sum()
    }

    /// The branches of all lines.
    pub fn branch_total(&self) -> Tally {
        self.lines().map(|(_, _, line)| line.branches).sum()
    }

    /// Adds one record of a file. A report may hold several for the same file.
    pub(crate) fn add(&mut self, path: &str, mut record: FileRecord) -> Result<(), ErrorKind> {
        record.name_functions();
        self.add_lines(paths::normalize(path), record.lines)
    }

    pub(crate) fn add_lines(
        &mut self,
        path: String,
        lines: BTreeMap<u32, LineCoverage>,
    ) -> Result<(), ErrorKind> {
        if lines.is_empty() {
            return Ok(());
        }
        let known = self.files.entry(path).or_default();
        self.line_count -= known.len();
        if known.is_empty() {
            *known = lines;
        } else {
            for (number, line) in lines {
                known.entry(number).or_default().unite(line);
            }
        }
        self.line_count += known.len();
        limits::ELEMENTS.check(self.line_count)
    }

    /// Adds the lines of another report of the same run.
    pub(crate) fn unite(&mut self, other: Self) -> Result<(), ErrorKind> {
        self.source_folders.extend(other.source_folders);
        other
            .files
            .into_iter()
            .try_for_each(|(path, lines)| self.add_lines(path, lines))
    }

    /// Makes the paths start from the project's root, where they can.
    pub(crate) fn map_paths(&mut self, root: Option<&Path>) -> Result<(), ErrorKind> {
        let paths: Vec<&str> = self.files.keys().map(String::as_str).collect();
        let map = PathMap::new(root, &paths, &self.source_folders);
        self.line_count = 0;
        let files = std::mem::take(&mut self.files);
        files
            .into_iter()
            .try_for_each(|(path, lines)| self.add_lines(map.apply(&path), lines))
    }
}

impl LineCoverage {
    pub(crate) fn unite(&mut self, other: Self) {
        self.covered |= other.covered;
        self.function = self.function.take().or(other.function);
        self.branches.covered = self.branches.covered.max(other.branches.covered);
        self.branches.total = self.branches.total.max(other.branches.total);
    }
}

/// A function as a report places it.
pub(crate) struct Function {
    pub(crate) name: Arc<str>,
    pub(crate) first: u32,
    /// `u32::MAX` where the report gives no end.
    pub(crate) last: u32,
    /// How many lines are its own; `usize::MAX` where the report does not say.
    pub(crate) size: usize,
}

impl Function {
    pub(crate) fn spanning(name: &str, first: u32, last: Option<u32>) -> Self {
        Self {
            name: name.into(),
            first,
            last: last.unwrap_or(u32::MAX),
            size: usize::MAX,
        }
    }
}

/// One file's part of a report, while it is read.
#[derive(Default)]
pub(crate) struct FileRecord {
    pub(crate) lines: BTreeMap<u32, LineCoverage>,
    pub(crate) functions: Vec<Function>,
}

impl FileRecord {
    /// Notes a line. A repeated line is covered if any of its records is. Line 0 is no line.
    pub(crate) fn line(&mut self, number: u32, covered: bool) -> Result<(), ErrorKind> {
        self.branching_line(number, covered, Tally::default())
    }

    pub(crate) fn branching_line(
        &mut self,
        number: u32,
        covered: bool,
        branches: Tally,
    ) -> Result<(), ErrorKind> {
        limits::LINE_NUMBER.check(number)?;
        if number > 0 {
            self.lines.entry(number).or_default().unite(LineCoverage {
                covered,
                function: None,
                branches,
            });
        }
        Ok(())
    }

    /// Gives each line to the innermost function around it.
    ///
    /// Going up the file, each function takes its lines from those that no later one took.
    pub(crate) fn name_functions(&mut self) {
        self.functions.sort_by_key(|function| {
            (
                std::cmp::Reverse(function.first),
                function.last,
                function.size,
            )
        });
        let mut upwards = self.lines.iter_mut().rev().peekable();
        let mut free = Vec::new();
        for function in self.functions.drain(..) {
            free.extend(std::iter::from_fn(|| {
                upwards.next_if(|(number, _)| **number >= function.first)
            }));
            let own = std::iter::from_fn(|| free.pop_if(|(number, _)| **number <= function.last));
            for (_, line) in own.take(function.size) {
                line.function = Some(function.name.clone());
            }
        }
    }
}
