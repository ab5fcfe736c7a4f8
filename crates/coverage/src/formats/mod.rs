//! The formats: a module each, and the table that lists them.

mod cobertura;
mod coveragepy;
mod csv;
mod failing_tests;
mod gcov;
mod go_profile;
mod go_test;
mod gzoltar;
mod istanbul;
mod jacoco;
mod junit;
mod lcov;
mod list;
mod llvm;
mod pytest;
mod sift;
mod tcm;

use std::fmt;
use std::path::Path;

use crate::spec::{Reader, Spec};

macro_rules! formats {
    ($($variant:ident: $module:ident, $doc:literal;)*) => {
        /// A format of coverage or of test results.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Format {
            $(#[doc = $doc] $variant,)*
        }

        impl Format {
            /// Every format that is read.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub(crate) const fn spec(self) -> &'static Spec {
                match self {
                    $(Self::$variant => &$module::SPEC,)*
                }
            }
        }
    };
}

// A file is of the first format that recognises it, so those that go by slight signs come last.
formats! {
    Sift: sift, "testsift's own file, which keeps all of a spectrum.";
    CoveragePy: coveragepy, "coverage.py's database. It is per test if it has contexts.";
    Cobertura: cobertura, "Cobertura XML.";
    JacocoXml: jacoco, "JaCoCo's XML report.";
    JunitXml: junit, "A JUnit XML test report.";
    Tcm: tcm, "A test coverage matrix, as FLITSR reads it.";
    Lcov: lcov, "An LCOV tracefile. It is per test if it has `TN:` sections.";
    GoProfile: go_profile, "Go's coverprofile.";
    Gzoltar: gzoltar, "GZoltar's `matrix.txt`, `spectra.csv` and `tests.csv`, or its older files.";
    GoTest: go_test, "What `go test` prints, with or without `-v` or `-json`.";
    Istanbul: istanbul, "Istanbul's `coverage-final.json`.";
    Gcov: gcov, "The JSON of `gcov --json-format`.";
    LlvmCov: llvm, "The JSON of `llvm-cov export`.";
    FailingTests: failing_tests, "Defects4J's `failing_tests`.";
    Pytest: pytest, "What pytest prints, or the end of it.";
    TestList: list, "A plain list of failing tests, or of tests and their outcomes.";
    Csv: csv, "A CSV file with a row per test and a column per element.";
}

/// The formats that have a writer, at the start of an array, and their number.
const WITH_WRITERS: ([Format; Format::ALL.len()], usize) = {
    let (mut found, mut count, mut next) = ([Format::Sift; Format::ALL.len()], 0, 0);
    while next < Format::ALL.len() {
        if Format::ALL[next].spec().writer.is_some() {
            found[count] = Format::ALL[next];
            count += 1;
        }
        next += 1;
    }
    (found, count)
};

impl Format {
    /// The formats that [`write_spectrum`](crate::write_spectrum) writes.
    pub const WRITABLE: &[Self] = WITH_WRITERS.0.split_at(WITH_WRITERS.1).0;

    /// The name for command lines and JSON, such as `jacoco-xml`.
    pub fn name(self) -> &'static str {
        self.spec().name
    }

    /// A shorter name, such as `jacoco`.
    pub fn short_name(self) -> &'static str {
        self.spec().short_name
    }

    /// The format with this name or short name, in any letter case.
    pub fn from_name(name: &str) -> Option<Self> {
        let is_named = |format: &Self| {
            [format.name(), format.short_name()]
                .iter()
                .any(|known| known.eq_ignore_ascii_case(name))
        };
        Self::ALL.iter().copied().find(is_named)
    }

    /// The writable format that a file's extension suggests, looking past `.gz`.
    pub fn from_extension(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_str()?.to_ascii_lowercase();
        let (_, extension) = name.trim_end_matches(".gz").rsplit_once('.')?;
        Self::ALL.iter().copied().find(|format| {
            let writer = format.spec().writer.as_ref();
            writer.is_some_and(|writer| writer.extensions.contains(&extension))
        })
    }

    pub(crate) fn reader(self) -> Reader {
        self.spec().reader
    }

    pub(crate) fn per_test_advice(self) -> String {
        let otherwise = match self.reader() {
            Reader::Labelled { how_to_label, .. } => how_to_label,
            _ => "give a folder with one such file for each test",
        };
        format!("Run `testsift coverage collect` in the project, or {otherwise}")
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl serde::Serialize for Format {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}
