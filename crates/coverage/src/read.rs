//! The ways in: a path, whatever it holds, to a spectrum, a run or a test report.

use std::path::{Path, PathBuf};

use testsift_core::{Outcome, Spectrum};

use crate::detect::{detect, detect_folder};
use crate::folder::{Listing, read_as_one_run};
use crate::matrix::line_matrix::LineMatrix;
use crate::spec::Reader;
use crate::{Error, ErrorKind, Format, RunCoverage, TestReport, Warning, merge};

/// How to read coverage.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The format, if it is not to be recognised from the content. For a folder, that of its files.
    pub format: Option<Format>,
    /// Test reports, or folders of them. Their outcomes replace any that the coverage has.
    pub outcomes: Vec<PathBuf>,
    /// The project on this machine. Paths that lead into it are made relative to it, even if the
    /// report was made elsewhere. Without it, paths stay as the report has them.
    pub root: Option<PathBuf>,
}

impl ReadOptions {
    /// Options for the coverage of the project at `root`.
    pub fn in_project(root: impl Into<PathBuf>) -> Self {
        Self {
            root: Some(root.into()),
            ..Self::default()
        }
    }
}

/// A spectrum, and what was learnt while reading it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reading {
    /// What each test covered.
    pub spectrum: Spectrum,
    /// The input's format. For a folder of per-test files, that of the first.
    pub format: Format,
    /// What the user should be told.
    pub warnings: Vec<Warning>,
    /// The lines that ran, those outside any test included, where the format says.
    pub(crate) lines_run: Option<usize>,
    /// The test reports that lay in the same folder.
    reports: Vec<PathBuf>,
}

/// Whatever a path turned out to hold.
pub(crate) enum Input {
    Spectrum(Box<Reading>),
    Run(Format, RunCoverage),
    Report(Format, TestReport),
}

/// Reads per-test coverage: a file or folder in any format that has it.
pub fn read_spectrum(path: &Path, options: &ReadOptions) -> Result<Reading, Error> {
    read_input(path, options)?.into_reading(path)
}

/// Reads the per-test coverage of each shard of a run, and [`merge()`]s them.
///
/// The reports in `options` are for the whole run.
pub fn read_shards(paths: &[PathBuf], options: &ReadOptions) -> Result<Reading, Error> {
    let mut whole = Reading::new(Spectrum::default(), Format::Sift);
    let mut shards = Vec::new();
    for path in paths {
        let shard = read_bare(path, options)?.into_reading(path)?;
        whole.format = shard.format;
        whole.warnings.extend(shard.warnings);
        whole.reports.extend(shard.reports);
        shards.push(shard.spectrum);
    }
    whole.spectrum = merge(&shards);
    whole.apply_outcomes(&options.outcomes)?;
    Ok(whole)
}

/// Reads the coverage of one run, from a file or from all the coverage files in a folder.
pub fn read_run(path: &Path, options: &ReadOptions) -> Result<RunCoverage, Error> {
    let mut run = if path.is_dir() {
        let listing = Listing::of(path, options.format)?;
        if listing.tests.is_empty() {
            return Err(nothing_to_read(path, listing));
        }
        listing
            .read(path)?
            .into_run()
            .map_err(|kind| Error::new(path, kind))?
    } else {
        read_as_one_run(path, options.format.map_or_else(|| detect(path), Ok)?)?
    };
    run.map_paths(options.root.as_deref())
        .map_err(|kind| Error::new(path, kind))?;
    Ok(run)
}

/// Reads a test report in any format, or a folder of them.
///
/// An empty file is an error, since a runner that crashes leaves one. Only Defects4J's
/// `failing_tests` is empty when all is well.
pub fn read_outcomes(path: &Path) -> Result<TestReport, Error> {
    if path.is_dir() {
        let listing = Listing::of(path, None)?;
        let none = || {
            Error::new(
                path,
                ErrorKind::Malformed("the folder holds no test report".into()),
            )
        };
        return match listing.empty_report {
            Some(error) => Err(error),
            None if listing.reports.is_empty() => Err(none()),
            None => read_reports(&listing.reports),
        };
    }
    let format = detect(path).or_else(|error| match error.kind {
        ErrorKind::Empty if path.ends_with("failing_tests") => Ok(Format::FailingTests),
        ErrorKind::Unrecognized => Ok(Format::TestList),
        _ => Err(error),
    })?;
    read_report(path, format)
}

pub(crate) fn read_input(path: &Path, options: &ReadOptions) -> Result<Input, Error> {
    let mut input = read_bare(path, options)?;
    if let Input::Spectrum(reading) = &mut input {
        reading.apply_outcomes(&options.outcomes)?;
    }
    Ok(input)
}

/// Reads an input without applying any test report to it.
fn read_bare(path: &Path, options: &ReadOptions) -> Result<Input, Error> {
    path.metadata().map_err(|cause| Error::new(path, cause))?;
    let format = match options.format {
        Some(format) if matches!(format.reader(), Reader::Matrix { .. }) => Some(format),
        format if !path.is_dir() => Some(format.map_or_else(|| detect(path), Ok)?),
        Some(_) => None,
        None => detect_folder(path),
    };
    let Some(format) = format else {
        return read_folder(path, options);
    };
    Ok(match format.reader() {
        Reader::Matrix { read, .. } => {
            let mut reading = Reading::new(Spectrum::default(), format);
            reading.spectrum = read(path, options.root.as_deref(), &mut reading.warnings)?;
            Input::Spectrum(Box::new(reading))
        }
        Reader::Labelled { read, .. } => from_lines(path, format, read(path)?, options)?,
        Reader::Run(_) => Input::Run(format, read_run(path, options)?),
        Reader::Outcomes(read) | Reader::Log(read) => Input::Report(format, read(path)?),
    })
}

