//! What the fuzz targets share: bytes become a file, and whatever is read from it gets used.

use std::fs;
use std::hint::black_box;
use std::path::{Path, PathBuf};

use testsift_core::{Element, Outcome, Silent, Spectrum, SpectrumBuilder, Test};
use testsift_coverage::{Format, ReadOptions, read_outcomes, read_spectrum, summarize};
use testsift_localize::{Level, Method, Project};

/// Writes `bytes` to a file of this process's own, under `TMPDIR`.
pub fn file(name: &str, bytes: &[u8]) -> PathBuf {
    let folder = std::env::temp_dir().join(format!("testsift-fuzz-{}", std::process::id()));
    let path = folder.join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, bytes).unwrap();
    path
}

fn options(path: &Path, format: Format) -> ReadOptions {
    let mut options = ReadOptions::in_project(path.parent().unwrap());
    options.format = Some(format);
    options
}

/// Reads the coverage of one run, and counts it.
pub fn read_run(bytes: &[u8], format: Format) {
    let path = file("input", bytes);
    black_box(summarize(&path, &options(&path, format)).map_err(|error| error.to_string())).ok();
}

/// Reads per-test coverage, and ranks it at each level.
pub fn read_and_rank(path: &Path, format: Format) {
    let Ok(reading) = read_spectrum(path, &options(path, format)) else {
        return;
    };
    for level in [Level::Line, Level::Function, Level::File] {
        let diagnosis =
            Method::default().diagnose(&reading.spectrum, level, Project::default(), &Silent);
        if let Ok(diagnosis) = diagnosis {
            for block in diagnosis.ranking.blocks(3) {
                black_box(diagnosis.ranking.name(block[0]));
            }
        }
    }
}

/// Reads a test report, and matches its names to those of a spectrum.
pub fn read_and_match(bytes: &[u8]) {
    if let Ok(report) = read_outcomes(&file("input", bytes)) {
        black_box(report.apply_to(&mut small_spectrum()));
    }
}

/// A spectrum with the names that the seeds use.
pub fn small_spectrum() -> Spectrum {
    let mut builder = SpectrumBuilder::new();
    let lines =
        [5, 9].map(|line| builder.element(Element::at("src/fare.py", line).in_function("fare")));
    builder.add_test(Test::new("test_infant", Outcome::Passed), [lines[0]]);
    builder.add_test(
        Test::new("tests/test_fare.py::test_senior", Outcome::Failed),
        lines,
    );
    builder.build()
}
