//! The way out: a spectrum to a file or a folder.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;
use testsift_core::{Outcome, Spectrum};
use testsift_files::write_atomically;

use crate::spec::Output;
use crate::{Error, ErrorKind, Format, Warning};

/// Writes a spectrum in one of [`Format::WRITABLE`]. Each file is replaced atomically.
///
/// For GZoltar and Cobertura, `path` is a folder; Cobertura gets a report for each test, named after
/// it. A text file whose name ends in `.gz` is compressed. Only `.sift` keeps everything.
pub fn write_spectrum(
    spectrum: &Spectrum,
    path: &Path,
    format: Format,
) -> Result<Vec<Warning>, Error> {
    let Some(writer) = &format.spec().writer else {
        let problem = format!("{format} is read, but not written");
        return Err(Error::new(path, ErrorKind::Unwritable(problem)));
    };
    (writer.check)(spectrum).map_err(|kind| Error::new(path, kind))?;
    let mut warnings = Vec::new();
    match writer.output {
        Output::Text(write) => write_text(path, |output| write(spectrum, output))?,
        Output::Path(write) => write(spectrum, path, &mut warnings)?,
    }
    let skipped = spectrum
        .tests()
        .iter()
        .filter(|test| test.outcome == Outcome::Skipped)
        .count();
    if skipped > 0 && !writer.has_skipped_tests {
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
