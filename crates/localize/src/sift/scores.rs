//! The evidence on each line, and the scores and reasons that follow from it.

use rustc_hash::FxHashMap;
use testsift_core::{Counts, ElementId, Spectrum};

use super::case::Case;
use super::confidence::Confidence;
use super::defaults::credit_defaults;
use super::definitions::Definitions;
use super::lines::{Line, Lines, coverage_score, position};
use super::mentions::mentions;
use super::model::Model;
use super::project::Project;
use super::reason::Reason;
use super::signal::evidence::{Evidence, Measure};
use super::signal::{IS_CHANGED, SIGNALS};
use super::sources::Sources;
use super::weights::Sift;
use crate::Level;

/// The factor of a changed line's score.
const CHANGED: f64 = 4.0;
/// So little of the model leaves the order to coverage.
const TIE_BREAK: f64 = 0.02;
/// The model was fitted to hardly any suite with fewer tests.
const FEWEST_TESTS: u32 = 12;
/// Keeps any weights from making a score 0 or infinite.
const FARTHEST_LOGARITHM: f64 = 100.0;

/// The evidence on each line. Gather it once to score it under several models.
#[derive(Clone, Debug)]
pub struct Signals {
    /// By element.
    coverage: Vec<f64>,
    lines: Vec<Line>,
    /// By line, its function as a ranking of functions has it: all that is outside any counts as one.
    units: Vec<usize>,
    can_judge: bool,
    /// How much the model counts, from 0 to 1.
    trust: f64,
    /// A line that leads its function whatever the model says.
    singled_out: Option<usize>,
    /// In the order of the table of signals.
    evidence: [Evidence; SIGNALS.len()],
}

impl Signals {
    /// Gathers the evidence. `counts` are those of `spectrum`.
    pub fn new(spectrum: &Spectrum, counts: &Counts, project: Project<'_>) -> Self {
        let score = |(failed, passed)| coverage_score(failed, passed, counts);
        let coverage = Vec::from_iter(counts.iter().map(score));
        let sources = Sources::read(spectrum, counts, project);
        let definitions = Definitions::new(counts, &sources);
        let mut lines = Lines::shortlisted(spectrum, counts, &coverage, &sources);
        definitions.credit(spectrum, counts, &mentions(spectrum, &sources), &mut lines);
        credit_defaults(counts, &sources, &mut lines);
        let case = Case::new(spectrum, counts, &sources, &definitions, &lines);
        let evidence = SIGNALS.map(|signal| {
            let mut evidence = Evidence::default();
            (signal.gather)(&case, &mut evidence);
            evidence
        });
        let mut index_of = FxHashMap::default();
        let unit = |line: &Line| {
            let (element, unseen) = (spectrum.element(line.element), index_of.len());
            let function = &lines.functions[line.function];
            let name = (function.borrowed.is_none()).then_some(&*function.name);
            let alone = (element.file.is_none() && name == Some("")).then_some(line.element);
            let key = (element.file, element.function.or(name).unwrap_or(""), alone);
            *index_of.entry(key).or_insert(unseen)
        };
        Self {
            coverage,
            units: lines.lines.iter().map(unit).collect(),
            can_judge: counts.passing() > 0 && lines.functions.iter().any(|it| !it.name.is_empty()),
            trust: trust(counts, &lines.lines),
            singled_out: singled_out(counts, &lines.lines),
            evidence,
            lines: lines.lines,
        }
    }

    /// The lines that were looked into, each with its coverage score and a number for its function.
    pub fn suspects(&self) -> impl Iterator<Item = (ElementId, f64, usize)> {
        let lines = self.lines.iter().zip(&self.units);
        lines.map(|(line, &unit)| (line.element, line.ochiai, unit))
    }

    /// What is known of the [suspects](Self::suspects), under names such as `stack.line`.
    pub fn measures(&self) -> impl Iterator<Item = (String, &Measure)> {
        (SIGNALS.iter().zip(&self.evidence)).flat_map(|(signal, evidence)| {
            let measures = evidence.measures.iter();
            measures.map(|measure| (format!("{}.{}", signal.name, measure.name), measure))
        })
    }

    /// The score of each element, for a ranking at `level`.
    pub fn scores(&self, sift: &Sift, level: Level) -> Vec<f64> {
        self.judge(sift, level).0
    }

