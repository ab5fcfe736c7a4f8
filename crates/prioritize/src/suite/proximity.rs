//! The code and the tests that lie in or near a change.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use rustc_hash::FxHashMap;
use testsift_core::{Change, Element, FileChange, Row, Spectrum};

use crate::bm25;

/// How far below its first line a change still belongs to the last test of a file.
const LAST_TEST_LINES: u32 = 50;

/// How close some code is to a change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Nearness {
    Line,
    Function,
    File,
}

/// The sites of a change: each changed line, each function around one, and each changed file.
#[derive(Default)]
pub(super) struct Neighbourhood {
    sites: Vec<Nearness>,
    /// Elements with the sites that they are part of, sorted.
    members: Vec<(usize, u32)>,
    words: BTreeSet<String>,
}

impl Neighbourhood {
    pub(super) fn new(spectrum: &Spectrum, change: &Change) -> Self {
        let changed = changed_files(spectrum.files(), change);
        let mut by_file: BTreeMap<&str, Vec<(usize, Element<'_>)>> = BTreeMap::new();
        for (index, element) in spectrum.elements().enumerate() {
            if let Some(file) = element.file.filter(|file| changed.contains_key(file)) {
                by_file.entry(file).or_default().push((index, element));
            }
        }
        let mut near = Self::default();
        for (file, mut elements) in by_file {
            elements.sort_by_key(|(_, element)| element.line);
            near.add_file(&elements, changed[file]);
        }
        for file in &change.files {
            let stem = Path::new(&file.path).file_stem().unwrap_or_default();
            near.words.extend(bm25::words(&stem.to_string_lossy()));
        }
        near.members.sort_unstable();
        near
    }

    /// `elements` are sorted by line.
    fn add_file(&mut self, elements: &[(usize, Element<'_>)], change: &FileChange) {
        let mut touched = BTreeSet::new();
        let mut functions = BTreeMap::new();
        for &line in change.old_lines.union(&change.new_lines) {
            let start = elements.partition_point(|(_, element)| element.line < Some(line));
            let end = elements.partition_point(|(_, element)| element.line <= Some(line));
            // A line without code belongs to the statement that began above it, or precedes one.
            let around = start.saturating_sub(1)..elements.len().min(start + 1);
            let is_inside = |function| {
                let mut around = elements[around.clone()].iter();
                around.all(|(_, element)| element.function == function)
            };
            if start < end {
                touched.extend(start..end);
            } else if around.len() == 2 && is_inside(elements[start].1.function) {
                touched.insert(around.start);
            }
            let hosts = if start < end { start..end } else { around };
            for function in elements[hosts].iter().filter_map(|(_, e)| e.function) {
                functions.insert(function, Vec::new());
            }
        }
        for (index, element) in elements {
            if let Some(members) = element.function.and_then(|name| functions.get_mut(name)) {
                members.push(*index);
            }
        }
        for place in touched {
            self.add_site(Nearness::Line, [elements[place].0]);
        }
        for (function, members) in functions {
            self.words.extend(bm25::words(function));
            self.add_site(Nearness::Function, members);
        }
        self.add_site(Nearness::File, elements.iter().map(|&(index, _)| index));
    }

    fn add_site(&mut self, nearness: Nearness, elements: impl IntoIterator<Item = usize>) {
        let site = self.sites.len() as u32;
        self.sites.push(nearness);
        (self.members).extend(elements.into_iter().map(|element| (element, site)));
    }

    pub(super) fn sites(&self) -> &[Nearness] {
        &self.sites
    }

    /// The words in the names of the changed files and functions.
    pub(super) fn words(&self) -> Vec<String> {
        self.words.iter().cloned().collect()
    }

    /// The sites that a test reaches, each once.
    pub(super) fn sites_in(&self, row: Row<'_>) -> Vec<u32> {
        let mut sites = Vec::new();
        let mut ahead = self.members.as_slice();
        for run in row.runs() {
            match ahead.first() {
                None => break,
                Some(&(next, _)) if next >= run.end => continue,
                Some(_) => {}
            }
            ahead = &ahead[ahead.partition_point(|&(element, _)| element < run.start)..];
            let inside = ahead.iter().take_while(|&&(element, _)| element < run.end);
            sites.extend(inside.map(|&(_, site)| site));
        }
        sites.sort_unstable();
        sites.dedup();
        sites.shrink_to_fit();
        sites
    }
}

/// The tests whose own source has changed, each taken to reach as far as the next in its file.
pub(super) fn edited_tests(spectrum: &Spectrum, change: &Change) -> Vec<usize> {
    let mut by_file: FxHashMap<&str, BTreeMap<u32, Vec<usize>>> = FxHashMap::default();
    for (index, test) in spectrum.tests().iter().enumerate() {
        if let (Some(file), Some(line)) = (&test.file, test.line) {
            let starts = by_file.entry(file).or_default();
            starts.entry(line).or_default().push(index);
        }
    }
    let mut edited = Vec::new();
    for (file, change) in changed_files(by_file.keys().copied(), change) {
        let starts = &by_file[file];
        let ends = starts.keys().skip(1).map(Some).chain([None]);
        for ((&start, tests), end) in starts.iter().zip(ends) {
            let lines = start..end.map_or(start.saturating_add(LAST_TEST_LINES), |&end| end);
            let is_touched =
                |changed: &BTreeSet<u32>| changed.range(lines.clone()).next().is_some();
            if is_touched(&change.old_lines) || is_touched(&change.new_lines) {
                edited.extend(tests);
            }
        }
    }
    edited
}

/// Pairs a spectrum's files with their changes. An exact match goes before one by the ending.
fn changed_files<'f, 'c>(
    files: impl Iterator<Item = &'f str>,
    change: &'c Change,
) -> FxHashMap<&'f str, &'c FileChange> {
    let mut paired = FxHashMap::default();
    for (changed, files) in change.among(files) {
        for file in files {
            if file == changed.path || !paired.contains_key(file) {
                paired.insert(file, changed);
            }
        }
    }
    paired
}
