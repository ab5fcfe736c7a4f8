//! The statistics of some comparisons, as JSON and as tables.

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;
use testsift_campaign::{Comparison, LimitTest, Metric, Point, Verdict};
use testsift_report::Table;
use testsift_stats::Effect;

use super::decimal;

#[derive(Serialize)]
pub(super) struct Findings<'a> {
    /// One for each experiment and metric, over all its subjects.
    pub(super) verdicts: Vec<Judgement<'a>>,
    pub(super) comparisons: Vec<Finding<'a>>,
}

#[derive(Serialize)]
pub(super) struct Judgement<'a> {
    experiment: &'a str,
    metric: Metric,
    subjects: Vec<&'a str>,
    winner: Option<String>,
    pub(super) summary: String,
    #[serde(flatten)]
    verdict: Verdict,
}

/// One subject, experiment and metric.
#[derive(Serialize)]
pub(super) struct Finding<'a> {
    #[serde(skip)]
    pub(super) comparison: &'a Comparison,
    subject: &'a str,
    experiment: &'a str,
    metric: Metric,
    conditions: Vec<Condition<'a>>,
    tests: Vec<LimitTest>,
    pub(super) verdict: Judgement<'a>,
}

#[derive(Serialize)]
struct Condition<'a> {
    condition: &'a str,
    measured: usize,
    failed: usize,
    area: Option<f64>,
    points: Vec<Point>,
}

impl<'a> Findings<'a> {
    /// Without a `baseline`, each comparison's is its first condition.
    pub(super) fn new(comparisons: &'a [Comparison], baseline: Option<&str>) -> Self {
        let mut groups: BTreeMap<_, Vec<&Comparison>> = BTreeMap::new();
        for comparison in comparisons {
            groups
                .entry((comparison.experiment(), comparison.metric()))
                .or_default()
                .push(comparison);
        }
        Self {
            verdicts: groups.values().map(|group| Judgement::new(group)).collect(),
            comparisons: comparisons
                .iter()
                .map(|comparison| Finding::new(comparison, baseline))
                .collect(),
        }
    }
}

impl<'a> Judgement<'a> {
    fn new(comparisons: &[&'a Comparison]) -> Self {
        let verdict = Verdict::new(comparisons.iter().copied());
        Self {
            experiment: comparisons[0].experiment(),
            metric: comparisons[0].metric(),
            subjects: comparisons
                .iter()
                .map(|comparison| comparison.subject())
                .collect(),
            winner: verdict.winner().map(str::to_owned),
            summary: verdict.to_string(),
            verdict,
        }
    }

    /// Such as `Line coverage of Chart, Time (Individual)`.
    pub(super) fn heading(&self) -> String {
        format!(
            "{} coverage of {} ({})",
            self.metric,
            self.subjects.join(", "),
            self.experiment
        )
    }

    pub(super) fn pairs(&self) -> Table {
        let standings = &self.verdict.standings;
        let area = |name: &str| {
            decimal(
                standings
                    .iter()
                    .find(|s| s.condition == name)
                    .map(|s| s.area),
            )
        };
        let mut table = Table::new([
            "Condition",
            "Area (%)",
            "Against",
            "Its area (%)",
            "A12",
            "Effect",
            "p",
            "p (Holm)",
            "Significant",
        ]);
        for pair in &self.verdict.pairs {
            table.push([
                pair.condition.clone(),
                area(&pair.condition),
                pair.against.clone(),
                area(&pair.against),
                decimal(Some(pair.a12)),
                Effect::of(pair.a12).to_string(),
                p_value(pair.p),
                p_value(pair.p_holm),
                if pair.is_significant() { "yes" } else { "no" }.to_owned(),
            ]);
        }
        table
    }

    pub(super) fn has_pairs(&self) -> bool {
        !self.verdict.pairs.is_empty()
    }
}

impl<'a> Finding<'a> {
    fn new(comparison: &'a Comparison, baseline: Option<&str>) -> Self {
        let (curves, shared_limits) = (comparison.curves(), comparison.shared_limits());
        let conditions = curves.iter().map(|curve| Condition {
            condition: &curve.condition,
            measured: curve.measured(),
            failed: curve.failed(),
            area: curve.area(&shared_limits),
            points: curve.points(),
        });
        let first = curves.iter().find(|curve| curve.measured() > 0);
        let baseline = baseline.or(first.map(|curve| curve.condition.as_str()));
        Self {
            comparison,
            subject: comparison.subject(),
            experiment: comparison.experiment(),
            metric: comparison.metric(),
            conditions: conditions.collect(),
            tests: comparison.tests(baseline.unwrap_or_default()),
            verdict: Judgement::new(&[comparison]),
        }
    }

    fn area_rows(&self) -> Vec<Vec<String>> {
        let row = |entry: &Condition<'_>| {
            let counts = [entry.measured, entry.failed].map(|count| count.to_string());
            [
                &[entry.condition.to_owned()],
                &counts[..],
                &[decimal(entry.area)],
            ]
            .concat()
        };
        self.conditions.iter().map(row).collect()
    }

    fn limit_rows(&self) -> Vec<Vec<String>> {
        let tests: HashMap<_, _> = (self.tests.iter())
            .map(|test| ((&test.condition[..], test.limit), test))
            .collect();
        let mut rows = Vec::new();
        for Condition {
            condition, points, ..
        } in &self.conditions
        {
            for point in points {
                let (low, high) = point.interval.unzip();
                let mut row = vec![
                    condition.to_string(),
                    point.limit.to_string(),
                    point.trials.to_string(),
                ];
                row.extend([Some(point.mean), low, high, Some(point.median)].map(decimal));
                if let Some(test) = tests.get(&(condition, point.limit)) {
                    row.extend([
                        test.against.clone(),
                        test.u.to_string(),
                        decimal(Some(test.a12)),
                    ]);
                    row.extend([test.p, test.p_holm].map(p_value));
                }
                rows.push(row);
            }
        }
        rows
    }
}

/// What a row of a table stands for.
#[derive(Clone, Copy)]
pub(super) enum Rows {
    Conditions,
    Limits,
}

impl Rows {
    /// Rows name their subject, experiment and metric if `labelled` is set.
    pub(super) fn table(self, findings: &[Finding<'_>], labelled: bool) -> Table {
        let titles: &[&str] = match self {
            Self::Conditions => &["Condition", "Measured", "Failed", "Area (%)"],
            Self::Limits => &[
                "Condition",
                "Limit (s)",
                "Trials",
                "Mean (%)",
                "95% from",
                "95% to",
                "Median (%)",
                "Against",
                "U",
                "A12",
                "p",
                "p (Holm)",
            ],
        };
        let labels = if labelled { 3 } else { 0 };
        let mut table = Table::new(
            ["Subject", "Experiment", "Metric"]
                .iter()
                .take(labels)
                .chain(titles),
        );
        for finding in findings {
            let label = [
                finding.subject,
                finding.experiment,
                &finding.metric.to_string(),
            ]
            .map(String::from);
            let rows = match self {
                Self::Conditions => finding.area_rows(),
                Self::Limits => finding.limit_rows(),
            };
            for row in rows {
                table.push(label[..labels].iter().chain(&row));
            }
        }
        table
    }
}

fn p_value(p: f64) -> String {
    if p < 0.0001 {
        format!("{p:.1e}")
    } else {
        format!("{p:.4}")
    }
}
