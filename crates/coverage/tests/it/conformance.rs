//! Files that the real tools wrote, against independent counts.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use testsift_coverage::{
    ErrorKind, Format, ReadOptions, Warning, read_spectrum, summarize, write_spectrum,
};

use crate::files::{Scratch, rows, spectrum_at};

/// These hold no lines, and are refused with advice.
const UNREAD: [&str; 2] = ["jacoco-exec", "v8"];

fn data(path: &str) -> PathBuf {
    Path::new(&std::env::var_os("TESTSIFT_DATA").expect("TESTSIFT_DATA is not set"))
        .join("coverage")
        .join(path)
}

fn table(name: &str) -> Vec<HashMap<String, String>> {
    let mut reader = csv::Reader::from_path(data(name)).unwrap();
    reader.deserialize().map(Result::unwrap).collect()
}

#[test]
#[ignore = "needs TESTSIFT_DATA"]
fn totals_match() {
    let table = table("expected.csv");
    assert!(table.len() > 40);
    let mut differences = Vec::new();
    for row in table {
        let summary = summarize(&data(&row["file"]), &ReadOptions::default());
        if UNREAD.contains(&row["format"].as_str()) {
            assert!(matches!(
                summary.unwrap_err().kind,
                ErrorKind::Unsupported(_)
            ));
            continue;
        }
        let summary = summary.unwrap();
        assert_eq!(summary.format.name(), row["format"]);
        let wide = |count: Option<usize>| count.map(|count| count as u64);
        let (columns, hits) = match summary.blocks {
            Some(blocks) => (Some(blocks.total), Some(blocks.covered)),
            None => (summary.elements.map(|lines| lines.total), summary.hits),
        };
        for (column, found) in [
            ("source_files", wide(summary.files)),
            (
                "instrumented_lines",
                summary.elements.map(|lines| lines.total),
            ),
            ("covered_lines", summary.elements.map(|lines| lines.covered)),
            ("tests", wide(summary.tests)),
            ("failed", wide(summary.failing)),
            ("skipped", wide(summary.skipped)),
            ("elements", columns),
            ("hits", hits),
        ] {
            if !row[column].is_empty() && found != row[column].parse().ok() {
                differences.push(format!(
                    "{} {column}: {found:?}, not {}",
                    row["file"], row[column]
                ));
            }
        }
    }
    assert!(differences.is_empty(), "{differences:#?}");
}

#[test]
#[ignore = "needs TESTSIFT_DATA"]
fn each_tests_lines_match() {
    let mut table = table("expected-per-test.csv");
    table.retain(|row| !UNREAD.iter().any(|folder| row["file"].starts_with(folder)));
    assert!(table.len() > 10);
    for row in table {
        let spectrum = spectrum_at(&data(&row["file"]));
        let test = spectrum
            .test_ids()
            .find(|&id| spectrum.test(id).name == row["test"]);
        assert_eq!(
            spectrum.row(test.unwrap()).len().to_string(),
            row["covered_lines"],
            "{row:?}"
        );
    }
}

#[test]
#[ignore = "needs TESTSIFT_DATA"]
fn pytests_report_names_every_context() {
    let mut options = ReadOptions::default();
    options.outcomes.push(data("junit/pytest-sqlparse.xml.gz"));
    let reading = read_spectrum(&data("coveragepy/sqlparse-arcs.sqlite.gz"), &options).unwrap();
    assert_eq!(reading.warnings, []);
    assert_eq!(
        (
            reading.spectrum.failing().count(),
            reading.spectrum.passing().count()
        ),
        (11, 527)
    );

    options.outcomes = vec![data("junit/pytest-cart.xml")];
    let reading = read_spectrum(&data("coveragepy/cart-lines.sqlite"), &options).unwrap();
    assert_eq!(reading.spectrum.failing().count(), 3);
    assert!(
        !reading
            .warnings
            .iter()
            .any(|warning| matches!(warning, Warning::TestsWithoutOutcome(_)))
    );
}

#[test]
#[ignore = "needs TESTSIFT_DATA"]
fn real_matrices_survive_each_writer() {
    let scratch = Scratch::new();
    for name in [
        "gzoltar/mid",
        "gzoltar/character-counter",
        "gzoltar/lang-37-old",
        "tcm/motiv.tcm",
    ] {
        let original = spectrum_at(&data(name));
        for format in [Format::Sift, Format::Gzoltar, Format::Tcm, Format::Csv] {
            let copy = scratch.path(format.name());
            write_spectrum(&original, &copy, format).unwrap();
            assert_eq!(
                rows(&spectrum_at(&copy)),
                rows(&original),
                "{name} as {format}"
            );
        }
    }
}
