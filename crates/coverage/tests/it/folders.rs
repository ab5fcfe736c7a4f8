//! Per-test coverage in folders, sections and contexts.

use std::fs;

use testsift_coverage::{ReadOptions, Warning, holds_coverage, read_spectrum};

use crate::files::{Scratch, gzip, rows, sample, spectrum_at, spectrum_in};

fn cobertura(line: u32, pass: u32) -> String {
    format!(
        r#"<coverage><class filename="a.py"><lines><line number="{line}" hits="1"/></lines></class><result pass="{pass}"/></coverage>"#
    )
}

#[test]
fn cobertura_files_are_tests_in_natural_order_and_pass_1_is_a_failure() {
    let scratch = Scratch::new();
    scratch.write("case10.xml", cobertura(1, 1));
    scratch.write("case2.xml.gz", gzip(cobertura(2, 0).as_bytes()));
    scratch.write(".DS_Store", [0, 1]);
    let notes = scratch.write("README.md", "Notes");
    let reading = read_spectrum(&scratch.path(""), &ReadOptions::default()).unwrap();
    assert_eq!(
        rows(&reading.spectrum),
        ["case2 Passed: a.py:2", "case10 Failed: a.py:1"]
    );
    assert_eq!(reading.warnings, [Warning::FilesIgnored(vec![notes])]);
}

#[test]
fn one_damaged_file_fails_the_folder() {
    let scratch = Scratch::new();
    scratch.write("a.xml", cobertura(1, 1));
    let cut = scratch.write("b.xml", &cobertura(1, 0)[..40]);
    assert_eq!(
        read_spectrum(&scratch.path(""), &ReadOptions::default())
            .unwrap_err()
            .path,
        cut
    );
}

#[test]
fn a_subfolder_is_one_test_and_a_report_beside_them_is_used() {
    let scratch = Scratch::new();
    scratch.write("TestA/one.out", "mode: set\na.go:1.1,1.9 1 1\n");
    scratch.write("TestA/two.out", "mode: set\nb.go:2.1,2.9 1 1\n");
    scratch.write("TestB/one.out", "mode: set\na.go:1.1,1.9 1 0\n");
    scratch.write("results.csv", "test,outcome\nTestA,fail\nTestB,pass\n");
    assert_eq!(
        rows(&spectrum_at(&scratch.path(""))),
        ["TestA Failed: a.go:1 b.go:2", "TestB Passed:"]
    );
}

#[test]
fn sections_of_one_lcov_test_need_not_be_adjacent() {
    let section =
        |test: &str, line: u32| format!("TN:{test}\nSF:a.c\nDA:{line},1\nend_of_record\n");
    let spectrum = spectrum_in(
        &[
            section("a", 1),
            section("b", 2),
            section("", 4),
            section("a", 3),
        ]
        .concat(),
    )
    .unwrap();
    assert_eq!(
        rows(&spectrum),
        ["a Unknown: a.c:1 a.c:3", "b Unknown: a.c:2"]
    );
}

#[test]
fn coverage_py_phases_are_united_and_imports_are_no_test() {
    let mut options = ReadOptions::in_project(sample("fares"));
    options.outcomes.push(sample("fares/junit.xml"));
    let reading = read_spectrum(&sample("fares/contexts.sqlite"), &options).unwrap();
    let expected: Vec<String> = crate::files::fares()
        .iter()
        .map(|row| format!("tests/test_fare.py::{row}"))
        .collect();
    assert_eq!(
        (rows(&reading.spectrum), reading.warnings),
        (expected, vec![])
    );
}

#[test]
fn contexts_that_share_no_line_get_a_warning() {
    let scratch = Scratch::new();
    let path = scratch.write(
        ".coverage",
        fs::read(sample("fares/contexts.sqlite")).unwrap(),
    );
    let database = rusqlite::Connection::open(&path).unwrap();
    database.execute("DELETE FROM line_bits", []).unwrap();
    for test in 10..22 {
        database
            .execute("INSERT INTO context VALUES (?1, ?1 || '|run')", [test])
            .unwrap();
        database
            .execute("INSERT INTO arc VALUES (1, ?1, -1, ?1)", [test])
            .unwrap();
    }
    let reading = read_spectrum(&path, &ReadOptions::default()).unwrap();
    assert_eq!(
        rows(&reading.spectrum)[0],
        "10 Unknown: /ci/fares/src/fare.py:10"
    );
    assert!(reading.warnings.contains(&Warning::FirstTestOnly));
}

