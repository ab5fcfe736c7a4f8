//! The list of known faults that a study judges a ranking by.

use std::io;
use std::path::{Path, PathBuf};

use testsift_localize::Faults;

/// Why a list of faults cannot be used.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum FaultsError {
    #[error("{}: {source}", path.display())]
    Io { path: PathBuf, source: io::Error },
    #[error("{}: {source}", path.display())]
    Malformed {
        path: PathBuf,
        source: testsift_localize::Error,
    },
}

/// Of a table of several bugs, it takes the one named like `input`.
pub(crate) fn read_faults(file: &Path, input: &Path) -> Result<Faults, FaultsError> {
    let path = file.to_owned();
    let text = match testsift_files::read_text(file) {
        Ok(text) => text,
        Err(source) => return Err(FaultsError::Io { path, source }),
    };
    let input = input.canonicalize().unwrap_or_default();
    let bug = input.file_prefix().unwrap_or_default().to_string_lossy();
    Faults::parse(&text, &bug).map_err(|source| FaultsError::Malformed { path, source })
}
