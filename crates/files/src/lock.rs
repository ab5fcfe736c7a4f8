//! File locks, which the system releases however a process ends.
//!
//! Some cluster file systems have none. That is no reason to refuse a run, so there a lock is
//! always granted.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::Path;

/// A lock on a file, which is created if need be. It is held until it is dropped.
#[derive(Debug)]
pub struct Lock(File);

impl Lock {
    /// `None` if another holds the lock.
    pub fn try_exclusive(path: &Path) -> io::Result<Option<Self>> {
        let file = open(path)?;
        let is_taken = matches!(file.try_lock(), Err(TryLockError::WouldBlock));
        Ok((!is_taken).then(|| Self(file)))
    }

    /// Like [`try_exclusive`](Self::try_exclusive), for a file or folder that will itself be
    /// replaced: the lock is on a hidden file beside it.
    pub fn try_beside(path: &Path) -> io::Result<Option<Self>> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        Self::try_exclusive(&path.with_file_name(format!(".{name}.lock")))
    }

    /// Waits until no other holds the lock.
    pub fn exclusive(path: &Path) -> io::Result<Self> {
        let file = open(path)?;
        let _ = file.lock();
        Ok(Self(file))
    }

    /// Waits until no other holds the lock exclusively.
    pub fn shared(path: &Path) -> io::Result<Self> {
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

fn open(path: &Path) -> io::Result<File> {
    (path.parent().map_or(Ok(()), fs::create_dir_all)).and_then(|()| {
        File::options()
            .read(true)
            .append(true)
            .create(true)
            .open(path)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn has_one_holder_at_a_time() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/results.csv");
        let first = Lock::try_beside(&path).unwrap();
        assert!(first.is_some() && Lock::try_beside(&path).unwrap().is_none());
        drop(first);
        assert!(Lock::try_beside(&path).unwrap().is_some() && !path.exists());
    }
}
