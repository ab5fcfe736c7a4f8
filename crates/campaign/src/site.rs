//! What a campaign's subjects and conditions take from it.

use std::path::{Path, PathBuf};

use crate::store::Store;

pub(crate) struct Site {
    /// The absolute folder of the file, where its relative paths start.
    pub(crate) root: PathBuf,
    pub(crate) folder: PathBuf,
    pub(crate) java_home: Option<PathBuf>,
    pub(crate) python: PathBuf,
    pub(crate) danger_aware: bool,
}

impl Site {
    pub(crate) fn store(&self) -> Store {
        Store::new(&self.path(&self.folder))
    }

    /// A path of the file, made absolute.
    pub(crate) fn path(&self, path: &Path) -> PathBuf {
        match (path.strip_prefix("~"), std::env::home_dir()) {
            (Ok(rest), Some(home)) => home.join(rest),
            _ => self.root.join(path),
        }
    }

    /// Like [`path`](Self::path), but a bare name is left for the `PATH` to resolve.
    pub(crate) fn program(&self, program: &Path) -> PathBuf {
        match program.components().count() {
            1 => program.to_owned(),
            _ => self.path(program),
        }
    }
}
