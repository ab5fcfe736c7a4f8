//! Collects, counts, converts and merges coverage.
//!
//! [`show`] counts what any coverage file or test report holds. [`collect`], [`convert`] and
//! [`merge`] write a spectrum to a [`Destination`], and say what was [`Written`].

mod destination;
mod error;

use std::path::PathBuf;

use testsift_core::Progress;
pub use testsift_coverage::{Format, Summary, Tally};
use testsift_process::Cancel;

pub use self::destination::{Destination, Written};
pub use self::error::Error;
use crate::input::Input;
use crate::saving::run_and_save;
use crate::warning::Warning;

/// Runs a project's tests and writes what each one covers. Without a destination it is kept in the
/// project, where the other tasks find it.
///
/// A [`Cancel::stop`] writes the results so far, marked as partial.
pub fn collect(
    options: &testsift_collect::Options,
    destination: Option<&Destination>,
    progress: &dyn Progress,
    cancel: &Cancel,
) -> Result<Written, Error> {
    cancel.scope(|| match destination {
        Some(destination) => {
            let collection = testsift_collect::collect(options, progress)?;
            let warnings = collection.warnings.into_iter().map(Warning::Run);
            destination.write(&collection.spectrum, warnings.collect())
        }
        None => {
            let run = run_and_save(options, progress)?;
            Ok(Written::new(
                run.file,
                &run.collection.spectrum,
                run.warnings,
            ))
        }
    })
}

/// Counts the tests, files and lines in any coverage file or test report.
pub fn show(input: &Input, progress: &dyn Progress, cancel: &Cancel) -> Result<Summary, Error> {
    reading(progress, cancel, || {
        testsift_coverage::summarize(&input.path, &input.read_options())
    })
}

/// Writes per-test coverage in another format.
pub fn convert(
    input: &Input,
    destination: &Destination,
    progress: &dyn Progress,
    cancel: &Cancel,
) -> Result<Written, Error> {
    let loaded = reading(progress, cancel, || input.read())?;
    destination.write(&loaded.spectrum, loaded.warnings)
}

/// Joins the coverage of several shards into that of one run. The `others` are read with the
/// settings of the `first`, whose test reports are of the whole run.
pub fn merge(
    first: &Input,
    others: &[PathBuf],
    destination: &Destination,
    progress: &dyn Progress,
    cancel: &Cancel,
) -> Result<Written, Error> {
    let paths = [std::slice::from_ref(&first.path), others].concat();
    let shards = || testsift_coverage::read_shards(&paths, &first.read_options());
    let loaded = first.load(reading(progress, cancel, shards)?);
    destination.write(&loaded.spectrum, loaded.warnings)
}

fn reading<T>(
    progress: &dyn Progress,
    cancel: &Cancel,
    read: impl FnOnce() -> Result<T, testsift_coverage::Error>,
) -> Result<T, Error> {
    progress.begin("Reading the coverage", None);
    let content = cancel.scope(read)?;
    match cancel.is_requested() {
        true => Err(Error::Interrupted),
        false => Ok(content),
    }
}
