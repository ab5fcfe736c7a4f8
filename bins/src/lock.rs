//! Keeps two runs from writing the same file or folder.

use std::fs::{self, File, TryLockError};
use std::path::Path;

use crate::exit::{Exit, Failure};

/// Held until it is dropped, or the program ends in any way.
pub(crate) struct Lock {
    _file: File,
}

impl Lock {
    /// Locks a hidden file beside `path`, as `path` itself gets replaced.
    pub(crate) fn beside(path: &Path) -> Result<Self, Failure> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let lock = path.with_file_name(format!(".{name}.lock"));
        let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
        let file = folder
            .and_then(|()| File::create(lock))
            .map_err(|cause| Failure::io(path, cause))?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => Err(Failure::new(
                Exit::Busy,
                format_args!("another run is using {}", path.display()),
            )),
            // Some network file systems have no locks, which is no reason to refuse the run.
            Ok(()) | Err(TryLockError::Error(_)) => Ok(Self { _file: file }),
        }
    }
}
