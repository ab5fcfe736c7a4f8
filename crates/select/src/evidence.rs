//! What a metric sees: the judged tests, the groups that they leave, and each candidate.

use testsift_core::{Spectrum, TestId};
use testsift_localize::{Formula, Tally};

use crate::Session;
use crate::partition::{Cell, Cut};
use crate::session::PARTS_OF_A_TEST;

/// Lines that exactly the same judged tests cover. The lines that none covers are a group too.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Group {
    /// How many lines it has.
    pub lines: u32,
    /// The sum of its lines' priors. In a session without priors, this equals `lines`.
    pub prior: f64,
    /// How many failing tests cover it.
    pub failed: u32,
    /// How many passing tests cover it.
    pub passed: u32,
}

/// The part of a [`Group`] that a candidate covers.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Overlap {
    /// An index into [`Evidence::groups`].
    pub group: usize,
    /// How many of the group's lines the candidate covers: at least one.
    pub lines: u32,
    /// The sum of those lines' priors.
    pub prior: f64,
}

/// A test, as it lies across the groups.
#[derive(Clone, Copy, Debug)]
pub struct Candidate<'a> {
    test: TestId,
    cuts: &'a [Cut],
    prior_per_mass: f64,
}

impl Candidate<'_> {
    /// Its row in the spectrum.
    pub fn test(&self) -> TestId {
        self.test
    }

    /// How many lines it covers.
    pub fn lines(&self) -> u32 {
        self.cuts.iter().map(|cut| cut.extent.lines).sum()
    }

    /// What it covers of each group that it reaches.
    #[inline]
    pub fn overlaps(&self) -> impl Iterator<Item = Overlap> + '_ {
        self.cuts.iter().map(|cut| Overlap {
            group: cut.group as usize,
            lines: cut.extent.lines,
            prior: f64::from(cut.extent.mass) * self.prior_per_mass,
        })
    }
}

/// What is known before a pick.
#[derive(Debug)]
pub struct Evidence<'a> {
    session: &'a Session<'a>,
    groups: Vec<Group>,
    prior_per_mass: f64,
    covered_cells: u64,
}

impl<'a> Evidence<'a> {
    pub(crate) fn new(session: &'a Session<'a>) -> Self {
        let prior_per_mass = 1.0 / f64::from(session.columns.full_mass);
        let groups = session.partition.cells.iter().map(|cell| Group {
            lines: cell.extent.lines,
            prior: f64::from(cell.extent.mass) * prior_per_mass,
            failed: session.failing.counts[cell.column],
            passed: session.passing.counts[cell.column],
        });
        let groups: Vec<Group> = groups.collect();
        let cells = |group: &Group| u64::from(group.lines) * u64::from(group.failed + group.passed);
        Self {
            session,
            covered_cells: groups.iter().map(cells).sum(),
            groups,
            prior_per_mass,
        }
    }

    /// All tests and lines. A metric must not look at the outcomes of the candidates.
    pub fn spectrum(&self) -> &'a Spectrum {
        self.session.spectrum()
    }

    /// The number of lines.
    pub fn lines(&self) -> u32 {
        self.spectrum().element_count() as u32
    }

    /// The tests judged to fail. There is at least one.
    pub fn failing(&self) -> &[TestId] {
        &self.session.failing.tests
    }

    /// The tests judged to pass.
    pub fn passing(&self) -> &[TestId] {
        &self.session.passing.tests
    }

    /// The groups, which between them hold each line once.
    pub fn groups(&self) -> &[Group] {
        &self.groups
    }

    /// How suspicious a line of each group is: its Ochiai score, unless the session
    /// [weighs by](Session::weigh_by) another formula.
    ///
    /// Weights are finite and not negative. Infinity becomes twice the largest finite score, and
    /// scores with a negative one among them are scaled to run from 0 to 1.
    pub fn weights(&self) -> Vec<f64> {
        let mut scores = self.scores(self.session.weight);
        let finite = scores.iter().copied().filter(|score| score.is_finite());
        let (lowest, highest) = finite.fold((0.0_f64, 0.5_f64), |(low, high), score| {
            (low.min(score), high.max(score))
        });
        for score in &mut scores {
            *score = score.max(lowest).min(2.0 * highest);
        }
        if lowest < 0.0 { scaled(scores) } else { scores }
    }

    /// Any test of the spectrum, judged or not. Panics if there is no such test.
    #[inline]
    pub fn candidate(&self, test: TestId) -> Candidate<'a> {
        Candidate {
            test,
            cuts: &self.session.partition.cuts[test.index()],
            prior_per_mass: self.prior_per_mass,
        }
    }

    pub(crate) fn scores(&self, formula: Formula) -> Vec<f64> {
        let (failing, passing) = (self.failing().len() as u32, self.passing().len() as u32);
        let doubt = self.session.doubt;
        // Formulas count whole tests, so under doubt they count parts of tests.
        let parts = if doubt == 0 { 1 } else { PARTS_OF_A_TEST };
        let shift = |failed: u32, passed: u32, certain: u32| {
            let moved = (failed - certain).saturating_mul(doubt);
            (
                failed.saturating_mul(parts) - moved,
                passed.saturating_mul(parts).saturating_add(moved),
            )
        };
        let certain = &self.session.initially_failing;
        let (failing, passing) = shift(failing, passing, certain.tests.len() as u32);
        let score = |(group, cell): (&Group, &Cell)| {
            let (failed, passed) = shift(group.failed, group.passed, certain.counts[cell.column]);
            formula.score(Tally::new(failed, passed, failing, passing))
        };
        self.groups
            .iter()
            .zip(&self.session.partition.cells)
            .map(score)
            .collect()
    }

    pub(crate) fn scaled_weights(&self) -> Vec<f64> {
        scaled(self.weights())
    }

    pub(crate) fn judged(&self) -> impl Iterator<Item = TestId> {
        self.failing().iter().chain(self.passing()).copied()
    }

    /// The ones in the judged tests' rows.
    pub(crate) fn covered_cells(&self) -> u64 {
        self.covered_cells
    }

    pub(crate) fn bits(&self, test: TestId) -> &'a [u64] {
        self.session.columns.matrix.row(test.index())
    }
}

/// From 0 for the lowest to 1 for the highest; all 1 if they are equal.
fn scaled(mut weights: Vec<f64>) -> Vec<f64> {
    let lowest = weights.iter().copied().fold(f64::INFINITY, f64::min);
    let range = weights.iter().copied().fold(lowest, f64::max) - lowest;
    for weight in &mut weights {
        *weight = if range > 0.0 {
            (*weight - lowest) / range
        } else {
            1.0
        };
    }
    weights
}
