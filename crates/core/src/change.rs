//! The lines that differ between two versions of a project.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::paths::matching_files;

/// What differs between an earlier version of a project and the present one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// The files that differ.
    pub files: Vec<FileChange>,
}

/// The lines of one file that differ.
///
/// Where a version lacks the lines that the other has, the two lines around the gap stand in.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FileChange {
    /// The path relative to the project, with forward slashes.
    pub path: String,
    /// Changed lines, numbered as in the earlier version. Empty for a new file.
    pub old_lines: BTreeSet<u32>,
    /// Changed lines, numbered as in the present version. Empty for a deleted file.
    pub new_lines: BTreeSet<u32>,
}

impl Change {
    /// Each changed file, with those of a spectrum's `files` that it [can mean](matching_files): a
    /// Java report's `org/Shape.java` is `src/main/java/org/Shape.java`.
    pub fn among<'f>(
        &self,
        files: impl Iterator<Item = &'f str>,
    ) -> Vec<(&FileChange, Vec<&'f str>)> {
        fn name(path: &str) -> &str {
            path.rsplit('/').next().unwrap_or(path)
        }
        let mut namesakes: FxHashMap<&str, Vec<&str>> = FxHashMap::default();
        for file in files {
            namesakes.entry(name(file)).or_default().push(file);
        }
        let matches = |path: &str| {
            let candidates = namesakes.get(name(path)).into_iter().flatten();
            matching_files(path, candidates.copied())
        };
        (self.files.iter().map(|file| (file, matches(&file.path)))).collect()
    }
}

impl FileChange {
    /// A file with no changed lines yet.
    pub fn new(path: impl Into<String>) -> Self {
        Self {
            path: path.into(),
            ..Self::default()
        }
    }
}
