//! Coverage as input to a command.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use testsift_core::Spectrum;
use testsift_coverage::{Error, ErrorKind, Format, ReadOptions, Warning};
use testsift_engine::{FaultsError, Input};

use crate::console::Console;
use crate::exit::{Exit, Failure};

/// `--from`, `--outcomes` and `--source-root`.
#[derive(Clone, Debug, Default, clap::Args)]
pub(crate) struct InputArgs {
    /// The coverage's format, instead of recognising it from the content
    #[arg(long, value_name = "FORMAT", value_parser = format_parser(Format::ALL), ignore_case = true, help_heading = HEADING)]
    pub(crate) from: Option<Format>,

    /// Which tests failed: JUnit XML or a folder of it, Defects4J's failing_tests, or a list of names
    #[arg(long, value_name = "PATH", help_heading = HEADING)]
    pub(crate) outcomes: Vec<PathBuf>,

    /// The project that the coverage is of, to find its sources [default: the current folder]
    #[arg(long, value_name = "DIR", help_heading = HEADING)]
    pub(crate) source_root: Option<PathBuf>,
}

const HEADING: &str = "Reading coverage";

impl InputArgs {
    pub(crate) fn input(&self, path: &Path) -> Input {
        let mut input = Input::new(path);
        input.format = self.from;
        input.outcomes.clone_from(&self.outcomes);
        input.source_root.clone_from(&self.source_root);
        input
    }

    /// The folder that the spectrum's paths start from.
    pub(crate) fn root(&self) -> &Path {
        self.source_root.as_deref().unwrap_or(Path::new("."))
    }

    /// Whether `path` is coverage to read, and not a project whose tests are yet to be run.
    pub(crate) fn is_coverage(&self, path: &Path) -> bool {
        self.input(path).is_coverage()
    }

    pub(crate) fn options(&self) -> ReadOptions {
        let mut options = ReadOptions::in_project(self.root());
        options.format = self.from;
        options.outcomes.clone_from(&self.outcomes);
        options
    }
}

/// Reads per-test coverage in any format, and passes on the reader's warnings.
pub(crate) fn read_spectrum(
    path: &Path,
    input: &InputArgs,
    console: &Console,
) -> Result<Spectrum, Failure> {
    let loaded = input.input(path).read()?;
    console.warn_all(&loaded.warnings);
    Ok(loaded.spectrum)
}

pub(crate) fn warn(warnings: &[Warning], console: &Console) {
    console.warn_all(warnings);
}

pub(crate) fn format_parser(formats: &[Format]) -> impl TypedValueParser<Value = Format> + use<> {
    let names = formats
        .iter()
        .map(|format| PossibleValue::new(format.short_name()).alias(format.name()));
    PossibleValuesParser::new(names).try_map(|name| Format::from_name(&name).ok_or("not a format"))
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        use std::io::ErrorKind::{BrokenPipe, InvalidData, InvalidInput, UnexpectedEof};

        let exit = match &error.kind {
            ErrorKind::Io(cause) if cause.kind() == BrokenPipe => Exit::PipeClosed,
            // These are how gzip reports a damaged file.
            ErrorKind::Io(cause)
                if !matches!(cause.kind(), InvalidData | InvalidInput | UnexpectedEof) =>
            {
                Exit::Io
            }
            ErrorKind::PartsBroken(_) => Exit::BuildFailed,
            ErrorKind::OutcomeNeeded(_) => {
                let advice = format_args!("{error}; give a test report with --outcomes");
                return Self::new(Exit::BadInput, advice);
            }
            _ => Exit::BadInput,
        };
        Self::new(exit, error)
    }
}

impl From<FaultsError> for Failure {
    fn from(error: FaultsError) -> Self {
        match error {
            FaultsError::Io { path, source } => Self::io(&path, source),
            FaultsError::Malformed { .. } => Self::new(Exit::BadInput, error),
        }
    }
}
