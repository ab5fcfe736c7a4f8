//! Where a spectrum is written, and what became of it.

use std::path::PathBuf;

use serde::Serialize;
use testsift_core::Spectrum;
use testsift_coverage::{Format, write_spectrum};

use super::error::Error;
use crate::warning::Warning;

/// A file to write, or a folder for the formats that have several files.
#[derive(Clone, Debug)]
pub struct Destination {
    path: PathBuf,
    format: Format,
}

/// A spectrum that has been written.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Written {
    /// Where it is. `None` if it was to be kept in the project and could not be; a warning says why.
    pub path: Option<PathBuf>,
    /// Its tests.
    pub tests: usize,
    /// Those of them that failed.
    pub failing: usize,
    /// Its lines, or other elements.
    pub elements: usize,
    /// Whether its run was stopped before all tests had run.
    pub is_partial: bool,
    /// Those of making it and of writing it.
    pub warnings: Vec<Warning>,
}

impl Destination {
    /// Without a format, the path's extension must suggest one.
    pub fn new(path: impl Into<PathBuf>, format: Option<Format>) -> Result<Self, Error> {
        let path = path.into();
        match format.or_else(|| Format::from_extension(&path)) {
            Some(format) => Ok(Self { path, format }),
            None => Err(Error::UnknownFormat(path)),
        }
    }

    /// Writes a spectrum, which came with `warnings`.
    pub fn write(&self, spectrum: &Spectrum, mut warnings: Vec<Warning>) -> Result<Written, Error> {
        let of_writing = write_spectrum(spectrum, &self.path, self.format)?;
        warnings.extend(of_writing.into_iter().map(Warning::Coverage));
        Ok(Written::new(Some(self.path.clone()), spectrum, warnings))
    }
}

impl Written {
    pub(super) fn new(path: Option<PathBuf>, spectrum: &Spectrum, warnings: Vec<Warning>) -> Self {
        Self {
            path,
            tests: spectrum.test_count(),
            failing: spectrum.failing().count(),
            elements: spectrum.element_count(),
            is_partial: spectrum.provenance().is_partial,
            warnings,
        }
    }
}
