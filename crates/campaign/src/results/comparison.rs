//! The conditions of one subject, side by side.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use serde::Serialize;
use testsift_stats::{MannWhitney, holm};

use super::curve::{Curve, Metric};
use crate::error::Error;

/// Curves of one subject, experiment and metric, each of another condition. There is at least one.
#[derive(Clone, Debug)]
pub struct Comparison {
    curves: Vec<Curve>,
}

/// A two-sided Mann-Whitney U test of one condition against another, at one time limit.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct LimitTest {
    /// The time limit in seconds.
    pub limit: u64,
    /// The condition that U and A12 are given for.
    pub condition: String,
    /// The condition that it is compared with.
    pub against: String,
    /// The number of trials of each.
    pub trials: (usize, usize),
    /// The number of pairs of trials that `condition` wins, ties counting half.
    pub u: f64,
    /// The share of pairs that it wins.
    pub a12: f64,
    /// The p-value: exact up to 30 trials each.
    pub p: f64,
    /// The p-value after Holm's correction over all tests of the comparison.
    pub p_holm: f64,
}

impl Comparison {
    /// Compares these curves, in this order. It is an error if they do not belong together.
    pub fn new(curves: Vec<Curve>) -> Result<Self, Error> {
        let first = curves.first().ok_or_else(no_results)?;
        let mut conditions = BTreeSet::new();
        for curve in &curves {
            if title(curve) != title(first) {
                return Err(Error::Mismatch(format!(
                    "cannot compare {} with {}: name files of one project, experiment and metric, \
                     or name their folder to have them grouped",
                    title(first),
                    title(curve)
                )));
            }
            if !conditions.insert(&curve.condition) {
                let (title, condition) = (title(curve), &curve.condition);
                return Err(Error::Mismatch(format!(
                    "{title} has the condition {condition} twice"
                )));
            }
        }
        Ok(Self { curves })
    }

    /// One comparison for each experiment, subject and metric that has a measured trial. It is an
    /// error if none has.
    pub fn group(curves: Vec<Curve>) -> Result<Vec<Self>, Error> {
        let mut groups: BTreeMap<_, Vec<Curve>> = BTreeMap::new();
        for curve in curves {
            let key = (
                curve.experiment.clone(),
                curve.subject.clone(),
                curve.metric,
            );
            groups.entry(key).or_default().push(curve);
        }
        let has_trials = |curves: &Vec<Curve>| curves.iter().any(|curve| curve.measured() > 0);
        groups.retain(|_, curves| has_trials(curves));
        if groups.is_empty() {
            return Err(no_results());
        }
        groups.into_values().map(Self::new).collect()
    }

    /// One curve per condition.
    pub fn curves(&self) -> &[Curve] {
        &self.curves
    }

    /// The subject of all curves.
    pub fn subject(&self) -> &str {
        &self.curves[0].subject
    }

    /// The experiment of all curves.
    pub fn experiment(&self) -> &str {
        &self.curves[0].experiment
    }

    /// The metric of all curves.
    pub fn metric(&self) -> Metric {
        self.curves[0].metric
    }

    /// Such as `Time Individual Line Coverage Percentage`, which names its CSV file and its plot.
    pub fn title(&self) -> String {
        title(&self.curves[0])
    }

    /// The limits at which any condition was measured, ascending.
    pub fn limits(&self) -> Vec<u64> {
        let limits: BTreeSet<u64> = self.curves.iter().flat_map(Curve::limits).collect();
        limits.into_iter().collect()
    }

    /// The limits at which every condition was measured, leaving aside those that never were.
    pub fn shared_limits(&self) -> Vec<u64> {
        let mut limits = self.limits();
        limits.retain(|limit| {
            self.measured()
                .all(|curve| curve.trials.contains_key(limit))
        });
        limits
    }

    /// Tests every other condition against `baseline`, at each limit that both have.
    pub fn tests(&self, baseline: &str) -> Vec<LimitTest> {
        let Some(baseline) = self.curve(baseline) else {
            return Vec::new();
        };
        let mut tests: Vec<LimitTest> = (self.curves.par_iter())
            .filter(|curve| curve.condition != baseline.condition)
            .flat_map_iter(|curve| {
                curve
                    .limits()
                    .filter_map(|limit| LimitTest::new(curve, baseline, limit))
            })
            .collect();
        let adjusted = holm(&tests.iter().map(|test| test.p).collect::<Vec<_>>());
        for (test, p_holm) in tests.iter_mut().zip(adjusted) {
            test.p_holm = p_holm;
        }
        tests
    }

    pub(super) fn measured(&self) -> impl Iterator<Item = &Curve> {
        self.curves.iter().filter(|curve| !curve.trials.is_empty())
    }

    pub(super) fn curve(&self, condition: &str) -> Option<&Curve> {
        self.measured().find(|curve| curve.condition == condition)
    }
}

impl LimitTest {
    fn new(curve: &Curve, against: &Curve, limit: u64) -> Option<Self> {
        let (first, second) = (curve.percentages(limit), against.percentages(limit));
        let test = MannWhitney::new(&first, &second)?;
        let p = test.p_value();
        Some(Self {
            limit,
            condition: curve.condition.clone(),
            against: against.condition.clone(),
            trials: (first.len(), second.len()),
            u: test.u(),
            a12: test.a12(),
            p,
            p_holm: p,
        })
    }
}

fn title(curve: &Curve) -> String {
    format!(
        "{} {} {} Coverage Percentage",
        curve.subject, curve.experiment, curve.metric
    )
}

fn no_results() -> Error {
    let message =
        "found no measured trial, and no file named Project_Experiment_Condition_Line.txt";
    Error::Mismatch(message.into())
}
