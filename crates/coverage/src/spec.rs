//! What the rest of the crate needs to know of a format.

use std::io::{self, Write};
use std::path::Path;

use testsift_core::Spectrum;

use crate::matrix::line_matrix::LineMatrix;
use crate::parse::head::Head;
use crate::{Error, ErrorKind, RunCoverage, TestReport, Warning};

type Read<T> = fn(&Path) -> Result<T, Error>;
/// The second path is the project's root.
type ReadMatrix = fn(&Path, Option<&Path>, &mut Vec<Warning>) -> Result<Spectrum, Error>;

/// One format. Each file of `formats` has one of these, as `SPEC`.
pub(crate) struct Spec {
    /// For command lines and JSON.
    pub(crate) name: &'static str,
    pub(crate) short_name: &'static str,
    /// For messages, with its article.
    pub(crate) title: &'static str,
    pub(crate) recognizes: fn(&Head<'_>) -> bool,
    pub(crate) reader: Reader,
    pub(crate) writer: Option<Writer>,
}

/// What a format holds, and the function that reads it.
#[derive(Clone, Copy)]
pub(crate) enum Reader {
    /// Tests by named elements.
    Matrix {
        read: ReadMatrix,
        /// Whether a folder is one matrix, where the format has several files.
        is_folder: Option<fn(&Path) -> bool>,
        /// Reads only the outcomes, where such a file can serve as a test report.
        read_outcomes: Option<Read<TestReport>>,
    },
    /// The lines of a run, which may be labelled with their tests.
    Labelled {
        read: Read<LineMatrix>,
        how_to_label: &'static str,
    },
    /// The lines of a run.
    Run(Read<RunCoverage>),
    /// Which tests failed.
    Outcomes(Read<TestReport>),
    /// The same, from what a runner printed, which may not name the tests that passed.
    Log(Read<TestReport>),
}

impl Reader {
    /// For a matrix that is one file, and no test report.
    pub(crate) const fn matrix(read: ReadMatrix) -> Self {
        Self::Matrix {
            read,
            is_folder: None,
            read_outcomes: None,
        }
    }
}

pub(crate) struct Writer {
    /// The endings of file names that suggest the format.
    pub(crate) extensions: &'static [&'static str],
    /// Refuses a spectrum that the format cannot hold.
    pub(crate) check: fn(&Spectrum) -> Result<(), ErrorKind>,
    pub(crate) has_skipped_tests: bool,
    pub(crate) output: Output,
}

pub(crate) enum Output {
    /// One text file, which is opened, packed and replaced for it.
    Text(fn(&Spectrum, &mut dyn Write) -> io::Result<()>),
    /// A binary file or a folder.
    Path(fn(&Spectrum, &Path, &mut Vec<Warning>) -> Result<(), Error>),
}
