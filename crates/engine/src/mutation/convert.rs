//! A report in another form.

use std::path::PathBuf;

use serde::Serialize;
use testsift_core::Progress;
use testsift_coverage::{Format, write_spectrum};
use testsift_process::Cancel;
use testsift_project::SourceTree;

use super::error::Error;
use super::reading::Reading;
use super::warning::Warning;

/// What [`export`] converts.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ExportOptions {
    /// A report's file or folder.
    pub report: PathBuf,
    /// How to read it.
    pub reading: Reading,
    /// The project, whose sources are embedded. By default, the current folder.
    pub source_root: Option<PathBuf>,
}

/// The result of [`export`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Export {
    /// The report in Stryker's schema.
    pub json: String,
    /// What bears on it.
    pub warnings: Vec<Warning>,
}

/// Converts a report to Stryker's JSON schema. A file that git ignores is not embedded.
pub fn export(
    options: &ExportOptions,
    progress: &dyn Progress,
    cancel: &Cancel,
) -> Result<Export, Error> {
    let root = options.source_root.clone().unwrap_or_else(|| ".".into());
    let failed = |source| Error::Io {
        path: root.clone(),
        source,
    };
    root.read_dir().map_err(failed)?;
    let mut read = options.reading.read(&[&options.report], progress, cancel)?;
    let (sources, mut json) = (SourceTree::new(&root), Vec::new());
    let text_of = |file: &str| sources.shown_text(file);
    let missing = cancel.scope(|| read.reports[0].write_stryker(text_of, &mut json));
    if let [first, others @ ..] = &missing.map_err(failed)?[..] {
        let (count, first) = (others.len() + 1, first.clone());
        (read.warnings).push(Warning::SourcesMissing { count, first, root });
    }
    Ok(Export {
        json: String::from_utf8(json).expect("JSON is UTF-8"),
        warnings: read.warnings,
    })
}

/// What [`kill_matrix`] converts.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct MatrixOptions {
    /// A report that names every test that kills a mutant.
    pub report: PathBuf,
    /// How to read it.
    pub reading: Reading,
    /// The spectrum to write, in the format of its extension.
    pub output: PathBuf,
}

/// The size of a kill matrix that was written.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Matrix {
    /// Its rows.
    pub tests: usize,
    /// Its columns: the killed mutants.
    pub mutants: usize,
    /// What bears on it.
    pub warnings: Vec<Warning>,
}

/// Writes a kill matrix as a spectrum of tests by mutants.
pub fn kill_matrix(
    options: &MatrixOptions,
    progress: &dyn Progress,
    cancel: &Cancel,
) -> Result<Matrix, Error> {
    let mut read = options.reading.read(&[&options.report], progress, cancel)?;
    let matrix = read.reports[0].kill_matrix()?;
    if let count @ 1.. = matrix.unattributed {
        read.warnings.push(Warning::Unattributed { count });
    }
    let format = Format::from_extension(&options.output).unwrap_or(Format::Sift);
    for cause in write_spectrum(&matrix.spectrum, &options.output, format)? {
        let cause = cause.into();
        read.warnings.push(Warning::Spectrum { cause });
    }
    Ok(Matrix {
        tests: matrix.spectrum.test_count(),
        mutants: matrix.spectrum.element_count(),
        warnings: read.warnings,
    })
}
