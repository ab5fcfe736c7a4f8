//! Makes a spectrum, a test at a time.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::element::{ABSENT, Strings};
use crate::{Element, ElementId, Spectrum, Test, TestId, row};

/// Makes a [`Spectrum`]. Each row is compressed as it arrives, and elements may be added at any
/// time.
#[derive(Debug, Default)]
pub struct SpectrumBuilder {
    spectrum: Spectrum,
    files: Interner,
    functions: Interner,
    by_name: FxHashMap<Box<str>, ElementId>,
    by_line: FxHashMap<(u32, u32), ElementId>,
}

impl SpectrumBuilder {
    /// A builder with no tests and no elements.
    pub fn new() -> Self {
        Self::default()
    }

    /// The id of `element`, which is added if this method has not seen it yet.
    ///
    /// Elements are the same if they have the same name or, without names, the same file and line.
    pub fn element(&mut self, element: Element<'_>) -> ElementId {
        let next = ElementId::new(self.element_count());
        let id = match element.name {
            Some(name) => match self.by_name.get(name) {
                Some(&known) => known,
                None => *self.by_name.entry(name.into()).or_insert(next),
            },
            None => {
                let file = self
                    .files
                    .index(element.file, &mut self.spectrum.elements.files);
                *self
                    .by_line
                    .entry((file, element.line.unwrap_or(0)))
                    .or_insert(next)
            }
        };
        if id == next {
            self.push_element(element);
        }
        id
    }

    /// Adds a column without looking for an equal one, for formats that go by position.
    pub fn push_element(&mut self, element: Element<'_>) -> ElementId {
        let table = &mut self.spectrum.elements;
        let id = ElementId::new(table.len());
        if let Some(name) = element.name {
            while table.names.len() < id.index() {
                table.names.push("");
            }
            table.names.push(name);
        }
        table
            .file_of
            .push(self.files.index(element.file, &mut table.files));
        table
            .function_of
            .push(self.functions.index(element.function, &mut table.functions));
        table.line_of.push(element.line.unwrap_or(0));
        id
    }

    /// How many elements have been added.
    pub fn element_count(&self) -> usize {
        self.spectrum.element_count()
    }

    /// Adds a test with the elements that it covers, in any order and with any repeats.
    pub fn add_test(&mut self, test: Test, covered: impl IntoIterator<Item = ElementId>) -> TestId {
        self.add_test_runs(
            test,
            covered.into_iter().map(|id| id.index()..id.index() + 1),
        )
    }

    /// Adds a test with the ranges of element indices that it covers, in any order.
    ///
    /// Indices that no element has by the time of [`build`](Self::build) are ignored.
    pub fn add_test_runs(
        &mut self,
        test: Test,
        covered: impl IntoIterator<Item = Range<usize>>,
    ) -> TestId {
        let mut runs: Vec<Range<usize>> = Vec::new();
        covered.into_iter().for_each(|run| match runs.last_mut() {
            _ if run.is_empty() => {}
            Some(last) if last.end == run.start => last.end = run.end,
            _ => runs.push(run),
        });
        runs.sort_unstable_by_key(|run| run.start);
        let addressable = |index: usize| index.min(u32::MAX as usize);
        let runs = runs
            .into_iter()
            .map(|run| addressable(run.start)..addressable(run.end));

        let rows = &mut self.spectrum.rows;
        row::encode(runs, &mut rows.bytes);
        rows.ends.push(rows.bytes.len() as u64);
        self.spectrum.tests.push(test);
        TestId::new(self.spectrum.tests.len() - 1)
    }

    /// The spectrum, with tests and elements in the order of their arrival.
    pub fn build(self) -> Spectrum {
        self.spectrum
    }

    /// The spectrum with its elements ordered by file and line, which changes their ids.
    ///
    /// The result does not depend on which test met a line first, and it compresses better.
    pub fn build_sorted(self) -> Spectrum {
        let spectrum = self.build();
        let mut order: Vec<ElementId> = spectrum.element_ids().collect();
        order.sort_by_cached_key(|&id| {
            let element = spectrum.element(id);
            (element.file, element.line, element.name)
        });
        if order.is_sorted() {
            spectrum
        } else {
            spectrum.with_elements(&order)
        }
    }
}

#[derive(Debug, Default)]
struct Interner {
    indices: FxHashMap<Box<str>, u32>,
    latest: u32,
}

impl Interner {
    fn index(&mut self, string: Option<&str>, table: &mut Strings) -> u32 {
        let Some(string) = string else { return ABSENT };
        // Neighbouring elements nearly always share their file and function.
        if table.get(self.latest as usize) != Some(string) {
            self.latest = self.indices.get(string).copied().unwrap_or_else(|| {
                let index = table.len() as u32;
                table.push(string);
                self.indices.insert(string.into(), index);
                index
            });
        }
        self.latest
    }
}
