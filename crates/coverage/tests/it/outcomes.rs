//! Test reports, and the matching of their names to those in the coverage.

use testsift_core::Outcome::{self, Failed, Passed, Skipped};
use testsift_coverage::{
    ErrorKind, ReadOptions, TestReport, Warning, read_outcomes, read_spectrum,
};

use crate::files::{Scratch, fares, rows, sample};

fn report_in(content: &str) -> TestReport {
    read_outcomes(&Scratch::new().write("report", content)).unwrap()
}

fn outcomes_of(content: &str, tests: &[&str]) -> Vec<Option<Outcome>> {
    let cases = report_in(content).match_names(tests).cases;
    cases.into_iter().map(|case| Some(case?.outcome)).collect()
}

#[test]
fn every_kind_of_report_gives_the_same_outcomes() {
    let scratch = Scratch::new();
    for report in [
        sample("fares/junit.xml"),
        sample("reports/failing_tests"),
        sample("reports/outcomes.csv"),
        scratch.write("names", "# failing\r\n\r\ntest_senior\r\n"),
        scratch.write(
            "pytest",
            "FAILED tests/test_fare.py::test_senior - assert 100 == 150\n",
        ),
        scratch.write(
            "wide",
            "Owner;Status;Test;Log\nA;FAIL;test_senior;\"two\nlines\"\n",
        ),
    ] {
        let mut options = ReadOptions::default();
        options.outcomes.push(report);
        let reading = read_spectrum(&sample("fares/tests.info"), &options).unwrap();
        assert_eq!(
            (rows(&reading.spectrum), reading.warnings),
            (fares(), vec![]),
            "{options:?}"
        );
    }
}

#[test]
fn junit_dialects() {
    let report = report_in(
        r#"<testsuites tests="99"><testsuite><testsuite>
        <testcase name="retried" time="1,234.5"><flakyFailure message="once"/></testcase>
        <testcase name="always"><failure message="no"><![CDATA[at <here>]]></failure><rerunFailure/></testcase>
        </testsuite>
        <testcase name="xfail"><skipped/></testcase>
        <testcase name="off" status="disabled"/>
        <testcase name="[build failed]"><error/></testcase>
        </testsuite></testsuites>"#,
    );
    let cases: Vec<_> = report
        .cases
        .iter()
        .map(|case| (case.outcome, case.flaky))
        .collect();
    assert_eq!(
        cases,
        [
            (Passed, true),
            (Failed, false),
            (Skipped, false),
            (Skipped, false)
        ]
    );
    assert_eq!(report.cases[0].duration.unwrap().as_secs_f64(), 1234.5);
    assert_eq!(report.cases[1].failure.as_deref(), Some("no\nat <here>"));
}

#[test]
fn names_match_across_spellings() {
    let junit =
        r#"<testsuite><testcase classname="a.b.C" name="t"><error/></testcase></testsuite>"#;
    for name in [
        "a.b.C#t",
        "a.b.C::t",
        "t(a.b.C)",
        "a/b.py::C::t",
        r"a\b.py::C::t",
        "C.t()",
        "t",
        "a_b_C_t",
        "src.a.b.C.t",
    ] {
        assert_eq!(outcomes_of(junit, &[name]), [Some(Failed)], "{name}");
    }
    assert_eq!(outcomes_of(junit, &["a.b.D#t", "a.b.C#t2"]), [None, None]);
}

#[test]
fn a_name_that_fits_two_tests_matches_neither() {
    assert_eq!(outcomes_of("t\n", &["A#t", "B#t"]), [None, None]);
}

#[test]
fn a_function_fails_with_any_of_its_cases_and_a_test_with_its_class() {
    assert_eq!(
        outcomes_of("m::t[1],pass\nm::t[2],fail\n", &["m.t"]),
        [Some(Failed)]
    );
    let defects4j = "--- a.B\nError\n  --- a.C::t\n";
    assert_eq!(
        outcomes_of(defects4j, &["a.B#t", "a.B#u", "a.C#t"]),
        [Some(Failed), Some(Failed), None]
    );
}

#[test]
fn names_that_do_not_match_are_reported() {
    let (scratch, coverage) = (Scratch::new(), sample("fares/tests.info"));
    let mut options = ReadOptions::default();
    assert_eq!(
        read_spectrum(&coverage, &options).unwrap().warnings,
        [Warning::NoOutcomes]
    );

    options.outcomes = vec![scratch.write(
        "some",
        "test_infant pass\ntest_adult pass\ntest_senior fail\ntest_new fail\n",
    )];
    let expected = [
        Warning::TestsWithoutOutcome(vec!["test_day_pass".into()]),
        Warning::TestsWithoutCoverage {
            tests: vec!["test_new".into()],
            failing: 1,
        },
    ];
    assert_eq!(
        read_spectrum(&coverage, &options).unwrap().warnings,
        expected
    );

    options.outcomes = vec![scratch.write("none", "other\n")];
    assert!(matches!(
        read_spectrum(&coverage, &options).unwrap_err().kind,
        ErrorKind::NoMatchingTest { .. }
    ));
}

#[test]
fn a_list_must_not_mix_bare_names_with_outcomes() {
    let error = read_outcomes(&Scratch::new().write("list", "a,pass\nb\n")).unwrap_err();
    assert_eq!(error.line, Some(2));
}

#[test]
fn jests_full_names_match_those_with_a_file() {
    let junit = r#"<testsuite><testcase classname="fee a + b" name="fee a + b"><failure/></testcase>
        <testcase classname="fee a - b" name="fee a - b"/><testcase classname=" alone" name=" alone"/>
        <testcase classname="tax" name="is due"/></testsuite>"#;
    let tests = [
        "src/calc.test.js > fee > a + b",
        "src/calc.test.js > fee > a - b",
        "src/calc.test.js > alone",
        "src/calc.test.js > tax > is due",
    ];
    let expected = [Failed, Passed, Passed, Passed].map(Some);
    assert_eq!(outcomes_of(junit, &tests), expected);
}

#[test]
fn an_empty_report_is_no_success() {
    let scratch = Scratch::new();
    scratch.write(
        "reports/TEST-a.xml",
        "<testsuite><testcase name='a'/></testsuite>",
    );
    let crashed = scratch.write("reports/TEST-b.xml", "");
    for path in [
        crashed,
        scratch.path("reports"),
        scratch.write("a.txt", "\n"),
    ] {
        let error = read_outcomes(&path).unwrap_err();
        assert!(matches!(error.kind, ErrorKind::Empty), "{error}");
    }
    assert!(read_outcomes(&scratch.write("a.csv", "test,outcome\n")).is_err());
    let defects4j = read_outcomes(&scratch.write("failing_tests", "")).unwrap();
    assert!(defects4j.failures_only && defects4j.cases.is_empty());
}

#[test]
fn a_report_may_be_in_any_encoding() {
    for (declared, name, expected) in [
        (" encoding='ISO-8859-1'", &b"caf\xe9"[..], "café"),
        (" encoding='windows-1251'", b"\xe4\xe0", "да"),
        (" encoding='UTF-16'", "café".as_bytes(), "café"),
        ("", b"\x80", "€"),
    ] {
        let start = format!("<?xml version='1.0'{declared}?><testsuite><testcase name='");
        let content = [start.as_bytes(), name, b"'/></testsuite>"].concat();
        let report = read_outcomes(&Scratch::new().write("a.xml", content)).unwrap();
        assert_eq!(report.cases[0].name, expected);
    }
}
