//! Finding and reading the results of campaigns.

use std::path::{Path, PathBuf};

use testsift_campaign::{Curve, Store};
use testsift_core::Progress;
use testsift_process::Cancel;

use super::error::Error;
use super::warning::Warning;

/// The paths, or else `experiments` if there is one, or else the current folder.
pub(super) fn or_usual(paths: &[PathBuf]) -> Vec<PathBuf> {
    match paths {
        [] if Path::new("experiments").is_dir() => vec!["experiments".into()],
        [] => vec![".".into()],
        paths => paths.to_vec(),
    }
}

/// The curves of data files and of campaigns' folders, in the order given.
pub(super) fn read_curves(
    paths: &[PathBuf],
    warnings: &mut Vec<Warning>,
    progress: &dyn Progress,
    cancel: &Cancel,
) -> Result<Vec<Curve>, Error> {
    progress.begin("Reading", None);
    let mut curves = Vec::new();
    for path in paths {
        match path.is_dir() {
            _ if cancel.is_requested() => return Err(Error::Interrupted),
            true => curves.extend(Store::new(path).curves()?),
            false => curves.push(Curve::read(path)?),
        }
    }
    let oddities = curves.iter().flat_map(|curve| &curve.warnings);
    warnings.extend(oddities.cloned().map(Warning::DataFile));
    Ok(curves)
}
