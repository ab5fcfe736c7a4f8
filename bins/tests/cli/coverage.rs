//! `testsift coverage show`, `convert` and `merge`.

use std::fs;

use assert_cmd::Command;
use serde_json::json;

use crate::program::{Printed, copy_of, repository, testsift};

fn coverage(arguments: &str) -> Command {
    let mut command = testsift();
    command.current_dir(repository("testdata/coverage"));
    command.arg("coverage").args(arguments.split(' '));
    command
}

#[test]
fn show_gives_null_where_the_format_does_not_say() {
    for (input, expected) in [
        ("stored/gzoltar", json!(["gzoltar", 4, 1, 1, 7, 7])),
        ("fares/tests.info", json!(["lcov", 4, null, 1, 7, 7])),
        (
            "fares/tests.info --outcomes fares/junit.xml",
            json!(["lcov", 4, 1, 1, 7, 7]),
        ),
        (
            "runs/jacoco.xml",
            json!(["jacoco-xml", null, null, 1, 3, 2]),
        ),
        (
            "fares/junit.xml",
            json!(["junit-xml", 4, 1, null, null, null]),
        ),
    ] {
        let shown = coverage(&format!("show {input} --format json"))
            .assert()
            .success()
            .json();
        let keys = ["format", "tests", "failing", "files", "elements", "covered"];
        assert_eq!(
            json!(keys.map(|key| shown.get(key).unwrap())),
            expected,
            "{input}"
        );
    }
}

#[test]
fn show_leaves_out_for_people_what_is_not_known() {
    let shown = coverage("show fares/junit.xml").assert().success().out();
    assert_eq!(
        shown,
        "format     tests  failing  skipped\njunit-xml      4        1        0\n"
    );
}

#[test]
fn convert_still_writes_the_stored_samples() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["fares.tcm", "fares.csv", "fares.info"] {
        let written = folder.path().join(name);
        coverage("convert fares/tests.info --outcomes fares/junit.xml -o")
            .arg(&written)
            .assert()
            .success();
        let stored = repository("testdata/coverage/stored").join(name);
        assert_eq!(
            fs::read(written).unwrap(),
            fs::read(stored).unwrap(),
            "{name}"
        );
    }
}

#[test]
fn merge_joins_formats_and_takes_outcomes_for_the_whole_run() {
    let folder = copy_of("testdata/coverage/fares");
    let file = |name: &str| folder.path().join(name);
    fs::write(
        file("more.csv"),
        "test,src/fare.py:14,src/zones.py:2\ntest_zones,1,1\n",
    )
    .unwrap();
    fs::write(file("failing"), "test_senior\ntest_zones\n").unwrap();
    let merge = "coverage merge tests.info more.csv --outcomes failing -o all.sift";
    let merged = testsift()
        .current_dir(folder.path())
        .args(merge.split(' '))
        .assert()
        .success();
    assert_eq!(
        merged.err(),
        "note: wrote all.sift (tests: 5, failing: 2, elements: 8)\n"
    );
}

#[test]
fn each_cause_of_failure_has_its_code_and_message() {
    for (arguments, code, message) in [
        ("show missing.info", 1, "missing.info: "),
        ("show fares/src/fare.py", 3, "fare.py:1: not coverage"),
        ("show runs/go.out --from jacoco", 3, "go.out:"),
        ("convert stored/fares.sift -o out.xyz", 2, "add --to"),
        (
            "convert runs/go.out -o out.sift",
            3,
            "testsift coverage collect",
        ),
        ("convert fares/tests.info -o out.tcm", 3, "--outcomes"),
        (
            "convert stored/fares.sift -o stored/fares.csv/out.csv",
            1,
            "out.csv: ",
        ),
    ] {
        let error = coverage(arguments).assert().code(code).err();
        assert!(error.contains(message), "{arguments}: {error}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    coverage("convert stored/fares.sift --to csv -o /dev/full")
        .assert()
        .code(1);
}

#[test]
fn names_in_warnings_cannot_drive_the_terminal() {
    let folder = tempfile::tempdir().unwrap();
    let failing = folder.path().join("failing");
    fs::write(&failing, "test_senior\n\u{1b}]0;title\u{7}\n").unwrap();
    let warning = coverage("show fares/tests.info --outcomes")
        .arg(failing)
        .assert()
        .success()
        .err();
    assert!(
        warning.contains(r"no coverage (1 failing): \u{1b}]0;title\u{7}"),
        "{warning}"
    );
}
