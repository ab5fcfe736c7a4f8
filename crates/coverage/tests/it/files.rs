//! Files to read, and short ways to say what was read.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use flate2::write::GzEncoder;
use tempfile::TempDir;
use testsift_core::Spectrum;
use testsift_coverage::{Error, ReadOptions, read_spectrum};

/// A path in `testdata/coverage`.
pub(crate) fn sample(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../../testdata/coverage")
        .join(path)
}

/// A temporary folder, with a space and an accent in its name.
pub(crate) struct Scratch(TempDir);

impl Scratch {
    pub(crate) fn new() -> Self {
        Self(TempDir::with_prefix("café au lait ").unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }
}

pub(crate) fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::best());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub(crate) fn spectrum_at(path: &Path) -> Spectrum {
    read_spectrum(path, &ReadOptions::default())
        .unwrap()
        .spectrum
}

pub(crate) fn spectrum_in(content: &str) -> Result<Spectrum, Error> {
    let scratch = Scratch::new();
    read_spectrum(&scratch.write("input", content), &ReadOptions::default())
        .map(|reading| reading.spectrum)
}

/// Each test as `name Outcome: element element`.
pub(crate) fn rows(spectrum: &Spectrum) -> Vec<String> {
    let row = |id| {
        let covered = spectrum
            .row(id)
            .iter()
            .map(|element| format!(" {}", spectrum.element(element)));
        let test = spectrum.test(id);
        format!(
            "{} {:?}:{}",
            test.name,
            test.outcome,
            covered.collect::<String>()
        )
    };
    spectrum.test_ids().map(row).collect()
}

/// What every per-test sample of the `fares` project holds.
pub(crate) fn fares() -> Vec<String> {
    let rows: [(&str, &[u32]); 4] = [
        ("test_infant Passed", &[5, 6]),
        ("test_adult Passed", &[5, 7, 8, 10]),
        ("test_senior Failed", &[5, 7, 8, 9, 10]),
        ("test_day_pass Passed", &[5, 7, 8, 10, 14]),
    ];
    let lines = |lines: &[u32]| {
        lines
            .iter()
            .map(|line| format!(" src/fare.py:{line}"))
            .collect::<String>()
    };
    rows.map(|(test, covered)| format!("{test}:{}", lines(covered)))
        .into()
}