fn read_folder(path: &Path, options: &ReadOptions) -> Result<Input, Error> {
    let mut listing = Listing::of(path, options.format)?;
    let Some(format) = listing.tests.first().map(|(_, files)| files[0].1) else {
        return match (&listing.reports[..], &listing.matrices[..]) {
            (_, [only]) => read_bare(only, options),
            ([(_, format), ..], []) => Ok(Input::Report(*format, read_outcomes(path)?)),
            _ => Err(nothing_to_read(path, listing)),
        };
    };
    let mut input = match &listing.tests[..] {
        // One such file names its tests itself.
        [(_, files)] if files.len() == 1 && matches!(format.reader(), Reader::Labelled { .. }) => {
            read_bare(&files[0].0, options)?
        }
        _ => from_lines(path, format, listing.read(path)?, options)?,
    };
    if let Input::Spectrum(reading) = &mut input {
        listing.ignored.append(&mut listing.matrices);
        reading.warnings.extend(
            (!listing.ignored.is_empty()).then_some(Warning::FilesIgnored(listing.ignored)),
        );
        reading.reports = listing
            .reports
            .into_iter()
            .map(|(report, _)| report)
            .collect();
    }
    Ok(input)
}

fn nothing_to_read(folder: &Path, listing: Listing) -> Error {
    let message = match listing.matrices.len() {
        0 => "the folder holds no coverage files",
        _ => {
            "the folder holds whole spectra; give one, or join them with `testsift coverage merge`"
        }
    };
    listing
        .refusal
        .unwrap_or_else(|| Error::new(folder, ErrorKind::Malformed(message.into())))
}

fn from_lines(
    path: &Path,
    format: Format,
    mut matrix: LineMatrix,
    options: &ReadOptions,
) -> Result<Input, Error> {
    let root = options.root.as_deref();
    if !matrix.is_per_test {
        let run = matrix
            .into_run()
            .and_then(|mut run| run.map_paths(root).map(|()| run));
        return Ok(Input::Run(
            format,
            run.map_err(|kind| Error::new(path, kind))?,
        ));
    }
    Ok(Input::Spectrum(Box::new(Reading {
        warnings: std::mem::take(&mut matrix.warnings),
        lines_run: Some(matrix.covered_count()),
        ..Reading::new(matrix.into_spectrum(root), format)
    })))
}

impl Reading {
    fn new(spectrum: Spectrum, format: Format) -> Self {
        Self {
            spectrum,
            format,
            warnings: Vec::new(),
            lines_run: None,
            reports: Vec::new(),
        }
    }

    /// Applies the `given` reports or, without any, those that lay beside the coverage.
    fn apply_outcomes(&mut self, given: &[PathBuf]) -> Result<(), Error> {
        let paths = if given.is_empty() {
            &self.reports
        } else {
            given
        };
        let Some(first) = paths.first() else {
            let unknown = self
                .spectrum
                .tests()
                .iter()
                .filter(|test| test.outcome == Outcome::Unknown);
            match unknown.map(|test| test.name.clone()).collect::<Vec<_>>() {
                none if none.is_empty() => {}
                all if all.len() == self.spectrum.test_count() => {
                    self.warnings.push(Warning::NoOutcomes)
                }
                some => self.warnings.push(Warning::TestsWithoutOutcome(some)),
            }
            return Ok(());
        };
        let report = TestReport::joined(paths.iter().map(|path| read_outcomes(path)))?;
        report.check_usable(first)?;
        let warnings = report.apply_to(&mut self.spectrum).ok_or_else(|| {
            let covered = self.spectrum.tests().first().map(|test| test.name.clone());
            let kind = ErrorKind::NoMatchingTest {
                reported: report.cases[0].full_name(),
                covered: covered.unwrap_or_default(),
            };
            Error::new(first, kind)
        });
        self.warnings.extend(warnings?);
        Ok(())
    }
}

impl Input {
    fn into_reading(self, path: &Path) -> Result<Reading, Error> {
        match self {
            Self::Spectrum(reading) => Ok(*reading),
            Self::Run(format, _) => Err(Error::new(path, ErrorKind::NotPerTest(format))),
            Self::Report(found, _) => Err(Error::wrong_format(path, found, "coverage")),
        }
    }
}

fn read_reports(reports: &[(PathBuf, Format)]) -> Result<TestReport, Error> {
    TestReport::joined(
        reports
            .iter()
            .map(|(path, format)| read_report(path, *format)),
    )
}

fn read_report(path: &Path, format: Format) -> Result<TestReport, Error> {
    match format.reader() {
        Reader::Outcomes(read)
        | Reader::Log(read)
        | Reader::Matrix {
            read_outcomes: Some(read),
            ..
        } => read(path),
        _ => Err(Error::wrong_format(path, format, "a test report")),
    }
}
