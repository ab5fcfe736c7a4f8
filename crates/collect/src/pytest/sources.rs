//! The project's Python files, laid end to end with a byte for each line, as the plugin marks them.

use std::cell::OnceCell;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::thread;

use rustc_hash::FxHashSet;
use testsift_core::ElementId;
use testsift_project::SourceTree;
use walkdir::{DirEntry, WalkDir};

use super::functions::Functions;
use crate::session::Session;

/// Ranges of marked bytes, each end exclusive.
pub(super) type Marked = Vec<(usize, usize)>;

struct Source {
    file: String,
    /// The byte of line 0, which no file has. It keeps the ranges of two files apart.
    first: usize,
    /// 0 if the file is not measured.
    count: usize,
    is_test_code: bool,
    functions: Arc<OnceLock<Functions>>,
}

pub(super) struct Sources<'a> {
    session: &'a Session<'a>,
    sources: Vec<Source>,
    /// For each byte that has been met, its element, unless it is test code.
    elements: Vec<OnceCell<Option<ElementId>>>,
    /// The test functions and classes in measured files.
    tests: FxHashSet<(usize, String)>,
}

impl<'a> Sources<'a> {
    pub(super) fn find(session: &'a Session<'a>) -> Self {
        let mut sources = Vec::new();
        let mut first = 0;
        for path in python_files(session.root(), usize::MAX) {
            // The table has a line for each path.
            let Some(file) = (session.relative(&path)).filter(|file| !file.contains(['\n', '\r']))
            else {
                continue;
            };
            let text = session.measured(&path).and_then(|_| fs::read(&path).ok());
            let count = text.map_or(0, |text| memchr::memchr_iter(b'\n', &text).count() + 2);
            sources.push(Source {
                file,
                first,
                count,
                is_test_code: false,
                functions: Arc::default(),
            });
            first += count;
        }
        Self {
            session,
            sources,
            elements: vec![OnceCell::new(); first + 1],
            tests: FxHashSet::default(),
        }
    }

    /// Parses the measured files while the tests run, until `self` is dropped.
    pub(super) fn parse_ahead(&self) {
        let measured = self.sources.iter().filter(|source| source.count > 0);
        let files = measured.map(|source| (source.file.clone(), Arc::downgrade(&source.functions)));
        let (root, files) = (self.session.root().to_owned(), Vec::from_iter(files));
        // Without the thread, each is parsed when it is needed.
        let _ = thread::Builder::new().spawn(move || {
            for (file, functions) in files {
                if let Some(functions) = functions.upgrade() {
                    functions.get_or_init(|| functions_in(&root, &file));
                }
            }
        });
    }

    /// The size of the file of marks.
    pub(super) fn byte_count(&self) -> usize {
        self.elements.len()
    }

    pub(super) fn table(&self) -> String {
        let origin = self.session.options().origin.as_deref();
        let tree = SourceTree::new(origin.unwrap_or(self.session.root()));
        let mut table = String::new();
        for Source {
            file, first, count, ..
        } in &self.sources
        {
            let _ = writeln!(
                table,
                "{first} {count} {} {}",
                u8::from(tree.is_ignored(file)),
                self.session.root().join(file).display()
            );
        }
        table
    }

    /// Keeps a file that the runner takes for one of tests out of the ranking.
    pub(super) fn leave_out_file(&mut self, file: &str) {
        let scope = self.session.scope();
        if scope.measures(file)
            && !scope.is_requested(file)
            && let Some(source) = self.sources.iter_mut().find(|source| source.file == file)
        {
            source.is_test_code = true;
        }
    }

    /// Keeps a test that lives in a measured file out of the ranking.
    pub(super) fn leave_out_test(&mut self, file: &str, line: u32) {
        if !self.session.scope().measures(file) || self.session.scope().is_requested(file) {
            return;
        }
        if let Some(index) = self.sources.iter().position(|source| source.file == file)
            && let Some(function) = self.functions(index).at(line)
        {
            self.tests.insert((index, outermost(function).to_owned()));
        }
    }

    /// The marked lines, which this adds to the spectrum.
    pub(super) fn lines(&self, marked: &Marked) -> Vec<ElementId> {
        let bytes = marked
            .iter()
            .flat_map(|&(start, end)| start..end.min(self.byte_count()));
        bytes
            .filter_map(|byte| *self.elements[byte].get_or_init(|| self.element(byte)))
            .collect()
    }

    fn element(&self, byte: usize) -> Option<ElementId> {
        let index = self
            .sources
            .partition_point(|source| source.first < byte)
            .checked_sub(1)?;
        let source = &self.sources[index];
        let line = u32::try_from(byte - source.first)
            .ok()
            .filter(|&line| (line as usize) < source.count && !source.is_test_code)?;
        let function = self.functions(index).at(line);
        let is_test =
            function.is_some_and(|name| self.tests.contains(&(index, outermost(name).to_owned())));
        (!is_test).then(|| self.session.line(&source.file, line, function))
    }

    fn functions(&self, index: usize) -> &Functions {
        let source = &self.sources[index];
        (source.functions).get_or_init(|| functions_in(self.session.root(), &source.file))
    }
}

fn functions_in(root: &Path, file: &str) -> Functions {
    let text = fs::read(root.join(file)).unwrap_or_default();
    Functions::of(file, &String::from_utf8_lossy(&text))
}

/// A method's class, or a function itself.
fn outermost(function: &str) -> &str {
    function.split('.').next().unwrap_or(function)
}

/// The `.py` files under `root`, outside hidden folders and environments.
pub(super) fn python_files(root: &Path, depth: usize) -> impl Iterator<Item = PathBuf> {
    let entries = WalkDir::new(root)
        .max_depth(depth)
        .sort_by_file_name()
        .into_iter();
    entries
        .filter_entry(|entry| entry.depth() == 0 || !is_foreign_folder(entry))
        .filter_map(Result::ok)
        .filter(|entry| {
            entry.file_type().is_file()
                && entry
                    .path()
                    .extension()
                    .is_some_and(|extension| extension == "py")
        })
        .map(DirEntry::into_path)
}

fn is_foreign_folder(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    entry.file_type().is_dir()
        && (name.starts_with('.')
            || matches!(&*name, "node_modules" | "__pycache__")
            || ["pyvenv.cfg", "conda-meta", "CACHEDIR.TAG"]
                .iter()
                .any(|sign| entry.path().join(sign).exists()))
}
