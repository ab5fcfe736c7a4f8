//! The lines under suspicion and their functions, with the evidence on each.

use rustc_hash::FxHashMap;
use testsift_core::{Counts, ElementId, Spectrum};

use super::resemblance::{FailingNames, Resemblance};
use super::source::Sources;
use crate::Formula;

#[derive(Clone, Debug, Default)]
pub(super) struct Lines {
    pub(super) lines: Vec<Line>,
    pub(super) functions: Vec<Function>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Line {
    pub(super) element: ElementId,
    /// An index into [`Lines::functions`].
    pub(super) function: usize,
    pub(super) ochiai: f64,
    /// The depth of the nearest stack frame on this line.
    pub(super) depth: Option<u32>,
    /// How many operators, calls and constants it has.
    pub(super) operations: u32,
    /// How much of the failures' rare vocabulary it has.
    pub(super) wording: f64,
    pub(super) changed: bool,
}

/// A function, or a definition outside any.
#[derive(Clone, Debug, Default)]
pub(super) struct Function {
    /// How many of its lines the failing tests ran.
    pub(super) size: u32,
    pub(super) resemblance: Resemblance,
    /// The depth of the nearest stack frame in it.
    pub(super) depth: Option<u32>,
    pub(super) borrowed: Option<Borrowed>,
}

/// The tests that a definition is credited with.
#[derive(Clone, Debug)]
pub(super) struct Borrowed {
    pub(super) name: String,
    pub(super) opens_class: bool,
    /// How many failing and how many passing tests run a use of it, if a failing one does.
    pub(super) users: Option<(u32, u32)>,
}

impl Line {
    /// What is assumed of a line whose source is unknown.
    pub(super) const USUAL_OPERATIONS: u32 = 1;

    pub(super) fn new(element: ElementId, function: usize, ochiai: f64) -> Self {
        Self {
            element,
            function,
            ochiai,
            depth: None,
            operations: Self::USUAL_OPERATIONS,
            wording: 0.0,
            changed: false,
        }
    }

    pub(super) fn has_evidence_of(&self, other: &Self) -> bool {
        Self {
            element: other.element,
            ..*self
        } == *other
    }
}

impl Lines {
    /// The lines that a failing test ran, by rising id.
    pub(super) fn run_by_failures(
        spectrum: &Spectrum,
        counts: &Counts,
        sources: &Sources<'_>,
        names: &FailingNames,
    ) -> Self {
        let ochiai = Formula::OCHIAI.scores_of(counts);
        let place = |id: ElementId| {
            let element = spectrum.element(id);
            let function = element.function.or_else(|| sources.function_at(element));
            function.map(|function| (element.file.unwrap_or(""), function))
        };
        let mut all = Self::default();
        let mut index_of = FxHashMap::default();
        for id in spectrum.element_ids().filter(|id| ochiai[id.index()] > 0.0) {
            let own = place(id);
            // A line in no known function is a function of its own.
            let unseen = all.functions.len();
            let index = own.map_or(unseen, |own| *index_of.entry(own).or_insert(unseen));
            if index == unseen {
                let (file, name) = own.unwrap_or((spectrum.element(id).file.unwrap_or(""), ""));
                all.functions.push(Function {
                    resemblance: names.resemblance(file, name),
                    ..Function::default()
                });
            }
            let mut line = Line::new(id, index, ochiai[id.index()]);
            let function = &mut all.functions[index];
            function.size += 1;
            // Until the source says more: a longer function tends to end in a brace or a bare return.
            if function.size > 1 && place(ElementId::new(id.index() + 1)) != own {
                line.operations = 0;
            }
            all.lines.push(line);
        }
        all
    }

    /// Needs the lines to be in the order of their ids.
    pub(super) fn find(&self, element: ElementId) -> Option<&Line> {
        let index = (self.lines).binary_search_by_key(&element, |line| line.element);
        index.ok().map(|index| &self.lines[index])
    }
}
