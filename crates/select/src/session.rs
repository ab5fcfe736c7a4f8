//! The loop: rate the candidates, take a verdict, score the lines.

use std::sync::Arc;

use rayon::prelude::*;
use testsift_core::bits::ones;
use testsift_core::{Outcome, Spectrum, TestId};
use testsift_localize::Formula;

use crate::partition::{Columns, Partition, TESTS_PER_THREAD};
use crate::{Error, Evidence, Metric};

/// Fitness this close to the best, relative to it, ties with it: the gap is rounding.
const TOLERANCE: f64 = 1e-12;
/// Near zero, the tolerance is relative to this instead.
const SMALLEST_SCALE: f64 = 1e-3;

pub(crate) const PARTS_OF_A_TEST: u32 = 100;

/// The candidate most worth judging.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pick {
    /// The test.
    pub test: TestId,
    /// What the metric gave it.
    pub fitness: f64,
}

/// The tests that have one verdict, and how many of them cover each column.
#[derive(Clone, Debug)]
pub(crate) struct Judged {
    pub(crate) tests: Vec<TestId>,
    pub(crate) counts: Vec<u32>,
}

/// The verdicts so far on the tests of one spectrum. A clone shares the coverage.
#[derive(Clone, Debug)]
pub struct Session<'a> {
    spectrum: &'a Spectrum,
    initial: Vec<TestId>,
    answers: Vec<(TestId, Outcome)>,
    is_candidate: Vec<bool>,
    pub(crate) weight: Formula,
    pub(crate) columns: Arc<Columns>,
    pub(crate) partition: Partition,
    pub(crate) failing: Judged,
    pub(crate) passing: Judged,
    pub(crate) initially_failing: Judged,
    /// The parts of a test judged to fail that count as passing.
    pub(crate) doubt: u32,
}

impl<'a> Session<'a> {
    /// Starts from the `initial` tests, with the outcomes that the spectrum gives them. Every other
    /// test is a candidate unless it was skipped, and its outcome is not looked at.
    pub fn new(
        spectrum: &'a Spectrum,
        initial: impl IntoIterator<Item = TestId>,
    ) -> Result<Self, Error> {
        Self::with_priors(spectrum, initial, &[])
    }

    /// Like [`new`](Self::new), with how suspicious each line is before any verdict, from 0 to 1.
    /// A line's weight and its score are multiplied by its prior. A missing prior is 1.
    pub fn with_priors(
        spectrum: &'a Spectrum,
        initial: impl IntoIterator<Item = TestId>,
        priors: &[f64],
    ) -> Result<Self, Error> {
        let mut initial: Vec<TestId> = initial.into_iter().collect();
        initial.sort_unstable();
        initial.dedup();
        let mut is_candidate: Vec<bool> = spectrum
            .tests()
            .iter()
            .map(|test| test.outcome != Outcome::Skipped)
            .collect();
        for id in &initial {
            let test = spectrum
                .tests()
                .get(id.index())
                .ok_or(Error::NotCandidate(id.index()))?;
            if !test.passed() && !test.failed() {
                return Err(Error::NoVerdict(test.name.clone()));
            }
            is_candidate[id.index()] = false;
        }
        if !initial.iter().any(|&id| spectrum.test(id).failed()) {
            return Err(Error::NoFailingTest);
        }

        let columns = Columns::new(spectrum, priors)?;
        let none = Judged {
            tests: Vec::new(),
            counts: vec![0; columns.matrix.columns()],
        };
        let mut session = Self {
            spectrum,
            initial: initial.clone(),
            answers: Vec::new(),
            is_candidate,
            weight: Formula::OCHIAI,
            partition: Partition::new(&columns, initial.iter().copied()),
            columns: Arc::new(columns),
            failing: none.clone(),
            passing: none.clone(),
            initially_failing: none,
            doubt: 0,
        };
        for test in initial {
            session.count(test, spectrum.test(test).outcome, 1);
        }
        session.initially_failing = session.failing.clone();
        Ok(session)
    }

    /// Makes the metrics weigh lines by this formula instead of Ochiai.
    pub fn weigh_by(&mut self, formula: Formula) {
        self.weight = formula;
    }

