//! The refusal past each stated limit.

use std::io;

use testsift_coverage::{ErrorKind, read_outcomes};
use testsift_files::open_bytes;

use crate::bad_input::refusal;
use crate::files::{Scratch, gzip, spectrum_in};

fn limit_met_by(content: impl AsRef<[u8]>) -> u64 {
    match refusal(content).kind {
        ErrorKind::TooLarge { limit, .. } => limit,
        other => panic!("{other}"),
    }
}

/// `start`, then `mebibytes` of `filler`, packed.
fn long_file(start: &str, filler: u8, mebibytes: usize) -> Vec<u8> {
    [
        gzip(start.as_bytes()),
        gzip(&vec![filler; 1 << 20]).repeat(mebibytes),
    ]
    .concat()
}

#[test]
fn line_numbers() {
    assert!(spectrum_in("TN:a\n#outcome:fail\nSF:a.c\nDA:10000000,1\nend_of_record\n").is_ok());
    for content in [
        "SF:a.c\nDA:10000001,1\nend_of_record\n",
        "mode: set\na.go:1.1,4000000000.1 1 1\n",
        r#"<coverage><class filename="a"><lines><line number="99999999999" hits="1"/></lines></class></coverage>"#,
        r#"{"gcc_version": "", "files": [{"file": "a", "lines": [{"line_number": 10000001, "count": 1}]}]}"#,
    ] {
        assert_eq!(limit_met_by(content), 10_000_000);
    }
}

#[test]
fn lines_that_a_few_bytes_stand_for() {
    let llvm = |last: u32, files: usize| {
        let file = format!(
            r#"{{"filename": "a", "segments": [[1,1,1,true,true], [{last},1,0,false,false]]}}"#
        );
        format!(
            r#"{{"data": [{{"files": [{}]}}]}}"#,
            vec![file; files].join(",")
        )
    };
    assert_eq!(limit_met_by("mode: set\na.go:1.1,9000000.1 1 1\n"), 200_000);
    assert_eq!(limit_met_by(llvm(9_000_000, 1)), 200_000);

    let blocks: String = (0..101)
        .map(|file| format!("{file}.go:1.1,200000.1 1 1\n"))
        .collect();
    assert_eq!(limit_met_by(format!("mode: set\n{blocks}")), 20_000_000);
    assert_eq!(limit_met_by(llvm(200_000, 101)), 20_000_000);
}

#[test]
fn nesting() {
    assert_eq!(limit_met_by("<testsuite>".repeat(100_000)), 128);
    let skipped = format!(r#"{{"gcc_version": "", "other": {}"#, "[".repeat(1_000_000));
    assert!(matches!(refusal(skipped).kind, ErrorKind::Truncated(_)));
}

#[test]
fn one_line_or_node() {
    assert_eq!(limit_met_by(long_file("SF:", b'a', 130)), 128 << 20);
    assert_eq!(
        limit_met_by(long_file("<coverage><!--", b'a', 130)),
        128 << 20
    );
}

#[test]
fn gzip_that_is_nothing_but_repetition() {
    let scratch = Scratch::new();
    let mut input = open_bytes(&scratch.write("bomb", long_file("", b'\n', 2000))).unwrap();
    let error = io::copy(&mut input, &mut io::sink()).unwrap_err();
    assert!(
        error.to_string().contains("past the limit of 256 MiB"),
        "{error}"
    );
}

#[test]
#[ignore = "needs 1 GiB of memory"]
fn tests() {
    assert_eq!(limit_met_by("--- a\n".repeat(5_000_001)), 5_000_000);
}

#[test]
fn a_long_failure_is_cut_not_refused() {
    let scratch = Scratch::new();
    let report =
        read_outcomes(&scratch.write("failing", format!("--- a::b\n{}", "é\n".repeat(200_000))))
            .unwrap();
    let kept = report.cases[0].failure.as_ref().unwrap().len();
    assert!((255 << 10..=256 << 10).contains(&kept));
}
