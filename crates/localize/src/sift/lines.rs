//! The lines under suspicion, and their functions.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use testsift_core::{Counts, ElementId, Spectrum};

use super::sources::Sources;

/// So many lines are looked into. The others are ranked below them, by coverage alone.
const SHORTLIST: usize = 10_000;

#[derive(Default)]
pub(super) struct Lines<'a> {
    /// By rising element.
    pub(super) lines: Vec<Line>,
    pub(super) functions: Vec<Function<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Line {
    pub(super) element: ElementId,
    /// An index into [`Lines::functions`].
    pub(super) function: usize,
    /// How many failing and how many passing tests it is credited to.
    pub(super) tests: (u32, u32),
    /// Their [`coverage_score`].
    pub(super) ochiai: f64,
}

/// A function, a definition outside any, or a line that is in neither.
pub(super) struct Function<'a> {
    pub(super) file: &'a str,
    pub(super) name: Cow<'a, str>,
    pub(super) borrowed: Option<Box<Borrowed>>,
}

/// The tests that a definition is credited with.
pub(super) struct Borrowed {
    pub(super) name: String,
    pub(super) opens_class: bool,
    /// How many failing and how many passing tests run a use of it, if a failing one does.
    pub(super) users: Option<(u32, u32)>,
    /// The function of the use with the best coverage score.
    pub(super) best_user: Option<usize>,
    /// The uses that a failing test runs.
    pub(super) uses: Vec<ElementId>,
}

/// Ochiai's score, with the passing tests together weighing at least as much as the failing ones.
/// Where most tests fail, it would otherwise put first the lines that every test runs.
pub(super) fn coverage_score(failed: u32, passed: u32, counts: &Counts) -> f64 {
    if failed == 0 {
        return 0.0;
    }
    let (failed, failing) = (f64::from(failed), f64::from(counts.failing()));
    let weight = (failing / f64::from(counts.passing().max(1))).max(1.0);
    // One division, so that rounding splits no tie.
    (failed * failed / (failing * (failed + weight * f64::from(passed)))).sqrt()
}

impl<'a> Lines<'a> {
    /// The lines with the best of the coverage `scores`, and those that have changed.
    pub(super) fn shortlisted(
        spectrum: &'a Spectrum,
        counts: &Counts,
        scores: &[f64],
        sources: &Sources<'_>,
    ) -> Self {
        let mut ids = Vec::from_iter(spectrum.element_ids().filter(|id| scores[id.index()] > 0.0));
        if ids.len() > SHORTLIST {
            let score = |id: &ElementId| scores[id.index()];
            ids.select_nth_unstable_by(SHORTLIST, |a, b| {
                score(b).total_cmp(&score(a)).then(a.cmp(b))
            });
            let rest = ids.split_off(SHORTLIST).into_iter();
            if !sources.changes.is_empty() {
                ids.extend(rest.filter(|&id| sources.has_changed(spectrum.element(id))));
            }
            ids.sort_unstable();
        }
        let mut all = Self::default();
        let mut index_of = FxHashMap::default();
        for id in ids {
            let element = spectrum.element(id);
            let in_source = || {
                let (file, line) = sources.place_of(element)?;
                Some(file.outline.as_ref()?.function_at(line)?.path(".").into())
            };
            let name: Option<Cow<'a, str>> = element.function.map(Cow::from).or_else(in_source);
            let (file, unseen) = (element.file.unwrap_or(""), all.functions.len());
            let function = match &name {
                Some(name) => *index_of.entry((file, name.clone())).or_insert(unseen),
                None => unseen,
            };
            if function == unseen {
                all.functions.push(Function {
                    file,
                    name: name.unwrap_or_default(),
                    borrowed: None,
                });
            }
            all.lines.push(Line {
                element: id,
                function,
                tests: (counts.failed_at(id), counts.passed_at(id)),
                ochiai: scores[id.index()],
            });
        }
        all
    }

    /// Of two claims on one line, the better counts.
    pub(super) fn add(&mut self, lines: Vec<Line>) {
        if lines.is_empty() {
            return;
        }
        self.lines.extend(lines);
        (self.lines).sort_by(|a, b| {
            a.element
                .cmp(&b.element)
                .then(b.ochiai.total_cmp(&a.ochiai))
        });
        self.lines.dedup_by_key(|line| line.element);
    }

    pub(super) fn position(&self, element: ElementId) -> Option<usize> {
        position(&self.lines, element)
    }

    /// By function, the best coverage score of its lines.
    pub(super) fn best_scores(&self) -> Vec<f64> {
        self.highest(self.lines.iter().map(|line| line.ochiai))
    }

    /// By function, the highest of these `values` of its lines.
    pub(super) fn highest(&self, values: impl Iterator<Item = f64>) -> Vec<f64> {
        let mut best = vec![0.0_f64; self.functions.len()];
        for (line, value) in self.lines.iter().zip(values) {
            best[line.function] = best[line.function].max(value);
        }
        best
    }

    pub(super) fn borrowed(&self, line: &Line) -> Option<&Borrowed> {
        self.functions[line.function].borrowed.as_deref()
    }
}

pub(super) fn position(lines: &[Line], element: ElementId) -> Option<usize> {
    (lines.binary_search_by_key(&element, |line| line.element)).ok()
}
