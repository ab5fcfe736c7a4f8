//! Files that are cut short, foreign or hostile.

use std::fs;

use testsift_coverage::{Error, ErrorKind, Format, ReadOptions, read_outcomes, summarize};

use crate::files::{Scratch, gzip, sample};
use crate::runs::RUNS;

pub(crate) fn refusal(content: impl AsRef<[u8]>) -> Error {
    let scratch = Scratch::new();
    let error = summarize(&scratch.write("input", content), &ReadOptions::default()).unwrap_err();
    assert_eq!(error.path, scratch.path("input"));
    error
}

#[test]
fn an_error_names_its_line_and_cause() {
    for (content, line, cause) in [
        ("TN:a\nSF:a.c\nDA:1,1\n", 3, "cut short"),
        ("TN:a\nSF:a.c\nDA:one,1\n", 3, "expected a line number"),
        ("TN:a\nDA:1,1\n", 2, "`SF:` before"),
        (
            "mode: set\na.go:1.1,2.2 1 1\na.go:3.1,",
            3,
            "expected `file.go:",
        ),
        ("mode: set\na.go:9.1,2.2 1 1\n", 2, "expected `file.go:"),
        ("<coverage>\n<packages>\n", 3, "<packages> is not closed"),
        ("<coverage>\n<class>\n", 2, "has no `filename`"),
        ("<coverage>\n<result pass='yes'/></coverage>", 2, "(passed)"),
        ("<coverage>\n<project/></coverage>", 2, "Clover"),
        ("<testsuite>\n<testcase></testsuite>", 2, "testcase"),
        ("{\"gcc_version\": \"12\",\n\"files\": [", 2, "cut short"),
        ("#tests\na PASSED\nb MAYBE\n", 3, "PASSED, FAILED or ERROR"),
        (
            "#tests\na PASSED\n\n#uuts\nx\n\n#matrix\n1 1\n",
            8,
            "below 1",
        ),
        (
            "#tests\na PASSED\nb FAILED\n\n#uuts\nx\n\n#matrix\n0 1\n",
            9,
            "1 rows for 2 tests",
        ),
        ("test,outcome,x,y\na,pass,1,0\nb,fail,1", 3, "3 cells"),
        ("test,outcome,x\n\"a,pass,1\n", 2, "not closed"),
        ("test,outcome,x\na,1,1\n", 2, "title the column `failed`"),
        ("test,outcome,x\na,pass,n/a\n", 2, "under \"x\""),
        ("Dear reader,\n", 1, "not coverage"),
        ("<html></html>", 1, "not coverage"),
        ("{\"name\": \"package\"}", 1, "not coverage"),
    ] {
        let error = refusal(content);
        assert!(
            error.line == Some(line) && error.to_string().contains(cause),
            "{content:?}: {error}"
        );
    }
}

#[test]
fn a_known_format_without_lines_gets_advice() {
    let cases: [(&[u8], &str); 6] = [
        (b"\x01\xc0\xc0\x10\x07", "jacococli"),
        (b"\x81rforpl\xff\x0a", "llvm-cov export"),
        (br#"{"result": [{"scriptId": "1"}]}"#, "c8 report"),
        (
            br#"{"files": {"a.py": {"executed_lines": []}}}"#,
            ".coverage",
        ),
        (
            br#"{"data": [{"files": [{"filename": "a"}]}]}"#,
            "--summary-only",
        ),
        (b"PK\x03\x04", "unpack"),
    ];
    for (content, advice) in cases {
        assert!(refusal(content).to_string().contains(advice), "{advice}");
    }
    assert!(matches!(refusal("").kind, ErrorKind::Empty));
}

#[test]
fn a_document_cut_anywhere_is_refused() {
    let names = [
        "runs/cobertura.xml",
        "runs/jacoco.xml",
        "runs/istanbul.json",
        "runs/llvm-cov.json",
        "runs/lcov.info",
        "fares/junit.xml",
        "stored/fares.sift",
    ];
    for name in names {
        let whole = fs::read(sample(name)).unwrap();
        for length in (0..whole.trim_ascii_end().len()).step_by(3) {
            refusal(&whole[..length]);
        }
    }
}

#[test]
fn a_cut_database_or_gzip_file_is_refused() {
    let database = fs::read(sample("fares/contexts.sqlite")).unwrap();
    assert!(
        refusal(&database[..database.len() / 2])
            .to_string()
            .contains("database")
    );
    let packed = gzip(&fs::read(sample("stored/fares.csv")).unwrap());
    assert!(
        refusal(&packed[..packed.len() - 9])
            .to_string()
            .contains("cut short")
    );
}

#[test]
fn no_reader_takes_another_formats_file() {
    for (name, own, ..) in RUNS {
        for &format in Format::ALL
            .iter()
            .filter(|&&format| format != own && format != Format::TestList)
        {
            let mut options = ReadOptions::default();
            options.format = Some(format);
            assert!(
                summarize(&sample("runs").join(name), &options).is_err(),
                "{name} as {format}"
            );
        }
    }
}

#[test]
fn gzoltars_files_must_agree() {
    let (names, tests) = (
        "name\na$B#f():1\na$B#f():2\n",
        "name,outcome,runtime,stacktrace\nt,PASS,1,\nu,FAIL,1,\n",
    );
    for (matrix, line, cause) in [
        ("1 0 +\n1 1", 2, "cut short"),
        ("1 0 +\n", 1, "1 rows for 2 tests"),
        ("1 0 +\n1 -\n", 2, "has 1 cells"),
        ("1 0 -\n1 1 +\n", 1, "different outcomes"),
        ("1 0 +\n1 1 -\n0 0 +\n", 3, "more rows"),
    ] {
        let scratch = Scratch::new();
        scratch.write("spectra.csv", names);
        scratch.write("tests.csv", tests);
        let matrix = scratch.write("matrix.txt", matrix);
        let error = summarize(&scratch.path(""), &ReadOptions::default()).unwrap_err();
        assert!(
            error.path == matrix && error.line == Some(line) && error.to_string().contains(cause),
            "{error}"
        );
    }
}

#[test]
fn no_entity_is_loaded_or_expanded() {
    let scratch = Scratch::new();
    scratch.write("other.txt", "the other file's text");
    let report = scratch.write(
        "junit.xml",
        r#"<!DOCTYPE testsuite [<!ENTITY file SYSTEM "other.txt"><!ENTITY a "aa"><!ENTITY b "&a;&a;">]>
        <testsuite><testcase name="t"><failure>&file; &b; &lt;&#33;</failure></testcase></testsuite>"#,
    );
    assert_eq!(
        read_outcomes(&report).unwrap().cases[0].failure.as_deref(),
        Some("&file; &b; <!")
    );
}
