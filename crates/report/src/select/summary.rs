//! The measures of many simulations, as rows.

use serde::Serialize;
use serde_json::{Value, json};
use testsift_engine::select::study::Accuracy;
use testsift_engine::select::summarize::Setting;

use crate::Table;

/// Rows that all have the same keys. They serialise as a list of objects.
#[derive(Clone, Debug, Serialize)]
pub struct SummaryRows(Vec<Value>);

impl SummaryRows {
    /// mAP and acc@n at these iterations or, if there are none, at all.
    pub fn of_measures(settings: &[Setting], at: &[usize]) -> Self {
        let mut rows = Vec::new();
        for setting in settings {
            let run = &setting.runs[0];
            let formula = if run.formula.is_empty() {
                "ochiai"
            } else {
                &run.formula
            };
            let projects = setting
                .by_project
                .iter()
                .map(|(name, it)| (name.as_str(), it));
            for (project, measures) in [("all", &setting.all)].into_iter().chain(projects) {
                let row = |iteration: Value, accuracy: &Accuracy| {
                    let within = |n| rounded(accuracy.within(n));
                    json!({
                        "metric": run.metric, "formula": formula, "time_budget": run.time_budget,
                        "noise": run.noise, "project": project, "iteration": iteration,
                        "runs": measures.runs, "bugs": rounded(accuracy.bugs), "map": accuracy.map,
                        "acc1": within(1), "acc3": within(3), "acc5": within(5), "acc10": within(10),
                    })
                };
                let curve = &measures.curve;
                let iterations = iterations(setting, at).into_iter();
                rows.extend(iterations.map(|it| row(it.into(), &curve[it.min(curve.len() - 1)])));
                rows.extend(measures.full.iter().map(|full| row("full".into(), full)));
            }
        }
        Self(rows)
    }

    /// The rank of each fault of each run, at these iterations or, if there are none, at all.
    pub fn of_faults(settings: &[Setting], at: &[usize]) -> Self {
        let mut rows = Vec::new();
        for setting in settings {
            for run in &setting.runs {
                for iteration in iterations(setting, at) {
                    rows.extend(run.ranks_at(iteration).iter().map(|rank| {
                        json!({
                            "Test Suite": run.suite, "Project": run.project, "Version": run.bug,
                            "Time Budget": run.time_budget, "Query Budget": iteration,
                            "Noise Probability": run.noise, "Rank": rank, "Metric": run.metric,
                        })
                    }));
                }
            }
        }
        Self(rows)
    }

    /// For people, the measures are rounded, and labels that all rows share are left out.
    pub fn table(&self, is_for_people: bool) -> Table {
        let rows = &self.0;
        let is_shown = |title: &&String| {
            let is_label = ["formula", "time_budget", "noise", "project"].contains(&title.as_str());
            !(is_for_people && is_label) || rows.iter().any(|row| row[title] != rows[0][title])
        };
        let titles = rows
            .first()
            .and_then(Value::as_object)
            .into_iter()
            .flat_map(|row| row.keys());
        let titles = Vec::from_iter(titles.filter(is_shown));
        let spell = |title: &str, cell: &Value| match (cell, cell.as_f64()) {
            (Value::String(text), _) => text.clone(),
            (_, Some(map)) if is_for_people && title == "map" => format!("{map:.3}"),
            (_, Some(bugs)) if is_for_people && title.starts_with("acc") => format!("{bugs:.1}"),
            (_, number) => number.map(|number| number.to_string()).unwrap_or_default(),
        };
        let mut table = Table::new(&titles);
        for row in rows {
            table.push(titles.iter().map(|&title| spell(title, &row[title])));
        }
        table
    }
}

fn iterations(setting: &Setting, at: &[usize]) -> Vec<usize> {
    match at {
        [] => (0..setting.all.curve.len()).collect(),
        chosen => chosen.to_vec(),
    }
}

/// Shares of bugs add up to whole numbers only nearly.
fn rounded(bugs: f64) -> f64 {
    (bugs * 1e6).round() / 1e6
}
