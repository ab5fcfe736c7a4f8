//! The evidence on each line, and the scores and reasons that follow from it.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::f64::consts::LN_2;

use rustc_hash::FxHashMap;
use testsift_core::{Change, Counts, ElementId, Spectrum};

use super::definitions::Definitions;
use super::lines::{Line, Lines};
use super::resemblance::FailingNames;
use super::source::{Sources, operations};
use super::vocabulary::Vocabulary;
use super::{Project, Reason, Sift, stack};
use crate::Level;
use crate::paths::matching_files;

/// A weaker resemblance, or a more common word, still counts but is not worth a mention.
const NOTABLE: f64 = 0.5;
/// With more failing tests than this, coverage says ever more, and the other signals fade.
const FEW_FAILURES: f64 = 6.0;

/// The evidence on each line. Gather it once to score it under several weights.
#[derive(Clone, Debug)]
pub struct Signals {
    elements: usize,
    failing: u32,
    lines: Lines,
    shared_words: FxHashMap<ElementId, String>,
    changed_constants: FxHashMap<ElementId, String>,
}

impl Signals {
    /// Gathers the evidence. `counts` are those of `spectrum`.
    pub fn new(spectrum: &Spectrum, counts: &Counts, project: Project<'_>) -> Self {
        let sources = (project.sources)
            .map_or_else(Sources::default, |text_of| Sources::read(spectrum, text_of));
        let names = FailingNames::new(spectrum);
        let mut signals = Self {
            elements: spectrum.element_count(),
            failing: counts.failing(),
            lines: Lines::run_by_failures(spectrum, counts, &sources, &names),
            shared_words: FxHashMap::default(),
            changed_constants: FxHashMap::default(),
        };
        stack::mark_frames(spectrum, &mut signals.lines);

        let changes = project
            .change
            .map(|change| changes_by_file(spectrum, change))
            .unwrap_or_default();
        if !sources.is_empty() {
            let definitions = Definitions::new(spectrum, counts, &sources);
            definitions.credit(&mut signals.lines, &names);
            signals.read_lines(spectrum, &sources);
            signals.follow_changed_constants(&definitions, &changes);
        }
        if !changes.is_empty() {
            for line in &mut signals.lines.lines {
                let element = spectrum.element(line.element);
                let changed = element
                    .file
                    .and_then(|file| changes.get(file))
                    .zip(element.line);
                line.changed = changed.is_some_and(|(changed, number)| changed.contains(&number))
                    || signals.changed_constants.contains_key(&line.element);
            }
        }
        signals
    }

    /// The score of each element, for a ranking at `level`.
    pub fn scores(&self, weights: &Sift, level: Level) -> Vec<f64> {
        let nearness = |depth: Option<u32>| depth.map_or(0.0, |depth| 1.0 / f64::from(depth));
        let size = if level == Level::Function {
            weights.size
        } else {
            0.0
        };
        let fading = (FEW_FAILURES / f64::from(self.failing)).min(1.0);
        let score = |line: &Line| {
            let function = &self.lines.functions[line.function];
            let is_header = function
                .borrowed
                .as_ref()
                .is_some_and(|from| from.opens_class);
            let complexity = f64::from(1 + line.operations) / f64::from(1 + Line::USUAL_OPERATIONS);
            let evidence = weights.stack
                * (nearness(function.depth) + nearness(line.depth)).ln_1p()
                + weights.name * function.resemblance.strength()
                + weights.complexity * complexity.ln()
                + weights.wording * line.wording.ln_1p()
                + if is_header {
                    weights.class_header * LN_2
                } else {
                    0.0
                }
                + size * f64::from(function.size).ln();
            let change = if line.changed {
                weights.change * LN_2
            } else {
                0.0
            };
            line.ochiai * (fading * evidence + change).exp()
        };
        let mut scores = vec![0.0; self.elements];
        // Neighbouring lines mostly have the same evidence.
        for alike in self.lines.lines.chunk_by(Line::has_evidence_of) {
            let score = score(&alike[0]);
            alike
                .iter()
                .for_each(|line| scores[line.element.index()] = score);
        }
        scores
    }

    /// What speaks against `element` apart from its coverage, the weightiest first.
    pub fn reasons(&self, element: ElementId) -> Vec<Reason> {
        let Some(line) = self.lines.find(element) else {
            return Vec::new();
        };
        let function = &self.lines.functions[line.function];
        let defines = function.borrowed.clone().map(|borrowed| Reason::Defines {
            name: borrowed.name,
            users: borrowed.users,
        });
        let constant = self.changed_constants.get(&element).cloned();
        let reasons = [
            defines,
            constant
                .map(Reason::UsesChanged)
                .or(line.changed.then_some(Reason::Changed)),
            line.depth
                .map(Reason::OnStack)
                .or(function.depth.map(|_| Reason::FunctionOnStack)),
            (function.resemblance.name >= NOTABLE)
                .then_some(Reason::NamedLikeTest)
                .or((function.resemblance.owner >= NOTABLE).then_some(Reason::NamedLikeSuite)),
            self.shared_words
                .get(&element)
                .cloned()
                .map(Reason::SharesWord),
        ];
        reasons.into_iter().flatten().collect()
    }

    fn read_lines(&mut self, spectrum: &Spectrum, sources: &Sources<'_>) {
        let vocabulary = LazyCell::new(|| Vocabulary::new(spectrum, sources));
        for line in &mut self.lines.lines {
            let Some(source) = sources.line(spectrum.element(line.element)) else {
                continue;
            };
            if self.lines.functions[line.function].borrowed.is_none() {
                line.operations = operations(&source.code);
                continue;
            }
            // The lines of a table share their coverage and their shape; only their words differ.
            let (wording, word) = vocabulary.find_in(&source.text);
            line.wording = wording;
            if let Some(word) = word.filter(|_| wording >= NOTABLE) {
                self.shared_words.insert(line.element, word.to_owned());
            }
        }
    }

    /// A changed constant that has no line in the spectrum is represented by the lines that use it.
    fn follow_changed_constants(&mut self, definitions: &Definitions<'_>, changes: &Changes<'_>) {
        for (index, defined) in definitions.iter().enumerate() {
            let (definition, changed) = (defined.definition, changes.get(defined.file));
            let has_changed =
                changed.is_some_and(|lines| lines.range(definition.lines.clone()).next().is_some());
            if has_changed && defined.elements.is_empty() && !definition.opens_class {
                let users = definitions.users(index).into_iter();
                (self.changed_constants).extend(users.map(|id| (id, definition.names.join(", "))));
            }
        }
    }
}

/// The changed lines, by the spectrum's names of the files.
type Changes<'a> = FxHashMap<&'a str, &'a BTreeSet<u32>>;

fn changes_by_file<'a>(spectrum: &'a Spectrum, change: &'a Change) -> Changes<'a> {
    let file_name = |path: &'a str| path.rsplit('/').next().unwrap_or(path);
    let mut namesakes: FxHashMap<&str, Vec<&str>> = FxHashMap::default();
    for file in spectrum.files() {
        namesakes.entry(file_name(file)).or_default().push(file);
    }
    let mut changes = Changes::default();
    for changed in &change.files {
        let candidates = namesakes
            .get(file_name(&changed.path))
            .into_iter()
            .flatten()
            .copied();
        for file in matching_files(&changed.path, candidates) {
            changes.insert(file, &changed.new_lines);
        }
    }
    changes
}