    /// The scores, and how far the best can be trusted. That takes functions and passing tests.
    pub fn judge(&self, sift: &Sift, level: Level) -> (Vec<f64>, Option<Confidence>) {
        let [unchanged, mut own] = self.weighed(sift);
        let pools = self.pools(&own);
        if level == Level::Function {
            // A function's best line gets the odds of all its lines, and the others rise with it.
            let rise = |pool: &Pool| pool.odds.powf(Model::POWER.recip()) / own[pool.best];
            let rises = Vec::from_iter(pools.iter().map(rise));
            (own.iter_mut().zip(&self.units)).for_each(|(score, &unit)| *score *= rises[unit]);
        }
        let factors = own.iter().zip(&self.lines);
        let lowest = factors.fold(1.0, |low, (own, line)| (own / line.ochiai).min(low));
        let mut scores = Vec::from_iter(self.coverage.iter().map(|score| score * lowest));
        for (line, &score) in self.lines.iter().zip(&own) {
            scores[line.element.index()] = score;
        }

        let first = (0..own.len()).min_by(|&a, &b| own[b].total_cmp(&own[a]));
        let confidence = |first: usize| {
            let (with, without) = (chances(&pools), chances(&self.pools(&unchanged)));
            let chance = with[self.units[first]].min(without[self.units[first]]);
            let best = pools.iter().map(|pool| self.lines[pool.best].element);
            Confidence::new(chance, best.zip(with).collect())
        };
        let first = first.filter(|_| self.can_judge && level != Level::File);
        (scores, first.map(confidence))
    }

    /// What speaks against `element` apart from its coverage, the weightiest first.
    pub fn reasons(&self, element: ElementId) -> Vec<Reason> {
        let Some(index) = position(&self.lines, element) else {
            return Vec::new();
        };
        let reasons = self.evidence.iter().filter_map(|it| it.reasons.get(&index));
        reasons.cloned().collect()
    }

    /// The suspects' scores without the change, and with it.
    fn weighed(&self, sift: &Sift) -> [Vec<f64>; 2] {
        let measures = FxHashMap::from_iter(self.measures());
        let values_of = |name: &str| measures.get(name).map_or(&[][..], |it| &it.values);
        let mut sums = vec![0.0; self.lines.len()];
        for tree in &sift.model.trees {
            let asked = tree.questions.iter().map(|it| it.measure.as_str());
            let weight = self.trust * sift.weight_of(asked) / Model::POWER;
            tree.add(values_of, weight, &mut sums);
        }
        if let Some(own) = self.singled_out {
            let others =
                (0..sums.len()).filter(|&it| it != own && self.units[it] == self.units[own]);
            let others = others.map(|it| sums[it] + self.lines[it].ochiai.ln() + TIE_BREAK);
            sums[own] = others.fold(sums[own], f64::max);
        }
        let scores = |sums: &[f64]| {
            let factor = |sum: &f64| sum.clamp(-FARTHEST_LOGARITHM, FARTHEST_LOGARITHM).exp();
            let lines = self.lines.iter().zip(sums);
            Vec::from_iter(lines.map(|(line, sum)| line.ochiai * factor(sum)))
        };
        let unchanged = scores(&sums);
        let name = format!("change.{IS_CHANGED}");
        let step = sift.weight_of([name.as_str()].into_iter()) * CHANGED.ln();
        for (sum, &is_changed) in sums.iter_mut().zip(values_of(&name)) {
            *sum += step * f64::from(is_changed);
        }
        [unchanged, scores(&sums)]
    }

    /// By unit.
    fn pools(&self, scores: &[f64]) -> Vec<Pool> {
        let mut pools: Vec<Pool> = Vec::new();
        for (index, (&unit, score)) in self.units.iter().zip(scores).enumerate() {
            if unit == pools.len() {
                pools.push(Pool {
                    best: index,
                    odds: 0.0,
                });
            }
            let pool = &mut pools[unit];
            pool.odds += score.powf(Model::POWER);
            if *score > scores[pool.best] {
                pool.best = index;
            }
        }
        pools
    }
}

/// Where most tests fail, and not all at the best line, there are many faults. The model was fitted
/// to hardly any such build, and would prefer the lines that every test runs.
fn trust(counts: &Counts, lines: &[Line]) -> f64 {
    let (failing, passing) = (counts.failing(), counts.passing());
    let best = lines.iter().max_by(|a, b| a.ochiai.total_cmp(&b.ochiai));
    if failing > passing && best.is_some_and(|line| line.tests.0 < failing) {
        TIE_BREAK
    } else {
        1.0
    }
}

/// In a very small suite, the one line that all the failing tests run and no passing one. There any
/// condition above it has few passing tests too, which the model would take for a strong sign.
fn singled_out(counts: &Counts, lines: &[Line]) -> Option<usize> {
    let is_small = counts.failing() + counts.passing() < FEWEST_TESTS;
    let mut exact = (0..lines.len()).filter(|&it| lines[it].tests == (counts.failing(), 0));
    exact.next().filter(|_| is_small && exact.next().is_none())
}

/// The suspects of one function.
struct Pool {
    /// An index into the lines.
    best: usize,
    odds: f64,
}

fn chances(pools: &[Pool]) -> Vec<f64> {
    let all: f64 = pools.iter().map(|pool| pool.odds).sum();
    pools.iter().map(|pool| pool.odds / all).collect()
}
