//! What runners print, and reports of runs in which some tests could not start.

use testsift_core::Outcome::{Failed, Passed, Skipped};
use testsift_coverage::{
    ErrorKind, ReadOptions, TestCase, Warning, read_outcomes, read_spectrum, summarize,
};

use crate::files::{Scratch, fares, rows, sample};

#[test]
fn every_report_of_one_go_run_says_the_same() {
    let names = [
        "plain.txt",
        "verbose.txt",
        "events.json",
        "go-junit-report.xml",
        "gotestsum.xml",
    ];
    for name in names {
        let mut report = read_outcomes(&sample("go-test").join(name)).unwrap();
        report.broken.sort();
        let broken = ["boom", "broken", "setup"].map(|it| format!("example.org/shop/{it}"));
        assert_eq!(report.broken, broken, "{name}");

        let tests = ["TestTable/two_words", "TestTable/one", "TestLater"]
            .map(|test| format!("example.org/shop/good.{test}"));
        let cases = report
            .match_names(&tests.each_ref().map(String::as_str))
            .cases;
        let failure = cases[0].as_ref().unwrap().failure.as_ref().unwrap();
        assert!(
            failure.contains("a_test.go:6: got 3\n"),
            "{name}: {failure}"
        );
        assert_eq!(report.count(Failed), 2, "{name}");
        assert_eq!(report.failures_only, name == "plain.txt");
        if !report.failures_only {
            let outcomes = cases.into_iter().map(|case| case.unwrap().outcome);
            assert!(outcomes.eq([Failed, Passed, Skipped]), "{name}");
        }
    }
}

#[test]
fn a_go_test_that_never_ends_has_failed_unless_the_log_is_cut() {
    let scratch = Scratch::new();
    let start = "=== RUN   TestHangs\npanic: test timed out after 1s\n";
    let report = read_outcomes(&scratch.write("a", format!("{start}FAIL\tshop\t1.0s\n"))).unwrap();
    assert_eq!((report.count(Failed), report.broken.len()), (1, 0));
    let error = read_outcomes(&scratch.write("b", start)).unwrap_err();
    assert!(matches!(error.kind, ErrorKind::Truncated(_)));
}

#[test]
fn pytests_output_gives_the_outcomes() {
    let failure = "FAILED tests/test_fare.py::test_senior - assert 1";
    let whole = format!(
        "..F.   [100%]\n==== FAILURES ====\n___ test_senior ___\n--- Captured log call ---\n\
         ERROR    root:fare.py:3 a::b\nFAILED to connect\n\
         ==== short test summary info ====\n{failure}\n=== 1 failed, 3 passed in 61.02s (0:01:01) ===\n"
    );
    let coloured = whole.replace("FAILED", "\u{1b}[31mFAILED\u{1b}[0m");
    for output in [
        format!("{failure}\n1 failed, 3 passed in 0.02s"),
        whole,
        coloured,
    ] {
        let scratch = Scratch::new();
        let mut options = ReadOptions::default();
        options.outcomes.push(scratch.write("log", &output));
        let reading = read_spectrum(&sample("fares/tests.info"), &options).unwrap();
        let found = (rows(&reading.spectrum), reading.warnings);
        assert_eq!(found, (fares(), vec![]), "{output}");
    }
    let scratch = Scratch::new();
    let dashes = scratch.write("a", "FAILED a.py::t[1 - 2] - no\n1 failed in 0.1s");
    let names = read_outcomes(&dashes).unwrap().cases;
    assert!(names.iter().map(TestCase::full_name).eq(["a.py::t[1 - 2]"]));
    let cut = scratch.write("b", format!("{failure}\n2 failed in 0.02s"));
    let error = read_outcomes(&cut).unwrap_err();
    assert!(matches!(error.kind, ErrorKind::Truncated(_)));
}

#[test]
fn a_part_that_did_not_load_is_never_taken_for_success() {
    let suite = |case: &str| format!("<testsuite name='a.test.js'>{case}</testsuite>");
    for (report, part) in [
        (
            "ok  \tgood\t(cached)\nFAIL\tshop [build failed]\n".into(),
            "shop",
        ),
        (
            "ERROR test_a.py\n!! Interrupted !!\n1 error in 0.11s\n".into(),
            "test_a.py",
        ),
        (
            suite("<testcase name='test_a'><error message='collection failure'/></testcase>"),
            "test_a",
        ),
        (
            suite(
                "<testcase classname='Test suite failed to run' name='a.test.js'><error/></testcase>",
            ),
            "a.test.js",
        ),
        (
            suite("<testcase classname='a.test.js' name='a.test.js'><failure/></testcase>"),
            "a.test.js",
        ),
        (
            suite(
                "<testcase name='adds' status='notrun'><skipped message='Unable to find executable'/></testcase>",
            ),
            "adds",
        ),
        (suite("<error message='no'/>"), "a.test.js"),
        (
            "<testsuite name='shop' tests='0' errors='1'/>".into(),
            "shop",
        ),
    ] {
        let scratch = Scratch::new();
        let mut options = ReadOptions::default();
        let path = scratch.write("report", &report);
        let summary = summarize(&path, &options).unwrap();
        assert_eq!(
            (summary.failing, summary.broken),
            (None, Some(1)),
            "{report}"
        );
        assert_eq!(summary.warnings, [Warning::PartsBroken(vec![part.into()])]);

        options.outcomes.push(path);
        let error = read_spectrum(&sample("fares/tests.info"), &options).unwrap_err();
        assert!(matches!(error.kind, ErrorKind::PartsBroken(_)), "{error}");
    }
}

#[test]
fn the_tests_of_a_broken_part_have_not_passed() {
    let scratch = Scratch::new();
    let matrix = scratch.write("matrix", "test,x\na.py::t,1\na.py::u,1\nb.py::t,1\n");
    let log = "ERROR b.py\nFAILED a.py::t\n1 failed, 1 passed, 1 error in 0.1s";
    let mut options = ReadOptions::default();
    options.outcomes.push(scratch.write("log", log));
    assert_eq!(
        rows(&read_spectrum(&matrix, &options).unwrap().spectrum),
        [
            "a.py::t Failed: x",
            "a.py::u Passed: x",
            "b.py::t Unknown: x"
        ]
    );
}
