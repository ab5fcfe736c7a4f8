//! The way out: a spectrum to a file or a folder.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;
use testsift_core::{Outcome, Spectrum};

use crate::matrix::{self, cobertura, csv, gzoltar, lcov, tcm};
use crate::{Error, ErrorKind, Format, Warning, sift};
use testsift_files::write_atomically;

/// Writes a spectrum in one of [`Format::WRITABLE`]. Each file is replaced atomically.
///
/// For GZoltar and Cobertura, `path` is a folder; Cobertura gets a report for each test, named after
/// it. A text file whose name ends in `.gz` is compressed. Only `.sift` keeps everything.
pub fn write_spectrum(
    spectrum: &Spectrum,
    path: &Path,
    format: Format,
) -> Result<Vec<Warning>, Error> {
    let fits = match format {
        Format::Gzoltar | Format::Tcm => matrix::require_outcomes(spectrum),
        Format::Lcov | Format::Cobertura => lcov::require_lines(spectrum),
        _ => Ok(()),
    };
    fits.map_err(|kind| Error::new(path, kind))?;

    let mut warnings = Vec::new();
    match format {
        Format::Sift => sift::write(spectrum, path)?,
        Format::Gzoltar => gzoltar::write(spectrum, path)?,
        Format::Cobertura => warnings.extend(cobertura::write(spectrum, path)?),
        Format::Tcm => write_text(path, |output| tcm::write(spectrum, output))?,
        Format::Csv => write_text(path, |output| csv::write(spectrum, output))?,
        Format::Lcov => write_text(path, |output| lcov::write(spectrum, output))?,
        _ => {
            return Err(Error::new(
                path,
                ErrorKind::Unwritable(format!("{format} is read, but not written")),
            ));
        }
    }
    let skipped = spectrum
        .tests()
        .iter()
        .filter(|test| test.outcome == Outcome::Skipped)
        .count();
    if skipped > 0 && matches!(format, Format::Gzoltar | Format::Tcm | Format::Cobertura) {
        warnings.push(Warning::SkippedTestsDropped(skipped));
    }
    Ok(warnings)
}

fn write_text(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Error> {
    let written = write_atomically(path, |output| {
        if !path
            .extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
        {
            return write(output);
        }
        let mut packed = BufWriter::new(GzEncoder::new(output, Compression::default()));
        write(&mut packed)?;
        packed
            .into_inner()
            .map_err(io::IntoInnerError::into_error)?
            .finish()
            .map(drop)
    });
    written.map_err(|cause| Error::new(path, cause))
}
