//! Reports of a whole run.

use std::fs;

use testsift_coverage::{ErrorKind, Format, ReadOptions, read_run, read_spectrum, summarize};

use crate::files::{Scratch, gzip, sample};

/// In each, lines 5 and 7 ran and line 6 did not, told with that format's quirks.
pub(crate) const RUNS: [(&str, Format, &str, Option<&str>); 7] = [
    ("cobertura.xml", Format::Cobertura, "fare.py", Some("fare")),
    (
        "jacoco.xml",
        Format::JacocoXml,
        "core/shop/Fare.java",
        Some("Fare.fare(II)I"),
    ),
    (
        "go.out",
        Format::GoProfile,
        "example.com/fares/fare.go",
        None,
    ),
    (
        "istanbul.json",
        Format::Istanbul,
        "/ci/fares/fare.js",
        Some("fare"),
    ),
    (
        "llvm-cov.json",
        Format::LlvmCov,
        "/ci/fares/fare.rs",
        Some("fares::fare"),
    ),
    ("gcov.jsonl", Format::Gcov, "/ci/fares/fare.c", Some("fare")),
    (
        "lcov.info",
        Format::Lcov,
        "C:/ci/fares/fare.c",
        Some("fare"),
    ),
];

#[test]
fn each_format_gives_its_lines_and_functions() {
    for (name, format, file, function) in RUNS {
        let (path, options) = (sample("runs").join(name), ReadOptions::default());
        assert_eq!(summarize(&path, &options).unwrap().format, format);
        let run = read_run(&path, &options).unwrap();
        let lines: Vec<_> = run
            .lines()
            .map(|(file, number, line)| (file, number, line.covered))
            .collect();
        assert_eq!(
            lines,
            [(file, 5, true), (file, 6, false), (file, 7, true)],
            "{name}"
        );
        assert_eq!(run.files[file][&5].function.as_deref(), function, "{name}");
    }
}

#[test]
fn the_way_a_file_was_saved_changes_nothing() {
    let (scratch, options) = (Scratch::new(), ReadOptions::default());
    for (name, ..) in RUNS {
        let path = sample("runs").join(name);
        let (text, expected) = (
            fs::read_to_string(&path).unwrap(),
            read_run(&path, &options).unwrap(),
        );
        let utf16 = format!("\u{feff}{text}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect();
        let savings: [Vec<u8>; 6] = [
            gzip(text.as_bytes()),
            format!("\u{feff}{text}").into(),
            text.replace('\n', "\r\n").into(),
            text.replace('\n', "\r").into(),
            text.trim_end().into(),
            utf16,
        ];
        for (index, bytes) in savings.iter().enumerate() {
            let run = read_run(&scratch.write("no extension", bytes), &options).unwrap();
            assert_eq!(run, expected, "{name}, saving {index}");
        }
    }
}

#[test]
fn branches_are_counted() {
    for name in ["cobertura.xml", "jacoco.xml"] {
        let branches = read_run(&sample("runs").join(name), &ReadOptions::default())
            .unwrap()
            .branch_total();
        assert_eq!((branches.covered, branches.total), (1, 2));
    }
}

#[test]
fn a_whole_run_is_no_spectrum_and_the_message_says_what_to_do() {
    for (name, ..) in RUNS {
        let error = read_spectrum(&sample("runs").join(name), &ReadOptions::default()).unwrap_err();
        assert!(matches!(error.kind, ErrorKind::NotPerTest(_)), "{error}");
        assert!(error.to_string().contains("testsift coverage collect"));
    }
}
