//! The paper's four tables, cut down to the projects and techniques at hand.

use std::cmp::Reverse;

use super::{Comparison, Metric, PAPER_PROJECTS, Standing, Technique, group};
use crate::ranking::TimeUse;

/// One of the paper's tables.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// `RQ1`, `RQ2`, `RQ3-1` or `RQ3-2`.
    pub name: &'static str,
    /// What it compares.
    pub title: &'static str,
    /// The name of the paper's figure of the same data, if there is one.
    pub figure: Option<&'static str>,
    /// The titles of the projects that have columns of their own.
    pub projects: Vec<String>,
    /// The rows, best first.
    pub rows: Vec<Technique>,
    /// The columns, each with a test of its own.
    pub series: Vec<Series>,
}

/// One metric of one variant of a [`Summary`]'s techniques.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Series {
    /// Such as `APMD` or `Div.`.
    pub name: String,
    /// What it measures.
    pub metric: Metric,
    /// One per row, where that variant has scores.
    pub cells: Vec<Option<Standing>>,
}

/// A series' name, its metric, and the technique for each row.
type Plan = (String, Metric, Vec<Technique>);

impl Comparison {
    /// The paper's tables that have any rows. Where it shows only APMDc and there is none, they
    /// show APMD.
    pub fn summaries(&self) -> Vec<Summary> {
        let Some(&main) = self.metrics.first() else {
            return Vec::new();
        };
        let (basic, peers) = (
            group::nonpeer(TimeUse::Ignore),
            group::peer(TimeUse::Ignore),
        );
        let finalists = group::finalists();
        let by_metric = |metrics: &[Metric], rows: &[Technique]| -> Vec<Plan> {
            let plan = |metric: &Metric| (metric.to_string(), *metric, rows.to_vec());
            metrics.iter().map(plan).collect()
        };
        let variants = [
            ("Basic", TimeUse::Ignore),
            ("Div.", TimeUse::Divide),
            ("Bt.", TimeUse::BreakTies),
        ];
        let by_variant = |variants: &[(&str, TimeUse)], rows: &[Technique]| -> Vec<Plan> {
            let plan = |&(name, time_use): &(&str, TimeUse)| {
                let techniques = rows.iter().map(|&row| Technique { time_use, ..row });
                (name.to_owned(), main, techniques.collect())
            };
            variants.iter().map(plan).collect()
        };
        let mut summaries = vec![
            Summary {
                figure: Some("RQ1"),
                projects: self.project_titles(),
                ..self.summary(
                    "RQ1",
                    "Basic, non-hybrid",
                    &basic,
                    by_metric(&self.metrics, &basic),
                )
            },
            Summary {
                figure: Some("RQ2"),
                ..self.summary(
                    "RQ2",
                    "Basic, hybrid",
                    &basic,
                    by_variant(&variants[1..], &basic),
                )
            },
            Summary {
                figure: Some("RQ3"),
                ..self.summary(
                    "RQ3-1",
                    "Peer-based, all",
                    &peers,
                    by_variant(&variants, &peers),
                )
            },
            Summary {
                projects: self.project_titles(),
                ..self.summary(
                    "RQ3-2",
                    "Summary",
                    &finalists,
                    by_metric(&[main], &finalists),
                )
            },
        ];
        summaries.retain(|summary| !summary.rows.is_empty());
        summaries
    }

    fn summary(
        &self,
        name: &'static str,
        title: &'static str,
        rows: &[Technique],
        plans: Vec<Plan>,
    ) -> Summary {
        let mut series: Vec<Series> = plans.into_iter().map(|plan| self.series(plan)).collect();
        series.retain(|series| series.cells.iter().any(Option::is_some));

        // Rows go by the averages as printed, unless there is no second one to break their ties.
        let scale = if series.len() > 1 { 1e3 } else { 1e15 };
        let averages = |row: usize| -> Vec<Option<i64>> {
            let printed = |cell: &Standing| (cell.average * scale).round() as i64;
            let cells = series.iter().map(|series| series.cells[row].as_ref());
            cells.map(|cell| cell.map(printed)).collect()
        };
        let mut order: Vec<usize> = (0..rows.len()).collect();
        order.retain(|&row| averages(row).iter().any(Option::is_some));
        order.sort_by_cached_key(|&row| Reverse(averages(row)));
        for series in &mut series {
            series.cells = order.iter().map(|&row| series.cells[row].take()).collect();
        }
        Summary {
            name,
            title,
            figure: None,
            projects: Vec::new(),
            rows: order.iter().map(|&row| rows[row]).collect(),
            series,
        }
    }

    fn series(&self, (name, metric, techniques): Plan) -> Series {
        let standings = self.standings(&techniques, metric);
        let cell = |technique| standings.iter().find(|s| s.technique == technique).cloned();
        Series {
            name,
            metric,
            cells: techniques.into_iter().map(cell).collect(),
        }
    }

    fn project_titles(&self) -> Vec<String> {
        let title = |project: &String| {
            let known = PAPER_PROJECTS.iter().find(|(name, _)| name == project);
            known.map_or_else(|| project.clone(), |&(_, title)| title.to_owned())
        };
        self.projects.iter().map(title).collect()
    }
}