#[test]
fn gzoltar_old_and_new() {
    let scratch = Scratch::new();
    scratch.write("old/spectra", "a.B#3,0.5\na.B$C#9,0.0\n");
    scratch.write("old/matrix.gz", gzip(b"1 0 -\n0 1 +\n"));
    scratch.write("old/tests", "a.BTest\n");
    assert_eq!(
        rows(&spectrum_at(&scratch.path("old"))),
        ["test1 Failed: a.B#3", "test2 Passed: a.B$C#9"]
    );

    scratch.write("new/sfl/txt/spectra.csv", "name\na$B#f(int,int):3\n");
    scratch.write(
        "new/sfl/txt/tests.csv",
        "name,outcome,runtime,stacktrace\na.BTest#t[1, 2],FAIL,1500,wanted 1, got 2\n",
    );
    let matrix = scratch.write("new/sfl/txt/matrix.txt", "1 -\n");
    for path in [scratch.path("new"), matrix] {
        let spectrum = spectrum_at(&path);
        assert_eq!(
            rows(&spectrum),
            ["a.BTest#t[1, 2] Failed: a$B#f(int,int):3"]
        );
        let test = &spectrum.tests()[0];
        assert_eq!(
            (test.duration.unwrap().as_nanos(), test.failure.as_deref()),
            (1500, Some("wanted 1, got 2"))
        );
    }
}

#[test]
fn gzoltar_outcomes_may_be_typed_in_any_case() {
    let scratch = Scratch::new();
    scratch.write("spectra.csv", "name\na$B#f():3\n");
    scratch.write(
        "tests.csv",
        "name,outcome\nT#a,Pass\nT#b[1, fail, 2],PASS\nT#c, FAIL ,0\n",
    );
    let matrix = scratch.write("matrix.txt", "1 +\n1 +\n1 -\n");
    let spectrum = spectrum_at(&matrix);
    let names: Vec<_> = spectrum.tests().iter().map(|test| &test.name).collect();
    assert_eq!(names, ["T#a", "T#b[1, fail, 2]", "T#c"]);
}

#[test]
fn gzoltars_tables_may_come_back_from_a_spreadsheet() {
    let scratch = Scratch::new();
    scratch.write("spectra.csv", "sep=,\nMonday's run\nname\na$B#f():3\n");
    scratch.write("tests.csv", "runtime;outcome;name\n7;FAIL;\"T#a[1;2]\"\n");
    let spectrum = spectrum_at(&scratch.write("matrix.txt", "1 -\n"));
    assert_eq!(rows(&spectrum), ["T#a[1;2] Failed: a$B#f():3"]);
}

#[test]
fn tcm_with_blank_rows_fault_marks_and_groups() {
    let tcm = "#tests\na b PASSED\nc ERROR Boom\n\n#uuts\nx | 0\ny\n\n#groups\n0 1\n\n#matrix\n\n0 3 1 0\n";
    assert_eq!(
        rows(&spectrum_in(tcm).unwrap()),
        ["a b Passed:", "c Failed: x"]
    );
}

#[test]
fn a_project_with_a_report_in_it_is_not_coverage() {
    let scratch = Scratch::new();
    scratch.write("coverage.xml", cobertura(1, 0));
    assert!(holds_coverage(&scratch.path("")));
    scratch.write("pyproject.toml", "");
    assert!(!holds_coverage(&scratch.path("")));
}

/// The databases are of one project under Python 3.14, which has a line with a lambda.
#[test]
fn a_database_that_credits_only_first_tests_is_noticed() {
    for core in ["sysmon", "ctrace"] {
        for kind in ["lines", "arcs"] {
            let path = sample(&format!("sysmon/{core}-{kind}.sqlite.gz"));
            let warnings = read_spectrum(&path, &ReadOptions::default())
                .unwrap()
                .warnings;
            let is_noticed = warnings.contains(&Warning::FirstTestOnly);
            assert_eq!(is_noticed, core == "sysmon", "{core} {kind}");
        }
    }
}
