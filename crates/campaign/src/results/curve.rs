//! The trials of one condition on one subject, by time limit.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;
use testsift_stats::{mean, mean_interval, median};

use super::warning::DataWarning;
use crate::record::{Count, Measurement, Record};

/// What is counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[non_exhaustive]
pub enum Metric {
    /// Lines.
    Line,
    /// Branches.
    Branch,
}

impl Metric {
    pub(crate) const ALL: [Self; 2] = [Self::Line, Self::Branch];

    fn of(self, measurement: &Measurement) -> Count {
        match self {
            Self::Line => measurement.lines,
            Self::Branch => measurement.branches,
        }
    }
}

impl fmt::Display for Metric {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Line => "Line",
            Self::Branch => "Branch",
        })
    }
}

/// The coverage that one condition reached on one subject: the content of a data file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Curve {
    /// The subject, or project.
    pub subject: String,
    /// `Individual` or `Complete`.
    pub experiment: String,
    /// The condition.
    pub condition: String,
    /// What is counted.
    pub metric: Metric,
    /// What was odd about the file, but did not prevent reading it.
    pub warnings: Vec<DataWarning>,
    /// No list is empty, and no total is 0.
    pub(super) trials: BTreeMap<u64, Vec<Count>>,
    pub(super) failed: usize,
}

/// The trials at one time limit, in percent.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Point {
    /// The time limit in seconds.
    pub limit: u64,
    /// How many trials were measured.
    pub trials: usize,
    /// Their mean.
    pub mean: f64,
    /// Their median.
    pub median: f64,
    /// The 95% confidence interval of the mean, cut to 0 to 100; `None` for a single trial.
    pub interval: Option<(f64, f64)>,
}

impl Curve {
    /// A line curve and a branch curve for each experiment, subject and condition among the records.
    /// A condition whose trials all failed has curves with no limits.
    pub(crate) fn from_records(records: &[Record]) -> Vec<Self> {
        let mut curves = BTreeMap::new();
        for (record, metric) in records
            .iter()
            .flat_map(|r| Metric::ALL.map(|metric| (r, metric)))
        {
            let cell = &record.cell;
            let key = (&cell.experiment, &cell.subject, &cell.condition, metric);
            let curve = curves.entry(key).or_insert_with(|| {
                Self::empty(&cell.subject, &cell.experiment, &cell.condition, metric)
            });
            match record
                .measurement()
                .map(|measurement| metric.of(measurement))
            {
                Some(Count { total: 0, .. }) => {}
                Some(count) => curve.trials.entry(cell.limit).or_default().push(count),
                None => curve.failed += 1,
            }
        }
        curves.into_values().collect()
    }

    pub(super) fn empty(subject: &str, experiment: &str, condition: &str, metric: Metric) -> Self {
        Self {
            subject: subject.to_owned(),
            experiment: experiment.to_owned(),
            condition: condition.to_owned(),
            metric,
            warnings: Vec::new(),
            trials: BTreeMap::new(),
            failed: 0,
        }
    }

    /// The time limits with a measured trial, ascending.
    pub fn limits(&self) -> impl Iterator<Item = u64> {
        self.trials.keys().copied()
    }

    /// How many trials were measured.
    pub fn measured(&self) -> usize {
        self.trials.values().map(Vec::len).sum()
    }

    /// How many trials failed. Data files do not say, so for them it is 0.
    pub fn failed(&self) -> usize {
        self.failed
    }

    /// Each trial's coverage at a limit, as a percentage of its own total.
    pub fn percentages(&self, limit: u64) -> Vec<f64> {
        let trials = self.trials.get(&limit).into_iter().flatten();
        trials.filter_map(|count| count.percent()).collect()
    }

    /// The summary of the trials at a limit, if there are any.
    pub fn point(&self, limit: u64) -> Option<Point> {
        let sample = self.percentages(limit);
        Some(Point {
            limit,
            trials: sample.len(),
            mean: mean(&sample)?,
            median: median(&sample)?,
            interval: mean_interval(&sample, 0.95)
                .map(|interval| (interval.low.max(0.0), interval.high.min(100.0))),
        })
    }

    /// The summary at each limit.
    pub fn points(&self) -> Vec<Point> {
        self.limits()
            .filter_map(|limit| self.point(limit))
            .collect()
    }

    /// The area under the line through the means at these ascending limits, divided by the time
    /// that they span: a percentage. With one limit it is the mean there.
    pub fn area(&self, limits: &[u64]) -> Option<f64> {
        let point = |&limit: &u64| Some((limit as f64, mean(&self.percentages(limit))?));
        let points: Vec<(f64, f64)> = limits.iter().map(point).collect::<Option<_>>()?;
        let (first, last) = (points.first()?, points.last()?);
        let trapezoids = points
            .array_windows()
            .map(|[a, b]| (b.0 - a.0) * (a.1 + b.1) / 2.0);
        Some(if last.0 > first.0 {
            trapezoids.sum::<f64>() / (last.0 - first.0)
        } else {
            first.1
        })
    }
}
