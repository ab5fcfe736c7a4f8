//! The evidence on each line, and the scores and reasons that follow from it.

use rustc_hash::FxHashMap;
use testsift_core::{Counts, ElementId, Spectrum};

use super::definitions::Definitions;
use super::lines::{Line, Lines, position};
use super::project::Project;
use super::reason::Reason;
use super::signal::evidence::{Case, Evidence};
use super::signal::{Role, SIGNALS};
use super::sources::Sources;
use super::weights::Sift;
use crate::Level;

/// With more failing tests than this, coverage says ever more, and the hints fade.
const FEW_FAILURES: f64 = 6.0;
/// Keeps a line below another whose place has the same score.
const JUST_BELOW: f64 = 0.999;

/// The evidence on each line. Gather it once to score it under several weights.
#[derive(Clone, Debug)]
pub struct Signals {
    elements: usize,
    failing: u32,
    lines: Vec<Line>,
    functions: usize,
    /// In the order of the table of signals.
    evidence: [Evidence; SIGNALS.len()],
    /// By function, for those that are definitions.
    defines: FxHashMap<usize, Reason>,
}

impl Signals {
    /// Gathers the evidence. `counts` are those of `spectrum`.
    pub fn new(spectrum: &Spectrum, counts: &Counts, project: Project<'_>) -> Self {
        let sources = Sources::read(spectrum, counts, project);
        let definitions = Definitions::new(counts, &sources);
        let mut lines = Lines::run_by_failures(spectrum, counts, &sources);
        definitions.credit(spectrum, counts, &mut lines);
        let case = Case {
            spectrum,
            sources: &sources,
            definitions: &definitions,
            lines: &lines,
        };
        let evidence = SIGNALS.map(|signal| {
            let mut evidence = Evidence::default();
            (signal.gather)(&case, &mut evidence);
            evidence
        });
        let functions = lines.functions.len();
        let defines = (lines.functions.into_iter().enumerate()).filter_map(|(index, function)| {
            let borrowed = function.borrowed?;
            let (name, users) = (borrowed.name, borrowed.users);
            Some((index, Reason::Defines { name, users }))
        });
        Self {
            elements: spectrum.element_count(),
            failing: counts.failing(),
            functions,
            evidence,
            defines: defines.collect(),
            lines: lines.lines,
        }
    }

    /// The score of each element, for a ranking at `level`.
    pub fn scores(&self, weights: &Sift, level: Level) -> Vec<f64> {
        let fading = (FEW_FAILURES / f64::from(self.failing)).min(1.0);
        let mut facts = self.factors(weights, |role| if role == Role::Fact { 1.0 } else { 0.0 });
        let mut all = self.factors(weights, |role| match role {
            Role::Hint => fading,
            Role::FunctionHint if level == Level::Function => fading,
            Role::Fact | Role::FunctionHint => 0.0,
        });
        for ((fact, all), line) in facts.iter_mut().zip(&mut all).zip(&self.lines) {
            *fact *= line.ochiai;
            *all *= *fact;
        }
        if level == Level::Line {
            self.order_within_functions(&facts, &mut all);
        }
        let mut scores = vec![0.0; self.elements];
        for (line, score) in self.lines.iter().zip(all) {
            scores[line.element.index()] = score;
        }
        scores
    }

    /// What speaks against `element` apart from its coverage, the weightiest first.
    pub fn reasons(&self, element: ElementId) -> Vec<Reason> {
        let Some(index) = position(&self.lines, element) else {
            return Vec::new();
        };
        let function = self.lines[index].function;
        let of_signals = self.evidence.iter().filter_map(|evidence| {
            let own = evidence.lines.reasons.get(&index);
            own.or_else(|| evidence.functions.reasons.get(&function))
        });
        let reasons = self.defines.get(&function).into_iter().chain(of_signals);
        reasons.cloned().collect()
    }

    /// Per line, the product of the signals' factors, each raised to its weight times its `share`.
    fn factors(&self, weights: &Sift, share: impl Fn(Role) -> f64) -> Vec<f64> {
        let (mut lines, mut functions) = (vec![0.0; self.lines.len()], vec![0.0; self.functions]);
        for ((signal, evidence), weight) in SIGNALS.iter().zip(&self.evidence).zip(weights.weights)
        {
            let power = weight * share(signal.role);
            for (sums, factors) in [
                (&mut lines, &evidence.lines),
                (&mut functions, &evidence.functions),
            ] {
                if power != 0.0 {
                    let terms = sums.iter_mut().zip(&factors.logarithms);
                    terms.for_each(|(sum, logarithm)| *sum += power * logarithm);
                }
            }
        }
        // Neighbouring lines mostly have the same evidence.
        let mut latest = (0.0, 1.0);
        for (own, line) in lines.iter_mut().zip(&self.lines) {
            let sum: f64 = *own + functions[line.function];
            if sum != latest.0 {
                latest = (sum, sum.exp());
            }
            *own = latest.1;
        }
        lines
    }

    /// Hints tell functions apart better than lines. So a function keeps the scores that its lines
    /// have earned, and deals them out again in the order of the `facts`.
    fn order_within_functions(&self, facts: &[f64], scores: &mut [f64]) {
        let function = |&index: &u32| self.lines[index as usize].function;
        let mut order: Vec<u32> = (0..self.lines.len() as u32).collect();
        order.sort_by_key(function);
        let (mut claims, mut places) = (Vec::new(), Vec::new());
        for lines in order.chunk_by(|a, b| function(a) == function(b)) {
            let lines = lines.iter().map(|&index| index as usize);
            claims.clear();
            claims.extend(lines.map(|index| (facts[index], scores[index], index)));
            claims.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(b.1.total_cmp(&a.1)));
            if claims.is_sorted_by(|a, b| a.1 > b.1 || a.0 == b.0) {
                continue;
            }
            places.clear();
            places.extend(claims.iter().map(|claim| claim.1));
            places.sort_unstable_by(|a, b| b.total_cmp(a));
            let (mut next, mut score) = (0, f64::INFINITY);
            for tie in claims.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
                score = places[next].min(score * JUST_BELOW);
                tie.iter().for_each(|claim| scores[claim.2] = score);
                next += tie.len();
            }
        }
    }
}
