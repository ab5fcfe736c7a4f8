use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use crate::Error;

/// A project's `.testsift/` folder, which git ignores, held against other runs while this lives.
#[derive(Debug)]
pub struct WorkFolder {
    path: PathBuf,
    lock: File,
}

impl WorkFolder {
    /// The folder's name.
    pub const NAME: &str = ".testsift";

    /// Creates the folder in `root` if need be, without locking it, and returns its path.
    pub fn create(root: &Path) -> Result<PathBuf, Error> {
        // Without this, a mistyped project would be created.
        fs::read_dir(root).map_err(Error::io(root))?;
        let path = root.join(Self::NAME);
        write_if_changed(&path.join(".gitignore"), b"*\n")?;
        Ok(path)
    }

    /// Creates and locks the folder. The system releases the lock however the program ends.
    pub fn lock(root: &Path) -> Result<Self, Error> {
        let path = Self::create(root)?;
        let lock_path = path.join("lock");
        let lock = File::create(&lock_path).map_err(Error::io(&lock_path))?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => Err(Error::Busy {
                root: root.to_owned(),
            }),
            // Some network file systems have no locks, which is no reason to refuse the run.
            Ok(()) | Err(TryLockError::Error(_)) => Ok(Self { path, lock }),
        }
    }

    /// Where the folder is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The folder for a framework's builds. Those name their sources by absolute paths, so it
    /// starts empty in a project that has been moved or copied.
    pub(crate) fn builds_of(&self, framework: &str) -> Result<PathBuf, Error> {
        let folder = self.path.join(framework);
        let (record, here) = (
            folder.join("built-in"),
            folder.as_os_str().as_encoded_bytes(),
        );
        if fs::read(&record).is_ok_and(|there| there != here) {
            fs::remove_dir_all(&folder).map_err(Error::io(&folder))?;
        }
        write_if_changed(&record, here)?;
        Ok(folder)
    }
}

impl Drop for WorkFolder {
    fn drop(&mut self) {
        // Closing is not enough while another thread's child is between fork and exec.
        let _ = self.lock.unlock();
    }
}

/// Leaves an unchanged file alone, so that build tools see no reason to rebuild.
pub(crate) fn write_if_changed(path: &Path, content: &[u8]) -> Result<(), Error> {
    if fs::read(path).is_ok_and(|present| present == content) {
        return Ok(());
    }
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder).map_err(Error::io(folder))?;
    }
    fs::write(path, content).map_err(Error::io(path))
}
