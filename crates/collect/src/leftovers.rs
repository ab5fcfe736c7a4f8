//! Removes the files of runs, in which the tests' output is not yet masked.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

/// Folders that are removed when this is dropped. People share and upload caches.
#[derive(Default)]
pub(crate) struct Leftovers(Mutex<BTreeSet<PathBuf>>);

impl Leftovers {
    pub(crate) fn add(&self, folder: &Path) {
        let mut folders = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        folders.insert(folder.to_owned());
    }

    /// Keeps the folders so far, which are those of the build.
    pub(crate) fn forget(&self) {
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .clear();
    }
}

impl Drop for Leftovers {
    fn drop(&mut self) {
        for folder in &*self.0.get_mut().unwrap_or_else(PoisonError::into_inner) {
            // One that stays is emptied by the next run.
            let _ = fs::remove_dir_all(folder);
        }
    }
}
