//! For tests, by `#[path]`: checks that a run leaves the user's tree as it was.

use std::collections::BTreeMap;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

/// The files, links and folders of a tree, with their contents, apart from `.testsift`.
pub(crate) struct Untouched {
    root: PathBuf,
    entries: BTreeMap<PathBuf, u64>,
}

impl Untouched {
    pub(crate) fn of(root: impl AsRef<Path>) -> Self {
        let mut entries = BTreeMap::new();
        list(root.as_ref(), &mut entries);
        Self {
            root: root.as_ref().to_owned(),
            entries,
        }
    }

    /// Panics, naming what has been added, removed or changed.
    #[track_caller]
    pub(crate) fn check(&self) {
        let (before, now) = (&self.entries, &Self::of(&self.root).entries);
        let mut differing = Vec::from_iter(before.keys().chain(now.keys()));
        differing.retain(|path| before.get(*path) != now.get(*path));
        differing.truncate(20);
        assert!(differing.is_empty(), "the run touched {differing:#?}");
    }
}

fn list(folder: &Path, entries: &mut BTreeMap<PathBuf, u64>) {
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let (path, kind) = (entry.path(), entry.file_type().unwrap());
        let mut hasher = DefaultHasher::new();
        if entry.file_name() == ".testsift" {
            continue;
        } else if kind.is_dir() {
            list(&path, entries);
        } else if kind.is_file() {
            fs::read(&path).unwrap().hash(&mut hasher);
        } else {
            fs::read_link(&path).ok().hash(&mut hasher);
        }
        entries.insert(path, hasher.finish());
    }
}
