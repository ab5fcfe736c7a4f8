//! The formats, by name.

use std::fmt;
use std::path::Path;

/// A format of coverage or of test results.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// testsift's own file, which keeps all of a spectrum.
    Sift,
    /// GZoltar's folder of `matrix.txt`, `spectra.csv` and `tests.csv`, or its older layout.
    Gzoltar,
    /// A test coverage matrix, as FLITSR reads it.
    Tcm,
    /// A CSV file with a row per test and a column per element.
    Csv,
    /// An LCOV tracefile. It is per test if it has `TN:` sections.
    Lcov,
    /// coverage.py's database. It is per test if it has contexts.
    CoveragePy,
    /// Cobertura XML.
    Cobertura,
    /// JaCoCo's XML report.
    JacocoXml,
    /// Go's coverprofile.
    GoProfile,
    /// Istanbul's `coverage-final.json`.
    Istanbul,
    /// The JSON of `llvm-cov export`.
    LlvmCov,
    /// The JSON of `gcov --json-format`.
    Gcov,
    /// A JUnit XML test report.
    JunitXml,
    /// Defects4J's `failing_tests`.
    FailingTests,
    /// A plain list of failing tests, or of tests and their outcomes.
    TestList,
}

/// What a format can say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Content {
    /// Tests by named elements.
    Matrix,
    /// Lines of a run, which may be split by test.
    Lines,
    Outcomes,
}

impl Format {
    /// Every format that is read.
    pub const ALL: &[Self] = &[
        Self::Sift,
        Self::Gzoltar,
        Self::Tcm,
        Self::Csv,
        Self::Lcov,
        Self::CoveragePy,
        Self::Cobertura,
        Self::JacocoXml,
        Self::GoProfile,
        Self::Istanbul,
        Self::LlvmCov,
        Self::Gcov,
        Self::JunitXml,
        Self::FailingTests,
        Self::TestList,
    ];

    /// The formats that [`write_spectrum`](crate::write_spectrum) writes.
    pub const WRITABLE: &[Self] = &[
        Self::Sift,
        Self::Gzoltar,
        Self::Tcm,
        Self::Csv,
        Self::Lcov,
        Self::Cobertura,
    ];

    /// The name for command lines and JSON, such as `jacoco-xml`.
    pub fn name(self) -> &'static str {
        self.names().0
    }

    /// A shorter name, such as `jacoco`.
    pub fn short_name(self) -> &'static str {
        self.names().1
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
        match name
            .strip_suffix(".gz")
            .unwrap_or(&name)
            .rsplit_once('.')?
            .1
        {
            "sift" => Some(Self::Sift),
            "tcm" => Some(Self::Tcm),
            "csv" => Some(Self::Csv),
            "info" | "lcov" => Some(Self::Lcov),
            _ => None,
        }
    }

    pub(crate) fn title(self) -> &'static str {
        self.names().2
    }

    pub(crate) fn article(self) -> &'static str {
        if matches!(self, Self::Lcov | Self::Istanbul | Self::LlvmCov) {
            "an"
        } else {
            "a"
        }
    }

    fn names(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::Sift => ("sift", "sift", ".sift file"),
            Self::Gzoltar => ("gzoltar", "gzoltar", "GZoltar spectrum"),
            Self::Tcm => ("tcm", "tcm", "TCM file"),
            Self::Csv => ("csv", "csv", "CSV matrix"),
            Self::Lcov => ("lcov", "lcov", "LCOV file"),
            Self::CoveragePy => ("coveragepy-sqlite", "coveragepy", "coverage.py database"),
            Self::Cobertura => ("cobertura", "cobertura", "Cobertura report"),
            Self::JacocoXml => ("jacoco-xml", "jacoco", "JaCoCo report"),
            Self::GoProfile => ("go-coverprofile", "go", "Go profile"),
            Self::Istanbul => ("istanbul-json", "istanbul", "Istanbul report"),
            Self::LlvmCov => ("llvm-cov-json", "llvm-cov", "llvm-cov export"),
            Self::Gcov => ("gcov-json", "gcov", "gcov report"),
            Self::JunitXml => ("junit-xml", "junit", "JUnit test report"),
            Self::FailingTests => (
                "defects4j-failing-tests",
                "defects4j",
                "list of failing tests",
            ),
            Self::TestList => ("test-list", "list", "list of tests"),
        }
    }

    pub(crate) fn content(self) -> Content {
        match self {
            Self::Sift | Self::Gzoltar | Self::Tcm | Self::Csv => Content::Matrix,
            Self::JunitXml | Self::FailingTests | Self::TestList => Content::Outcomes,
            _ => Content::Lines,
        }
    }

    pub(crate) fn per_test_advice(self) -> String {
        let otherwise = match self {
            Self::Lcov => "give each test a `TN:` section (lcov --test-name)",
            Self::CoveragePy => "measure with `pytest --cov --cov-context=test`",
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
