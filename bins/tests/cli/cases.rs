//! `testsift generate sorting|symbols`, and `coverage collect` on their cases.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use assert_cmd::assert::Assert;
use serde_json::Value;
use tempfile::TempDir;
use testsift_core::Spectrum;

use crate::program::{Printed, copy_of, data, repository, testsift};

fn run(folder: &Path, words: &str) -> Assert {
    testsift()
        .current_dir(folder)
        .args(words.split(' '))
        .assert()
}

fn folder_with(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::with_prefix("näive cases ").unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

fn tarantula(folder: &Path, reports: &str) -> Value {
    let words = format!("localize {reports} --method tarantula --ties best --top 0 --format json");
    run(folder, &words).success().json()
}

/// Each case's failure, empty if it passed, and the lines that it ran.
fn results(spectrum: &Spectrum) -> Vec<(String, Vec<u32>)> {
    let lines = |id| {
        Vec::from_iter(
            spectrum
                .row(id)
                .iter()
                .filter_map(|line| spectrum.element(line).line),
        )
    };
    let tests = spectrum.test_ids().zip(spectrum.tests());
    tests
        .map(|(id, test)| (test.failure.clone().unwrap_or_default(), lines(id)))
        .collect()
}

fn reference_runs() -> TempDir {
    let folder = TempDir::new().unwrap();
    let archive = testsift_files::open_bytes(&data("tarantula-bpnn/runs.tar.gz")).unwrap();
    tar::Archive::new(archive).unpack(&folder).unwrap();
    folder
}

#[test]
fn the_defaults_write_the_stored_cases() {
    let here = folder_with(&[]);
    for (kind, folder) in [("sorting", "tc_sorting"), ("symbols", "tc_symbcount")] {
        run(here.path(), &format!("generate {kind}")).success();
        let written = here.path().join(folder);
        assert_eq!(written.read_dir().unwrap().count(), 25);
        let second = |folder: &Path| fs::read_to_string(folder.join("testcases_1.txt")).unwrap();
        let stored = second(&repository("testdata/cases").join(kind));
        assert_eq!(second(&written), stored);
        run(here.path(), &format!("generate {kind} --seed 1")).success();
        assert_ne!(second(&written), stored);
    }
}

#[test]
fn a_smaller_run_names_the_stale_cases_and_cleans_only_those() {
    let here = folder_with(&[("a/mine.txt", "1"), ("a/testcases_007.txt", "1")]);
    let count = || here.path().join("a").read_dir().unwrap().count();
    run(
        here.path(),
        "generate sorting --dest a --ntc 12 --len 2 --max 1",
    )
    .success();
    assert_eq!(
        fs::read_to_string(here.path().join("a/testcases_11.txt")).unwrap(),
        "1,1\n"
    );
    let warning = run(here.path(), "generate sorting --dest a --ntc 3 --quiet")
        .success()
        .err();
    assert!(
        warning.contains("9 stale case(s) of an earlier run, from testcases_3.txt"),
        "{warning}"
    );
    assert_eq!(count(), 14);
    run(here.path(), "generate sorting --dest a --ntc 3 --clean").success();
    assert_eq!(count(), 5);
}

#[test]
fn each_mistake_has_its_exit_code() {
    let here = folder_with(&[
        ("none/notes.md", ""),
        ("bad/a.txt", "1,x"),
        ("shop/__init__.py", ""),
    ]);
    for (words, code, message) in [
        ("generate sorting --max 0", 2, "--max"),
        ("generate symbols --ntc 1000001", 2, "1000000"),
        ("generate symbols --dest bad/a.txt", 1, "a.txt"),
        ("coverage collect m f", 2, "--src"),
        ("coverage collect m --src bad", 2, "FUNCTION"),
        ("coverage collect shop f --src bad", 2, "holds the sources"),
        ("coverage collect m f --src gone", 1, "gone"),
        ("coverage collect m f --src none", 5, "has no case"),
        (
            "coverage collect m f --src bad",
            3,
            "a.txt:1: a sorting case",
        ),
    ] {
        let error = run(here.path(), words).code(code).err();
        assert!(error.contains(message), "{words}: {error}");
    }
}

#[test]
#[ignore = "needs Python"]
fn a_fault_of_each_example_ranks_first() {
    let copy = copy_of("examples/python-cases");
    let here = copy.path();
    run(here, "generate sorting --ntc 100").success();
    run(here, "generate symbols --ntc 100").success();
    let counters = (1..=6).map(|faults| (format!("count_{faults}"), "count --src tc_symbcount"));
    for (module, rest) in counters.chain([("tree_sort".to_owned(), "sort --src tc_sorting")]) {
        run(here, &format!("coverage collect {module} {rest}")).success();
        assert!(here.join(&module).join("testcases_99.xml").is_file());
        let found = tarantula(here, &module);
        let faults = fs::read_to_string(here.join(format!("faults/{module}.txt"))).unwrap();
        assert!(
            faults
                .lines()
                .any(|fault| found["ranking"][0]["name"] == fault),
            "{module}"
        );
        assert!(found["failing"].as_u64() < Some(95), "{module}");
    }
    assert!(!here.join("__pycache__").exists());
}

#[test]
#[ignore = "needs Python"]
fn whatever_goes_wrong_fails_only_its_own_case_and_keeps_its_lines() {
    let subject = "\
import os, sys
def sort(values):
    print('noise')
    if values[0] == 1:
        return [0] * len(values)
    if values[0] == 2:
        return 1 // 0
    while values[0] == 3:
        continue
    if values[0] == 4:
        os._exit(7)
    if values[0] == 5:
        sys.exit(0)
    return sorted(values)
";
    let here = folder_with(&[("src/select.py", subject)]);
    fs::create_dir(here.path().join("tc_sorting")).unwrap();
    for first in 1..=6 {
        fs::write(
            here.path().join(format!("tc_sorting/{first}.txt")),
            format!("{first},0\n"),
        )
        .unwrap();
    }
    let warning = run(
        here.path(),
        "coverage collect src/select.py sort --jobs 2 -o run.sift",
    )
    .success()
    .err();
    assert!(warning.contains("3 was stopped after 2s"), "{warning}");

    let spectrum = testsift_coverage::sift::read(&here.path().join("run.sift")).unwrap();
    let expected: [(&str, &[u32]); 6] = [
        ("expected [0, 1], got [0, 0]", &[3, 4, 5]),
        ("ZeroDivisionError", &[3, 4, 6, 7]),
        ("timed out", &[3, 4, 6, 8, 9]),
        ("exited with code 7", &[3, 4, 6, 8, 10, 11]),
        ("SystemExit", &[3, 4, 6, 8, 10, 12, 13]),
        ("", &[3, 4, 6, 8, 10, 12, 14]),
    ];
    assert_eq!((spectrum.test_count(), spectrum.failing().count()), (6, 5));
    for ((failure, lines), (reason, ran)) in results(&spectrum).into_iter().zip(expected) {
        assert!(failure.contains(reason), "{failure}");
        assert_eq!(lines, ran, "{reason}");
    }
    assert_eq!(spectrum.tests()[1].frames[0].line, 7);
}

#[test]
#[ignore = "needs Python"]
fn a_package_is_measured_whole_and_an_empty_text_is_a_case() {
    let here = folder_with(&[
        ("shop/__init__.py", ""),
        (
            "shop/count.py",
            "from . import zeros\ndef count(text):\n    return zeros.six()\n",
        ),
        (
            "shop/zeros.py",
            "'''Zeros.'''\ndef six():\n    return (0,) * 6\n",
        ),
        ("tc_symbcount/a.txt", " 0,0,0,0,0,0\n"),
        ("tc_symbcount/b.txt", "A 1,0,0,0,0,0\n"),
    ]);
    run(here.path(), "coverage collect shop.count count").success();
    let found = run(here.path(), "coverage show shop.count --format json")
        .success()
        .json();
    assert_eq!(
        ["tests", "failing", "files", "elements", "covered"].map(|key| found[key].clone()),
        [2, 1, 2, 5, 2]
    );
}

#[test]
#[ignore = "needs Python"]
fn a_subject_that_cannot_be_called_is_no_failed_case() {
    let here = folder_with(&[
        ("m.py", "x = 1\n"),
        ("broken.py", "def f(:\n"),
        ("tc_sorting/a.txt", "1"),
    ]);
    for (words, code, message) in [
        ("gone f", 2, "no Python module `gone`"),
        ("m x", 2, "no function `x`"),
        ("broken f", 4, "SyntaxError"),
        ("m f -- no-such-python", 7, "no-such-python"),
    ] {
        let error = run(here.path(), &format!("coverage collect {words}"))
            .code(code)
            .err();
        assert!(error.contains(message), "{words}: {error}");
    }
}

#[test]
#[ignore = "needs Python and TESTSIFT_DATA"]
fn the_reference_cases_are_judged_rightly() {
    let runs = reference_runs();
    let right = "\
def sort(values):
    return sorted(values)
def tally(text):
    return [sum(low <= symbol <= high for symbol in text) for low, high in ['AZ', 'az', '09', ':@', '[`', '{~']]
";
    fs::write(runs.path().join("right.py"), right).unwrap();
    for words in ["sort --src tc_sorting", "tally --src tc_symbcount"] {
        let note = run(runs.path(), &format!("coverage collect right {words}"))
            .success()
            .err();
        assert!(note.contains("tests: 100, failing: 0"), "{note}");
    }
}

#[test]
#[ignore = "needs TESTSIFT_DATA"]
fn tarantula_has_the_reference_scores_and_ranks() {
    let runs = reference_runs();
    let mut table = csv::Reader::from_path(data("tarantula-bpnn/tarantula.csv")).unwrap();
    let rows: Vec<HashMap<String, String>> = table.deserialize().map(Result::unwrap).collect();
    let folders = Vec::from_iter(rows.chunk_by(|one, next| one["folder"] == next["folder"]));
    assert_eq!(folders.len(), 11);
    for rows in folders {
        let folder = &rows[0]["folder"];
        if rows.iter().all(|row| row["failed_covering"] == "0") {
            run(
                runs.path(),
                &format!("localize {folder} --method tarantula"),
            )
            .code(6);
            continue;
        }
        let found = tarantula(runs.path(), folder);
        let ranking = found["ranking"].as_array().unwrap();
        for row in rows {
            let number = |column: &str| row[column].parse::<f64>().unwrap();
            // The reference also ranks blank lines and comments, which no test covers.
            let Some(ours) = ranking
                .iter()
                .find(|ours| ours["line"].as_f64() == Some(number("line")))
            else {
                assert_eq!(
                    number("failed_covering") + number("passed_covering"),
                    0.0,
                    "{row:?}"
                );
                continue;
            };
            assert!(
                (ours["score"].as_f64().unwrap() - number("score")).abs() < 1e-12,
                "{row:?}: {ours}"
            );
            assert_eq!(ours["rank"].as_f64(), Some(number("rank")), "{row:?}");
        }
    }
}
