//! What the fuzz targets share: bytes become a file, and whatever is read from it gets used.

use std::fs;
use std::hint::black_box;
use std::path::{Path, PathBuf};

use testsift_core::{Element, Outcome, Silent, Spectrum, SpectrumBuilder, Test};
use testsift_coverage::{Format, ReadOptions, read_outcomes, read_spectrum, summarize};
use testsift_localize::{Level, Method, Project};
use testsift_mutation::{Diff, Report};

fn scratch() -> PathBuf {
    std::env::temp_dir().join(format!("testsift-fuzz-{}", std::process::id()))
}

/// Writes `bytes` to a file of this process's own, under `TMPDIR`.
pub fn file(name: &str, bytes: &[u8]) -> PathBuf {
    let path = scratch().join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, bytes).unwrap();
    path
}

/// Writes a folder of files. Their contents follow one another in `bytes`, each ended by a NUL.
///
/// `run.sh` joins a sample's files in the order of their names, so `names` are sorted.
pub fn folder(names: &[&str], bytes: &[u8]) -> PathBuf {
    let mut contents = bytes.split(|&byte| byte == 0);
    for name in names {
        file(
            &format!("folder/{name}"),
            contents.next().unwrap_or_default(),
        );
    }
    scratch().join("folder")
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
            Method::default().diagnose(&reading.spectrum, level, Project::unknown(), &Silent);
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

/// Scores a mutation report, and turns it into what the commands show.
pub fn use_mutants(report: Result<Report, testsift_mutation::Error>) {
    let Ok(report) = report else { return };
    black_box((
        report.by_file(),
        report.by_operator().ok(),
        report.kill_matrix().ok(),
    ));
    // A few bytes may claim millions of mutants, which is within the limits but slow to list.
    if report.tally().total() < 1000 {
        black_box(Diff::new(&report, &report).ok());
        black_box(report.write_stryker(|_| None, std::io::sink()).ok());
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
