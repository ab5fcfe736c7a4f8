//! CTest, against the real CMake and compilers.

use std::path::Path;

use testsift_core::Outcome;

use super::project::{Places, Project, rows};
use super::{assert_flaky_is_set_aside, ended, named, troubled};
use crate::program::Printed;

#[test]
#[ignore = "needs CMake and GCC"]
fn ctest_example() {
    let project = Project::new("examples/c-roman");
    project.assert_finds_fault(&[], 4, Some("roman_value"));
    project.assert_shards_add_up(|_| {});
    let order = ["nonsense", "one", "difference", "sum"];
    project.assert_runs_in_order(&order);
    project.assert_stops_early(&order);
    project.assert_build_fails("src/roman.c");
}

#[test]
#[ignore = "needs CMake, GCC and GoogleTest"]
fn ctest_troubles() {
    let project = Project::new("testdata/troubles/ctest");
    assert_flaky_is_set_aside(&project, "flaky", |_| {});
    let spectrum = project.collect(troubled).spectrum;
    assert_eq!(
        ended(&spectrum, Outcome::Failed),
        "Throws aborts crashes hangs overflows"
    );
    assert_eq!(
        ended(&spectrum, Outcome::Passed),
        "Pops expected flaky left prepare prepared"
    );
    assert_eq!(
        ended(&spectrum, Outcome::Skipped),
        "DISABLED_Waits Skips skipped"
    );
    for (test, present, absent) in [
        ("crashes", "before the crash", "after the crash"),
        ("aborts", "before the abort", "crash"),
        ("overflows", "in the overflow", "abort"),
        ("hangs", "in the hang", "overflow"),
        ("cases/Stack.Throws", "before the throw", "after the throw"),
    ] {
        project.assert_covers(&spectrum, test, present, absent);
    }
    project.assert_fails_at(named(&spectrum, "crashes"), "SegFault", "*pointer");
    project.assert_fails_at(named(&spectrum, "aborts"), "aborted", "abort()");
    assert!(
        spectrum
            .elements()
            .any(|element| element.function == Some("store::Stack::pop"))
    );

    let alone = project.collect(|options| options.only = Some(vec!["prepared".to_owned()]));
    assert_eq!(ended(&alone.spectrum, Outcome::Passed), "prepared");

    let by_gcov = lines_by_gcov(&project.root);
    let expected = by_gcov
        .into_iter()
        .filter(|(file, line)| project.line(file, *line).trim() != "}");
    assert_eq!(rows(&spectrum)["left"].1, expected.collect());
}

/// What gcov itself makes of the test `left`.
fn lines_by_gcov(root: &Path) -> Places {
    let run = |line: &str| {
        let mut shell = assert_cmd::Command::new("sh");
        shell
            .args(["-c", line])
            .current_dir(root)
            .assert()
            .success()
    };
    run("gcc --coverage trouble.c tests/run.c -o run && ./run left");
    let report = run("gcov --json-format --stdout run-trouble.gcda").json();
    let lines = report["files"][0]["lines"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|line| line["count"] != 0);
    lines
        .map(|line| {
            (
                "trouble.c".to_owned(),
                line["line_number"].as_u64().unwrap() as u32,
            )
        })
        .collect()
}
