//! Studies and their reports.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use super::prioritize;
use crate::program::{Printed, copy_of, data};

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(path).unwrap()
}

#[test]
fn a_report_agrees_with_its_study() {
    let folder = copy_of("testdata/prioritize/dataset");
    let run = |arguments| prioritize(folder.path(), arguments).assert().success();
    let study =
        run("study --project=depot --tcps=final --nrun=4 --metric=APMD --format json").json();
    let report = run("report --logdir=logs --tcps=final --figures svg --format json").json();
    assert_eq!(report.as_array().unwrap().len(), 6);
    for entry in report.as_array().unwrap() {
        let mut studied = study.as_array().unwrap().iter();
        let studied = studied.find(|other| other["technique"] == entry["technique"]);
        let mean = studied.unwrap()["means"]["APMD"].as_f64().unwrap();
        assert!(
            (mean - entry["average"].as_f64().unwrap()).abs() < 1e-12,
            "{entry}"
        );
    }
    for file in [
        "prioData/APMD-perproj.tsv",
        "hsdTable/APMD-perrun-final.tsv",
        "figures/RQ1.svg",
        "figures/RQ2.svg",
        "figures/RQ3.svg",
    ] {
        assert!(
            folder.path().join("prioResult").join(file).is_file(),
            "{file}"
        );
    }
}

#[test]
fn missing_files_are_named_before_any_work() {
    let folder = copy_of("testdata/prioritize/dataset");
    fs::remove_dir_all(folder.path().join("testInfo/irDoc/low")).unwrap();
    let study = |arguments| prioritize(folder.path(), arguments).assert();
    let message = study("study --tcps nonpeer").code(3).err();
    assert!(message.contains("depot.json, for ir_test_low"), "{message}");
    assert!(!folder.path().join("logs").exists());

    let table = study("study --tcps nonpeer --skip-missing").success().out();
    assert_eq!(table.lines().count(), 1 + 15);
    assert!(
        study("study --project shed")
            .code(2)
            .err()
            .contains("choose from depot")
    );
}

#[test]
#[ignore = "needs TESTSIFT_DATA"]
fn the_released_results_give_the_papers_tables_and_letters() {
    let folder = TempDir::new().unwrap();
    let mut report = prioritize(folder.path(), "report --format paper --outdir .");
    let tables = report.arg(data("ctest/released")).assert().success().out();
    assert_eq!(tables, read(data("ctest/released/paper-tables.txt")));

    let sorted = |table: String| {
        let mut rows: Vec<String> = table.lines().map(str::to_owned).collect();
        rows.sort();
        rows
    };
    let expected = fs::read_dir(data("ctest/hsd")).unwrap();
    let names = expected.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let names: Vec<String> = names.filter(|name| name.ends_with(".tsv")).collect();
    assert_eq!(names.len(), 9);
    for name in names {
        let actual = read(folder.path().join("hsdTable").join(&name));
        assert_eq!(
            sorted(actual),
            sorted(read(data("ctest/hsd").join(&name))),
            "{name}"
        );
    }
}

#[test]
#[ignore = "needs TESTSIFT_DATA"]
fn the_originals_log_gives_its_six_tables() {
    let (folder, original) = (TempDir::new().unwrap(), data("ctest/quickstart"));
    let mut report = prioritize(
        folder.path(),
        "report --tcps=fast --nrun=10 --outdir . --logdir",
    );
    report.arg(&original).assert().success();
    for metric in ["APMDc", "APMD"] {
        for (place, kind) in [
            ("prioData", "perrun"),
            ("prioData", "perproj"),
            ("hsdTable", "perrun-fast"),
        ] {
            let name = format!("{metric}-{kind}.tsv");
            let tables = [folder.path().join(place), original.clone()].map(|f| read(f.join(&name)));
            let [actual, expected] = [0, 1].map(|i| Vec::from_iter(tables[i].split(['\t', '\n'])));
            assert_eq!(actual.len(), expected.len(), "{name}");
            for (actual, expected) in actual.into_iter().zip(expected) {
                match (actual.parse::<f64>(), expected.parse::<f64>()) {
                    (Ok(actual), Ok(expected)) => assert!((actual - expected).abs() < 1e-14),
                    _ => assert_eq!(actual, expected),
                }
            }
        }
    }
}
