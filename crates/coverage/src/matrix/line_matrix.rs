//! Gathers tests and lines from formats that bring them in any order.

use std::collections::BTreeMap;
use std::path::Path;

use rustc_hash::FxHashMap;
use testsift_core::{Element, ElementId, Outcome, Spectrum, SpectrumBuilder, Test};

use crate::paths::{self, PathMap};
use crate::{ErrorKind, LineCoverage, RunCoverage, Warning, limits};

#[derive(Clone, Copy)]
pub(crate) struct FileIndex(u32);

#[derive(Default)]
pub(crate) struct LineMatrix {
    pub(crate) tests: Vec<Test>,
    /// Whether the tests are real ones, and not one label on a whole run.
    pub(crate) is_per_test: bool,
    /// What the user should be told, if they are.
    pub(crate) warnings: Vec<Warning>,
    test_by_name: FxHashMap<String, usize>,
    /// For each test, indices into `lines`.
    rows: Vec<Vec<u32>>,
    files: Vec<String>,
    file_by_path: FxHashMap<String, FileIndex>,
    lines: Vec<(FileIndex, u32, LineCoverage)>,
    line_by_place: FxHashMap<(u32, u32), u32>,
    source_folders: Vec<String>,
}

impl LineMatrix {
    /// The index of the test with this name, which is added if it is new.
    pub(crate) fn test(&mut self, name: &str) -> Result<usize, ErrorKind> {
        if let Some(&known) = self.test_by_name.get(name) {
            return Ok(known);
        }
        self.test_by_name.insert(name.to_owned(), self.tests.len());
        self.push_test(Test::new(name, Outcome::Unknown))
    }

    pub(crate) fn push_test(&mut self, test: Test) -> Result<usize, ErrorKind> {
        self.tests.push(test);
        self.rows.push(Vec::new());
        self.is_per_test |= self.tests.len() > 1;
        limits::TESTS
            .check(self.tests.len())
            .map(|()| self.tests.len() - 1)
    }

    pub(crate) fn file(&mut self, path: &str) -> FileIndex {
        *self
            .file_by_path
            .entry(paths::normalize(path))
            .or_insert_with_key(|path| {
                self.files.push(path.clone());
                FileIndex(self.files.len() as u32 - 1)
            })
    }

    /// Notes a line, as seen by `test` or outside any test.
    pub(crate) fn line(
        &mut self,
        test: Option<usize>,
        file: FileIndex,
        number: u32,
        line: LineCoverage,
    ) -> Result<(), ErrorKind> {
        let index = *self
            .line_by_place
            .entry((file.0, number))
            .or_insert_with(|| {
                self.lines.push((file, number, LineCoverage::default()));
                self.lines.len() as u32 - 1
            });
        if let Some(test) = test.filter(|_| line.covered) {
            let row = &mut self.rows[test];
            // Repeats are dropped before the row grows, so it never holds more than twice its lines.
            if row.len() == row.capacity() {
                row.sort_unstable();
                row.dedup();
                row.reserve(row.len());
            }
            row.push(index);
        }
        self.lines[index as usize].2.unite(line);
        limits::ELEMENTS.check(self.lines.len())
    }

    pub(crate) fn add_run(&mut self, test: usize, run: RunCoverage) -> Result<(), ErrorKind> {
        if self.source_folders.is_empty() {
            self.source_folders = run.source_folders;
        }
        for (path, lines) in run.files {
            let file = self.file(&path);
            lines
                .into_iter()
                .try_for_each(|(number, line)| self.line(Some(test), file, number, line))?;
        }
        Ok(())
    }

    /// The most tests that cover any one line.
    pub(crate) fn most_tests_on_a_line(&self) -> usize {
        // For each line, its last test and how many it has had: a row may repeat a line.
        let mut seen = vec![(usize::MAX, 0); self.lines.len()];
        for (test, row) in self.rows.iter().enumerate() {
            for &line in row {
                let (last, count) = &mut seen[line as usize];
                *count += usize::from(std::mem::replace(last, test) != test);
            }
        }
        seen.into_iter().map(|(_, count)| count).max().unwrap_or(0)
    }

    /// The lines that ran at all, in a test or outside.
    pub(crate) fn covered_count(&self) -> usize {
        self.lines
            .iter()
            .filter(|(_, _, line)| line.covered)
            .count()
    }

    pub(crate) fn into_run(self) -> Result<RunCoverage, ErrorKind> {
        let mut files = vec![BTreeMap::new(); self.files.len()];
        for (file, number, line) in self.lines {
            files[file.0 as usize].insert(number, line);
        }
        let mut run = RunCoverage::default();
        run.source_folders = self.source_folders;
        self.files
            .into_iter()
            .zip(files)
            .try_for_each(|(path, lines)| run.add_lines(path, lines))?;
        Ok(run)
    }

    /// The spectrum, with its lines in the order of file and number.
    pub(crate) fn into_spectrum(self, root: Option<&Path>) -> Spectrum {
        let paths: Vec<&str> = self.files.iter().map(String::as_str).collect();
        let map = PathMap::new(root, &paths, &self.source_folders);
        let paths: Vec<String> = paths.iter().map(|path| map.apply(path)).collect();
        let element = |index: usize| {
            let (file, number, line) = &self.lines[index];
            Element::at(&paths[file.0 as usize], *number).in_function(line.function.as_deref())
        };
        let mut order: Vec<usize> = (0..self.lines.len()).collect();
        order.sort_by_key(|&index| (element(index).file, element(index).line));

        let mut builder = SpectrumBuilder::new();
        let mut ids = vec![ElementId::new(0); order.len()];
        for index in order {
            ids[index] = builder.element(element(index));
        }
        for (test, row) in self.tests.into_iter().zip(self.rows) {
            builder.add_test(test, row.into_iter().map(|index| ids[index as usize]));
        }
        builder.build()
    }
}
