//! Judges orders by what the tests really do.

use std::collections::HashMap;
use std::path::Path;
use std::time::Duration;

use serde_json::{Value, json};
use testsift_core::{Outcome, TestId};
use testsift_coverage::{ReadOptions, read_outcomes, read_spectrum};
use testsift_prioritize::{Detection, Faults, Placed, Strategy, Suite};
use testsift_report::Table;
use testsift_report::plot::{Figure, LinePlot, Series};

use super::names::{Roster, pairs};
use crate::console::Console;
use crate::exit::{Exit, Failure};

/// The tests that take part in a judgement, by their index in the suite.
#[derive(Default)]
pub(super) struct Truth {
    tests: HashMap<usize, Run>,
}

#[derive(Default)]
pub(super) struct Run {
    pub(super) duration: Option<Duration>,
    pub(super) faults: Vec<u32>,
}

impl Truth {
    /// Nothing says which failures share a cause, so each counts as a fault of its own.
    pub(super) fn add_run(&mut self, test: usize, outcome: Outcome, duration: Option<Duration>) {
        if outcome != Outcome::Skipped {
            let faults = Vec::from_iter((outcome == Outcome::Failed).then_some(test as u32));
            self.tests.insert(test, Run { duration, faults });
        }
    }

    pub(super) fn of_report(
        path: &Path,
        roster: &mut Roster<'_>,
        console: &Console,
    ) -> Result<Self, Failure> {
        let report = read_outcomes(path)?;
        roster.check_fit(path, &report)?;
        let cases = if report.failures_only {
            // To add the unknown tests that fail, but not those that pass, would flatter the order.
            let matches = report.match_names(&roster.suite.names());
            if let Some(case) = matches.unmatched.first() {
                let (count, name) = (matches.unmatched.len(), case.full_name());
                console.warn(format_args!(
                    "failures of unknown tests are not counted: {count}, such as {name}"
                ));
            }
            matches.cases
        } else {
            roster.admit(&report)
        };
        let mut truth = Self::default();
        for (test, case) in cases.into_iter().enumerate() {
            match case {
                Some(case) => truth.add_run(test, case.outcome, case.duration),
                None if report.failures_only => truth.add_run(test, Outcome::Passed, None),
                None => {}
            }
        }
        Ok(truth)
    }

    /// From a spectrum in which a test covers the faults that it reveals.
    pub(super) fn of_faults(
        path: &Path,
        suite: &Suite<'_>,
        console: &Console,
    ) -> Result<Self, Failure> {
        let matrix = read_spectrum(path, &ReadOptions::default())?.spectrum;
        let ours = suite.names();
        let theirs: Vec<&str> = matrix.tests().iter().map(|test| &*test.name).collect();
        let pairs = pairs(&ours, &theirs);
        if pairs.is_empty() {
            let problem = format_args!("{} names none of the known tests", path.display());
            return Err(Failure::new(Exit::BadInput, problem));
        }
        let mut tests: HashMap<_, _> = (0..ours.len()).map(|test| (test, Run::default())).collect();
        let mut unknown = vec![true; theirs.len()];
        for (test, row) in pairs {
            let faults = matrix
                .row(TestId::new(row))
                .iter()
                .map(|id| id.index() as u32);
            tests.entry(test).or_default().faults.extend(faults);
            unknown[row] = false;
        }
        if let Some(row) = unknown.iter().position(|&unknown| unknown) {
            let (path, name) = (path.display(), theirs[row]);
            console.warn(format_args!(
                "{path} has unknown tests, such as {name}; they are not counted"
            ));
        }
        Ok(Self { tests })
    }

    pub(super) fn of(&self, test: usize) -> Option<&Run> {
        self.tests.get(&test)
    }
}

/// How soon each of several orders finds the faults.
pub(super) struct Verdict {
    pub(super) faults: usize,
    seconds: f64,
    /// The run stopped at its first failure, which leaves no share of faults to average.
    is_cut_short: bool,
    orders: Vec<(String, Detection)>,
}

impl Verdict {
    /// `None` if there is no fault to find.
    pub(super) fn new(
        truth: &Truth,
        suite: &Suite<'_>,
        orders: impl Iterator<Item = (String, Vec<Placed>)>,
        is_cut_short: bool,
    ) -> Option<Self> {
        let everyone = suite.order(Strategy::Recorded, 0).into_iter();
        let runs: Vec<(Placed, &Run)> = everyone
            .filter_map(|p| Some((p, truth.of(p.test)?)))
            .collect();
        let numbers: HashMap<usize, usize> = runs.iter().map(|(p, _)| p.test).zip(0..).collect();
        let faults = Faults::new(runs.iter().map(|(placed, run)| {
            let duration = run.duration.unwrap_or(placed.duration);
            (duration.as_secs_f64(), run.faults.iter().copied())
        }));
        let judge = |(name, order): (String, Vec<Placed>)| {
            let order = order.iter().filter_map(|placed| numbers.get(&placed.test));
            Some((name, faults.detection(order.copied())?))
        };
        Some(Self {
            faults: faults.count(),
            seconds: faults.total_seconds(),
            is_cut_short,
            orders: orders.map(judge).collect::<Option<_>>()?,
        })
    }

    fn score(&self, value: f64) -> Option<f64> {
        (!self.is_cut_short).then_some(value)
    }

    pub(super) fn table(&self) -> Table {
        let mut table = Table::new([
            "Order",
            "First failure",
            "After (s)",
            "Faults found",
            "APFD",
            "APFDc",
        ]);
        let shown = |value| {
            self.score(value)
                .map_or("-".into(), |value| format!("{value:.3}"))
        };
        for (name, detection) in &self.orders {
            let first = detection.curve.first();
            table.push([
                name.clone(),
                first.map_or("-".into(), |step| step.position.to_string()),
                first.map_or("-".into(), |step| format!("{:.4}", step.seconds)),
                format!("{} of {}", found(detection), self.faults),
                shown(detection.apfd),
                shown(detection.apfdc),
            ]);
        }
        table
    }

    pub(super) fn json(&self) -> Value {
        let order = |(name, detection): &(String, Detection)| {
            let first = detection.curve.first();
            json!({
                "technique": name,
                "first_failure": first.map(|step| json!({"rank": step.position, "seconds": step.seconds})),
                "found": found(detection),
                "apfd": self.score(detection.apfd),
                "apfdc": self.score(detection.apfdc),
            })
        };
        let orders: Vec<Value> = self.orders.iter().map(order).collect();
        json!({"faults": self.faults, "seconds": self.seconds, "orders": orders})
    }

    pub(super) fn figure(&self) -> Figure {
        let percent = |faults: usize| 100.0 * faults as f64 / self.faults as f64;
        let mut plot = LinePlot::new("Time in tests (s)", "Faults found (%)").include_y(100.0);
        for (index, (name, detection)) in self.orders.iter().enumerate() {
            let mut points = vec![(0.0, 0.0)];
            points.extend(
                detection
                    .curve
                    .iter()
                    .map(|s| (s.seconds, percent(s.faults))),
            );
            points.push((self.seconds, percent(found(detection))));
            let line =
                Series::new(format!("{name} (APFDc {:.3})", detection.apfdc), points).steps();
            plot = plot.series(if index == 0 { line } else { line.dashed() });
        }
        Figure::new(plot)
    }
}

fn found(detection: &Detection) -> usize {
    detection.curve.last().map_or(0, |step| step.faults)
}
