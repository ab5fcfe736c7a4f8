//! File locks, which the system releases however a process ends.
//!
//! Some cluster file systems have none. That is no reason to refuse a run, so there a lock is
//! always granted.

use std::fs::{self, File, TryLockError};
use std::path::Path;

use crate::Error;

pub(crate) struct Lock(File);

impl Lock {
    /// `None` if another holds the lock.
    pub(crate) fn try_exclusive(path: &Path) -> Result<Option<Self>, Error> {
        let file = open(path)?;
        let is_taken = matches!(file.try_lock(), Err(TryLockError::WouldBlock));
        Ok((!is_taken).then(|| Self(file)))
    }

    pub(crate) fn exclusive(path: &Path) -> Result<Self, Error> {
        let file = open(path)?;
        let _ = file.lock();
        Ok(Self(file))
    }

    pub(crate) fn shared(path: &Path) -> Result<Self, Error> {
        let file = open(path)?;
        let _ = file.lock_shared();
        Ok(Self(file))
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Closing is not enough while another thread's child is between fork and exec.
        let _ = self.0.unlock();
    }
}

fn open(path: &Path) -> Result<File, Error> {
    (path.parent().map_or(Ok(()), fs::create_dir_all))
        .and_then(|()| {
            File::options()
                .read(true)
                .append(true)
                .create(true)
                .open(path)
        })
        .map_err(Error::io(path))
}
