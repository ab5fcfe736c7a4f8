//! The measurements of the DigDog study, against what its scripts and SciPy make of them.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use assert_cmd::assert::Assert;
use serde_json::Value;

use super::{campaign, read, scratch};
use crate::program::{Printed, data, testsift};

fn plot(folder: &Path, options: &[&str], paths: &[&str]) -> Assert {
    let paths = paths.iter().map(|path| data("campaign").join(path));
    let mut command = testsift();
    command
        .current_dir(folder)
        .args(["campaign", "plot", "--image=svg"]);
    command.args(options).args(paths).assert()
}

/// Gives the number of files compared.
fn assert_expected(folder: &Path, set: &str) -> usize {
    let expected = data("campaign/expected").join(set);
    let names = fs::read_dir(&expected)
        .unwrap()
        .map(|entry| entry.unwrap().file_name());
    let names = names.map(|name| name.into_string().unwrap());
    (names.filter(|name| name.ends_with("Percentage.csv")))
        .inspect(|name| {
            assert_eq!(
                read(folder.join("csv"), name),
                read(&expected, name),
                "{set}/{name}"
            )
        })
        .count()
}

#[test]
#[ignore = "needs TESTSIFT_DATA"]
fn csv_files_match_byte_for_byte() {
    for (set, files) in [("final", 12), ("rerun", 4), ("noflags", 2)] {
        let folder = scratch();
        plot(folder.path(), &[], &[&format!("runs/{set}")]).success();
        assert_eq!(assert_expected(folder.path(), set), files);
    }
    let folder = scratch();
    for project in ["Chart", "Time"] {
        let file =
            |set, condition| format!("runs/{set}/{project}_Individual_{condition}_Branch.txt");
        let files = [
            file("small-tests", "Randoop"),
            file("final", "Randoop"),
            file("final", "Orienteering"),
        ];
        plot(
            folder.path(),
            &["-s", "-l"],
            &files.each_ref().map(String::as_str),
        )
        .success();
    }
    assert_eq!(
        assert_expected(&folder.path().join("smalltestData"), "small-tests"),
        2
    );
}

#[test]
#[ignore = "needs TESTSIFT_DATA"]
fn averages_match_from_csv_files_and_from_data_files() {
    let (expected, runs) = (data("campaign/expected/final"), data("campaign/runs/final"));
    let check = |arguments: Vec<std::path::PathBuf>, name: &str| {
        let folder = scratch();
        let mut command = testsift();
        command
            .current_dir(&folder)
            .args(["campaign", "table"])
            .args(arguments)
            .assert()
            .success();
        assert_eq!(read(&folder, "csv/Average.csv"), read(&expected, name));
    };
    let prefixes = |projects: &[&str], experiment| {
        projects
            .iter()
            .map(|project| expected.join(format!("{project} {experiment}")))
            .collect()
    };
    check(
        prefixes(&["Chart", "Lang", "Math", "Time"], "Individual"),
        "Average.csv",
    );
    check(
        prefixes(&["Chart", "Time"], "Complete"),
        "CompleteAverage.csv",
    );
    check(vec![runs.clone()], "Average.csv");
    check(vec![runs, "-c".into()], "CompleteAverage.csv");
}

#[test]
#[ignore = "needs TESTSIFT_DATA"]
fn statistics_agree_with_scipy() {
    let json = plot(scratch().path(), &["--format=json"], &["runs/final"])
        .success()
        .json();
    let find = |list: &Value, wanted: &[(&str, Value)]| {
        let is_wanted = |item: &&Value| wanted.iter().all(|(key, value)| item[key] == *value);
        list.as_array()
            .unwrap()
            .iter()
            .find(is_wanted)
            .unwrap()
            .clone()
    };
    let reader = csv::Reader::from_path(data("campaign/expected/final/versus-randoop.csv"));
    let rows: Vec<HashMap<String, String>> =
        reader.unwrap().deserialize().map(Result::unwrap).collect();
    assert_eq!(rows.len(), 298);
    for row in rows {
        let text = |column: &str| Value::from(&*row[column]);
        let labels = [
            ("subject", text("project")),
            ("experiment", text("experiment")),
            ("metric", text("metric")),
        ];
        let comparison = find(&json["comparisons"], &labels);
        let [condition, limit] = [
            ("condition", text("condition")),
            ("limit", row["time"].parse().unwrap()),
        ];
        let test = find(&comparison["tests"], &[condition.clone(), limit.clone()]);
        let point = find(
            &find(&comparison["conditions"], &[condition])["points"],
            &[limit],
        );
        for (ours, column, tolerance) in [
            (&test["u"], "u", 0.0),
            (&test["a12"], "a12", 1e-6),
            (&test["p"], "p_exact", 1e-9),
            (&point["median"], "median", 1e-6),
            (&point["trials"], "n", 0.0),
        ] {
            let difference = ours.as_f64().unwrap() - row[column].parse::<f64>().unwrap();
            assert!(
                difference.abs() <= tolerance,
                "{column} is {ours} in {row:?}"
            );
        }
    }
}

#[test]
#[ignore = "needs TESTSIFT_DATA"]
fn irregular_files_are_read_or_refused_at_their_row() {
    for (case, code, message) in [
        ("restart", 0, ":1: skipped `TIME 50`"),
        ("interrupted", 0, "skipped `TIME 300`"),
        ("appended", 0, "totals range from 519 to 52104"),
        ("blank-lines", 0, "skipped `TIME 5`"),
        ("missing-value", 3, "Branch.txt:153: a blank row"),
        (
            "zero-and-blank",
            3,
            "Branch.txt:2: 19153 covered is more than the total of 9891",
        ),
    ] {
        let folder = scratch();
        let run = plot(
            folder.path(),
            &["--write-data=clean"],
            &[&format!("irregular/{case}")],
        )
        .code(code);
        assert!(run.err().contains(message), "{case}: {}", run.err());
        if code == 0 {
            let again = campaign(&folder, "plot clean --image=svg").success();
            assert_eq!(again.out(), run.out());
            assert!(!again.err().contains("skipped"));
        }
    }
}
