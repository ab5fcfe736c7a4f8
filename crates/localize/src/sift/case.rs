//! All that a signal is shown.

use testsift_core::{Counts, Spectrum};

use super::calls::Calls;
use super::definitions::Definitions;
use super::failures::Failure;
use super::lines::{Line, Lines, coverage_score};
use super::sources::{SourceFile, Sources};
use super::steps::{Step, Steps};

pub(super) struct Case<'a> {
    pub(super) spectrum: &'a Spectrum,
    pub(super) counts: &'a Counts,
    pub(super) sources: &'a Sources<'a>,
    pub(super) definitions: &'a Definitions<'a>,
    pub(super) lines: &'a Lines<'a>,
    pub(super) steps: Steps<'a>,
    pub(super) calls: Calls<'a>,
    /// A sample, where there are many.
    pub(super) failures: Vec<Failure<'a>>,
    /// The best coverage score of any line.
    pub(super) best: f64,
}

impl<'a> Case<'a> {
    pub(super) fn new(
        spectrum: &'a Spectrum,
        counts: &'a Counts,
        sources: &'a Sources<'a>,
        definitions: &'a Definitions<'a>,
        lines: &'a Lines<'a>,
    ) -> Self {
        let steps = Steps::new(counts, sources, lines);
        let scores = lines.lines.iter().map(|line| line.ochiai);
        Self {
            calls: Calls::new(lines, &steps),
            failures: Failure::sample(spectrum, sources, lines),
            best: scores.fold(f64::MIN_POSITIVE, f64::max),
            spectrum,
            counts,
            sources,
            definitions,
            lines,
            steps,
        }
    }

    pub(super) fn source_of(&self, line: &Line) -> Option<(&'a SourceFile, u32)> {
        self.sources.place_of(self.spectrum.element(line.element))
    }

    /// The coverage score of something that these tests did, as a share of the best line's.
    pub(super) fn standing(&self, (failed, passed): (u32, u32)) -> f64 {
        coverage_score(failed, passed, self.counts) / self.best
    }

    pub(super) fn by_line<T>(&self, value: impl Fn(&Line) -> T) -> Vec<T> {
        self.lines.lines.iter().map(value).collect()
    }

    pub(super) fn by_function<T>(&self, value: impl Fn(usize) -> T) -> Vec<T> {
        self.by_line(|line| value(line.function))
    }

    /// For each line, the highest of these `values` in its function.
    pub(super) fn best_in_function(&self, values: &[f64]) -> Vec<f64> {
        let best = self.lines.highest(values.iter().copied());
        self.by_function(|function| best[function])
    }

    /// For each line of a definition, the highest of these `values` among the lines that use it.
    pub(super) fn best_of_uses<T: Copy + Into<Option<f64>>>(
        &self,
        values: &[T],
    ) -> Vec<Option<f64>> {
        let best = Vec::from_iter(self.lines.functions.iter().map(|function| {
            let uses = function.borrowed.as_ref()?.uses.iter();
            let known = uses.filter_map(|&id| values[self.lines.position(id)?].into());
            known.reduce(f64::max)
        }));
        self.by_function(|function| best[function])
    }

    /// For each line, a value of its statement, if its source is known.
    pub(super) fn by_step<T>(&self, value: impl Fn(&Step<'a>) -> Option<T>) -> Vec<Option<T>> {
        let steps = self.steps.of_lines.iter();
        steps.map(|step| value(&self.steps.all[(*step)?])).collect()
    }
}