    /// Allows for mistaken answers: in weights and scores, this `share` of each test that is
    /// answered as failing counts as a passing test. It is rounded to hundredths.
    ///
    /// Few candidates really fail, so it is these answers that are most often mistakes.
    pub fn doubt(&mut self, share: f64) {
        self.doubt = (share.clamp(0.0, 1.0) * f64::from(PARTS_OF_A_TEST)).round() as u32;
    }

    /// The tests and lines.
    pub fn spectrum(&self) -> &'a Spectrum {
        self.spectrum
    }

    /// The tests that the session started from, in the order of the spectrum.
    pub fn initial(&self) -> &[TestId] {
        &self.initial
    }

    /// The answers so far, oldest first.
    pub fn answers(&self) -> &[(TestId, Outcome)] {
        &self.answers
    }

    /// The tests that can still be picked.
    pub fn candidates(&self) -> impl Iterator<Item = TestId> + '_ {
        self.spectrum
            .test_ids()
            .filter(|test| self.is_candidate[test.index()])
    }

    /// The candidate that `metric` rates best, if any is left.
    ///
    /// Values within 10⁻¹² of the best, relative to it, tie, and the first such test in the spectrum
    /// wins. NaN comes last.
    pub fn pick(&self, metric: &(impl Metric + ?Sized)) -> Option<Pick> {
        let evidence = Evidence::new(self);
        let rate = metric.rater(&evidence);
        let candidates: Vec<TestId> = self.candidates().collect();
        let picks: Vec<Pick> = (candidates.par_iter().with_min_len(TESTS_PER_THREAD))
            .map(|&test| Pick {
                test,
                fitness: rate(&evidence.candidate(test)),
            })
            .collect();

        let sign = if metric.is_minimised() { -1.0 } else { 1.0 };
        let best = picks
            .iter()
            .map(|pick| sign * pick.fitness)
            .fold(f64::NEG_INFINITY, f64::max);
        let least = best - TOLERANCE * best.abs().clamp(SMALLEST_SCALE, f64::MAX);
        picks
            .iter()
            .find(|pick| sign * pick.fitness >= least)
            .or(picks.first())
            .copied()
    }

    /// Takes a verdict on a candidate. Any outcome but passed or failed sets the test aside.
    pub fn answer(&mut self, test: TestId, verdict: Outcome) -> Result<(), Error> {
        match self.is_candidate.get_mut(test.index()) {
            Some(is_candidate @ true) => *is_candidate = false,
            _ => return Err(Error::NotCandidate(test.index())),
        }
        self.answers.push((test, verdict));
        if self.count(test, verdict, 1) {
            self.partition.refine(&self.columns, [test]);
        }
        Ok(())
    }

    /// Takes back the latest answer, and returns it.
    pub fn undo(&mut self) -> Option<(TestId, Outcome)> {
        let (test, verdict) = self.answers.pop()?;
        self.is_candidate[test.index()] = true;
        if self.count(test, verdict, -1) {
            let judged = self.failing.tests.iter().chain(&self.passing.tests);
            self.partition = Partition::new(&self.columns, judged.copied());
        }
        Some((test, verdict))
    }

    /// The score of each line under the verdicts so far, times its prior.
    pub fn scores(&self, formula: Formula) -> Vec<f64> {
        let by_group = Evidence::new(self).scores(formula);
        self.partition.spread(&self.columns, &by_group)
    }

    /// Adds a test to the counts of its verdict, or with a `step` of −1 removes the latest. False if
    /// the outcome is no verdict.
    fn count(&mut self, test: TestId, verdict: Outcome, step: i32) -> bool {
        let judged = match verdict {
            Outcome::Failed => &mut self.failing,
            Outcome::Passed => &mut self.passing,
            _ => return false,
        };
        if step > 0 {
            judged.tests.push(test);
        } else {
            judged.tests.pop();
        }
        for column in ones(self.columns.matrix.row(test.index())) {
            judged.counts[column] = judged.counts[column].saturating_add_signed(step);
        }
        true
    }
}
