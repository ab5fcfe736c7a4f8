//! The reference runs of the FDG artifact, and its published tables.

use std::collections::HashMap;

use serde_json::Value;

use crate::program::{Printed, data, testsift};

type Row = HashMap<String, String>;

fn rows(file: &str) -> Vec<Row> {
    let reader = csv::Reader::from_path(data(&format!("selection/{file}"))).unwrap();
    reader.into_deserialize().map(Result::unwrap).collect()
}

fn select(arguments: &[&str]) -> Value {
    let mut command = testsift();
    command
        .current_dir(data("selection"))
        .arg("select")
        .args(arguments)
        .args(["--format", "json"]);
    command.assert().success().json()
}

fn spaced(ranks: &Value) -> String {
    ranks
        .as_array()
        .unwrap()
        .iter()
        .map(Value::to_string)
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
#[ignore = "needs TESTSIFT_DATA"]
fn every_metric_picks_and_ranks_as_the_reference_does() {
    for subject in ["lang-1-class", "lang-8-class", "lang-1", "time-4"] {
        let mut expected = rows(&format!("{subject}/reference.csv"));
        let full = expected.pop().unwrap();
        let metrics: Vec<&str> = expected
            .iter()
            .step_by(11)
            .map(|row| row["metric"].as_str())
            .collect();
        let (spectrum, faults) = (
            format!("{subject}/spectrum.csv.gz"),
            format!("{subject}/faults.txt"),
        );
        let json = select(&[
            "simulate",
            &spectrum,
            "--faults",
            &faults,
            "--initial",
            &expected[0]["test"],
            "-b",
            "10",
            "-s",
            &metrics.join(","),
        ]);
        assert_eq!(spaced(&json["full_ranks"]), full["ranks"]);

        let runs = json["runs"].as_array().unwrap();
        let iterations: Vec<&Value> = runs
            .iter()
            .flat_map(|run| run["iterations"].as_array().unwrap())
            .collect();
        assert_eq!((iterations.len(), expected.len()), (12 * 11, 12 * 11));
        for (iteration, row) in iterations.into_iter().zip(&expected) {
            let context = format!("{subject}: {iteration} for {row:?}");
            assert!(
                iteration["test"] == row["test"] && spaced(&iteration["ranks"]) == row["ranks"],
                "{context}"
            );
            if let Ok(fitness) = row["fitness"].parse::<f64>() {
                assert!(
                    (iteration["fitness"].as_f64().unwrap() - fitness).abs()
                        <= 1e-11 * fitness.abs(),
                    "{context}"
                );
            }
        }
    }
}

#[test]
#[ignore = "needs TESTSIFT_DATA"]
fn the_published_runs_give_the_published_tables() {
    let studies = [
        ("rq1", "iteration", &["metric", "project"][..]),
        ("rq2-4", "queries", &["metric", "time_budget", "noise"][..]),
    ];
    for (study, iteration, labels) in studies {
        let json = select(&[
            "summarize",
            &format!("published/{study}.csv.gz"),
            "--by-project",
        ]);
        for row in rows(&format!("published/{study}-summary.csv")) {
            let is_same = |ours: &Value, title: &str| {
                ours == &row[title]
                    || ours
                        .as_f64()
                        .is_some_and(|ours| row[title].parse() == Ok(ours))
            };
            let is_row = |ours: &&Value| {
                is_same(&ours["iteration"], iteration)
                    && labels.iter().all(|label| is_same(&ours[label], label))
            };
            let ours = json
                .as_array()
                .unwrap()
                .iter()
                .find(is_row)
                .unwrap_or_else(|| panic!("{row:?} is missing"));
            for (measure, tolerance) in [
                ("map", 1e-6),
                ("acc1", 1e-4),
                ("acc3", 1e-4),
                ("acc5", 1e-4),
                ("acc10", 1e-4),
            ] {
                let gap = ours[measure].as_f64().unwrap() - row[measure].parse::<f64>().unwrap();
                assert!(gap.abs() < tolerance, "{measure} of {ours} for {row:?}");
            }
        }
    }
}
